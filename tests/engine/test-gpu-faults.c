/* Each of the engine's calls of CUDA fails in turn, and memory comes and goes, on a pretended GPU.
 */
#include <string.h>

#include "base/error.h"
#include "engine/job-private.h"
#include "pretend-cuda.h"

#define MIB ((gsize) 1 << 20)

/* Enough chunks to go round a relay's part of the ring, and a ragged last one. */
#define BYTES (12 * MIB + 8)

typedef struct
{
  gsize bytes;
  gboolean by_relay;
  guint8 *from, *to;
} Trip;

static gboolean
fill (gpointer data, gsize offset, gsize bytes, gpointer staging, GError **error)
{
  memcpy (staging, ((Trip *) data)->from + offset, bytes);
  return TRUE;
}

static gboolean
empty (gpointer data, gsize offset, gsize bytes, gpointer staging, GError **error)
{
  memcpy (((Trip *) data)->to + offset, staging, bytes);
  return TRUE;
}

static gboolean
pass_through (gpointer data, gsize arrived, gsize *ready, GError **error)
{
  *ready = arrived;
  return TRUE;
}

static gboolean
travel (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  Trip *trip = data;
  gpointer buffer;

  if (!assay_worker_reserve (worker, 1, &trip->bytes, &buffer, error))
    return FALSE;
  if (trip->by_relay)
    return assay_worker_relay (worker, &(AssayCopy){ buffer, trip->bytes, 8, fill, trip },
                               &(AssayCopy){ buffer, trip->bytes, 8, empty, trip }, pass_through,
                               NULL, error);
  return assay_worker_queue_upload (worker, buffer, trip->bytes, 8, fill, trip, error)
         && assay_worker_download_with (worker, buffer, trip->bytes, 8, empty, trip, error);
}

/* To the GPU and back, with other bytes each time. */
static gboolean
make_trip (gsize bytes, gboolean by_relay, GError **error)
{
  static guint8 trips;
  AssayPlacement placement = { .threads = 2 };

  if (!assay_placement_start_gpus (&placement, error))
    return FALSE;

  g_autoptr (AssayJob) job = assay_job_new_placed (&placement, NULL);
  g_autofree guint8 *from = g_malloc (bytes), *to = g_malloc0 (bytes);
  const AssayRound round = { .units = 1,
                             .on_gpu = travel,
                             .data = &(Trip){ bytes, by_relay, from, to } };

  trips++;
  for (gsize at = 0; at < bytes; at += MIB)
    memset (from + at, (guint8) (trips + at / MIB), MIN (MIB, bytes - at));
  if (!assay_job_run_round (job, &round, error))
    return FALSE;
  g_assert_cmpmem (to, bytes, from, bytes);
  return TRUE;
}

static void
assert_trip_works (gsize bytes, gboolean by_relay)
{
  g_autoptr (GError) error = NULL;

  make_trip (bytes, by_relay, &error);
  g_assert_no_error (error);
}

static gboolean
fails_at (int call, gsize bytes, gboolean by_relay)
{
  g_autoptr (GError) error = NULL;

  pretend_cuda_fail_after (call);

  const gboolean ok = make_trip (bytes, by_relay, &error);

  g_assert_cmpint (ok, ==, !pretend_cuda_end_failure ());
  if (!ok)
    g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_DEVICE);
  return !ok;
}

/* This is the first test, so each start is a first one until it succeeds. */
static void
test_start (void)
{
  int call = 0;

  while (fails_at (call, 8, FALSE))
    call++;
  g_assert_cmpint (call, >, ASSAY_LANE_SLOTS);
}

static void
test_copies (gconstpointer by_relay)
{
  int call = 0;

  for (; fails_at (call, BYTES, GPOINTER_TO_INT (by_relay)); call++)
    assert_trip_works (BYTES / 4, call % 2);
  g_assert_cmpint (call, >, 20);
}

static void
test_budget_follows_free_memory (void)
{
  g_autoptr (GError) error = NULL;

  assert_trip_works (BYTES, FALSE);
  pretend_cuda_set_taken (PRETEND_GPU_BYTES - BYTES);
  g_assert_false (make_trip (20 * MIB, FALSE, &error));
  g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_MEMORY);
  g_assert_nonnull (strstr (error->message, "Close other programs"));

  /* Its own buffer still counts. */
  assert_trip_works (BYTES / 4, FALSE);
  pretend_cuda_set_taken (0);
  assert_trip_works (20 * MIB, FALSE);
}

static void
test_idle_lanes_give_way (void)
{
  AssayLane *lanes[3];
  const gsize bytes = PRETEND_GPU_BYTES / 2;
  g_autoptr (GError) error = NULL;
  gpointer buffer;

  g_assert_true (assay_gpu_start (0, NULL));
  for (gsize i = 0; i < G_N_ELEMENTS (lanes); i++)
    {
      lanes[i] = assay_lane_acquire (0, NULL);
      g_assert_cmpint (assay_lane_reserve (lanes[i], 1, &bytes, 0, &buffer, i < 2 ? NULL : &error),
                       ==, i < 2);
    }
  g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_MEMORY);

  assay_lane_release (lanes[0]);
  g_assert_true (assay_lane_reserve (lanes[2], 1, &bytes, 0, &buffer, NULL));
  assay_lane_release (lanes[1]);
  assay_lane_release (lanes[2]);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/gpu-faults/start", test_start);
  g_test_add_data_func ("/gpu-faults/copies", GINT_TO_POINTER (FALSE), test_copies);
  g_test_add_data_func ("/gpu-faults/relay", GINT_TO_POINTER (TRUE), test_copies);
  g_test_add_func ("/gpu-faults/budget-follows-free-memory", test_budget_follows_free_memory);
  g_test_add_func ("/gpu-faults/idle-lanes-give-way", test_idle_lanes_give_way);
  return g_test_run ();
}
