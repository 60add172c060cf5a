#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "engine/background.h"
#include "engine/job-private.h"
#include "support/backends.h"
#include "support/runs.h"

#define UNITS 1000

typedef struct
{
  gsize merged;
  atomic_size_t done;
  gsize failing_unit, failing_merge, cancelling_unit; /* 0 for none. */
  AssayProgress *progress;
} Probe;

/* Some pieces are slow, so that they finish out of order. */
static gboolean
number_units (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  Probe *self = data;

  if (assay_random (0, piece->first) % 16 == 0)
    g_usleep (300);
  for (gsize i = 0, unit = piece->first; i < piece->count; i++, unit++, self->done++)
    {
      ((guint64 *) piece->partials)[i] = unit * unit;
      if (unit > 0 && unit == self->cancelling_unit)
        assay_progress_cancel (self->progress);
      if (unit > 0 && unit == self->failing_unit)
        return assay_fail (error, ASSAY_ERROR_DEVICE, "piece");
    }
  return TRUE;
}

static gboolean
check_order (gpointer data, gsize unit, gconstpointer partial, GError **error)
{
  Probe *self = data;

  g_assert_cmpuint (unit, ==, self->merged++);
  g_assert_cmpuint (*(const guint64 *) partial, ==, unit * unit);
  return unit == 0 || unit != self->failing_merge || assay_fail (error, ASSAY_ERROR_INPUT, "merge");
}

static gboolean
run_probe (AssayJob *job, Probe *probe, GError **error)
{
  const AssayRound round = { .units = UNITS,
                             .work = 1,
                             .cpu_piece = 7,
                             .on_cpu = number_units,
                             .merge = check_order,
                             .partial_size = sizeof (guint64),
                             .data = probe };

  return assay_job_run_round (job, &round, error);
}

static void
test_merges_in_order (gconstpointer threads)
{
  g_autoptr (AssayProgress) progress = assay_progress_new (NULL);
  g_autoptr (AssayJob) job = assay_job_new (GPOINTER_TO_UINT (threads), progress);

  assay_job_set_stage (job, "Twice", 2);
  for (int round = 1; round <= 2; round++)
    {
      Probe probe = { 0 };

      g_assert_true (run_probe (job, &probe, NULL));
      g_assert_cmpuint (probe.merged, ==, UNITS);
      g_assert_cmpfloat_with_epsilon (assay_progress_get_state (progress).fraction, round / 2.0,
                                      1e-9);
    }

  const AssayTiming timing = assay_job_get_timing (job);
  g_assert_cmpuint (timing.n_workers, ==, 1);
  g_assert_cmpuint (timing.workers[0].pieces, ==, 2 * (UNITS / 7 + 1UL));
  g_assert_cmpfloat (timing.phase_seconds[ASSAY_PHASE_COMPUTE], >, 0);
  g_assert_cmpfloat (timing.phase_seconds[ASSAY_PHASE_COMPUTE], <=, timing.total_seconds);
}

static gboolean
note_worker (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  ((guint *) data)[piece->first] += worker->index + 1;
  return TRUE;
}

static void
test_pinned (void)
{
  g_autoptr (AssayJob) job = assay_job_new (5, NULL);
  guint seen[4] = { 0 };
  const AssayRound round = { G_N_ELEMENTS (seen), .on_cpu = note_worker, .data = seen,
                             .pinned = TRUE };

  for (int i = 0; i < 50; i++)
    g_assert_true (assay_job_run_round (job, &round, NULL));
  for (guint piece = 0; piece < G_N_ELEMENTS (seen); piece++)
    g_assert_cmpuint (seen[piece], ==, 50UL * (piece + 1));
}

static void
assert_stops_early (AssayJob *job, Probe *probe, GQuark domain, int code)
{
  g_autoptr (GError) error = NULL;

  g_assert_false (run_probe (job, probe, &error));
  g_assert_error (error, domain, code);
  g_assert_cmpuint (probe->done, <, UNITS / 2);
}

static void
test_stops_early (gconstpointer threads)
{
  g_autoptr (AssayProgress) progress = assay_progress_new (NULL);
  g_autoptr (AssayJob) job = assay_job_new (GPOINTER_TO_UINT (threads), progress);

  assert_stops_early (job, &(Probe){ .failing_unit = 100 }, ASSAY_ERROR, ASSAY_ERROR_DEVICE);
  assert_stops_early (job, &(Probe){ .failing_merge = 100 }, ASSAY_ERROR, ASSAY_ERROR_INPUT);
  g_assert_true (run_probe (job, &(Probe){ 0 }, NULL));
  assert_stops_early (job, &(Probe){ .cancelling_unit = 100, .progress = progress }, G_IO_ERROR,
                      G_IO_ERROR_CANCELLED);
}

/* Each unit sends another number of bytes there and back, around the size of the staging. */
static gboolean
copy_through_gpu (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  static const gsize sizes[] = { 1,
                                 4096,
                                 ASSAY_STAGE_BYTES - 1,
                                 ASSAY_STAGE_BYTES,
                                 ASSAY_STAGE_BYTES + 1,
                                 3 * ASSAY_STAGE_BYTES + 3 };
  const gsize bytes = sizes[piece->first % G_N_ELEMENTS (sizes)];
  g_autofree guint8 *sent = g_malloc (bytes), *received = g_malloc0 (bytes);
  gpointer buffer;

  for (gsize i = 0; i < bytes; i++)
    sent[i] = assay_random (piece->first, i);
  if (!assay_worker_reserve (worker, 1, &bytes, &buffer, error)
      || !assay_worker_upload (worker, buffer, sent, bytes, error)
      || !assay_worker_download (worker, received, buffer, bytes, error))
    return FALSE;
  g_assert_true (memcmp (sent, received, bytes) == 0);
  return TRUE;
}

#define RELAY_GRAIN 1000

static gboolean
fill_span (gpointer data, gsize offset, gsize bytes, gpointer staging, GError **error)
{
  g_assert_cmpuint (offset % RELAY_GRAIN, ==, 0);
  for (gsize i = 0; i < bytes; i++)
    ((guint8 *) staging)[i] = (offset + i) % 251;
  return TRUE;
}

typedef struct
{
  gsize bytes, failing_offset;
  atomic_size_t right;
} Relay;

static gboolean
check_span (gpointer data, gsize offset, gsize bytes, gpointer staging, GError **error)
{
  Relay *self = data;
  gsize right = 0;

  for (gsize i = 0; i < bytes; i++)
    right += ((guint8 *) staging)[i] == (offset + i) % 251;
  self->right += right;
  return offset < self->failing_offset || assay_fail (error, ASSAY_ERROR_INPUT, "span");
}

/* The output is the input, and lags far behind until the end. */
static gboolean
pass_on (gpointer data, gsize arrived, gsize *ready, GError **error)
{
  *ready = arrived == ((Relay *) data)->bytes ? arrived : arrived / 2 / RELAY_GRAIN * RELAY_GRAIN;
  return TRUE;
}

static gboolean
relay_through_gpu (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  Relay *self = data;
  gpointer buffer;

  return assay_worker_reserve (worker, 1, &self->bytes, &buffer, error)
         && assay_worker_relay (worker, &(AssayCopy){ buffer, self->bytes, RELAY_GRAIN, fill_span },
                                &(AssayCopy){ buffer, self->bytes, RELAY_GRAIN, check_span, self },
                                pass_on, self, error);
}

static gboolean
ask_for_too_much (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  gpointer buffer;

  return assay_lane_reserve (worker->lane, 1, &(gsize){ (gsize) 1 << 50 }, G_MAXUINT64, &buffer,
                             error);
}

static gboolean
fail_to_launch (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const int invalid_value = 1;

  return assay_gpu_check (invalid_value, error);
}

static AssayJob *
start_gpu_job (void)
{
  AssayPlacement placement = { 0 };

  g_assert_true (assay_placement_start_gpus (&placement, NULL));
  return assay_job_new_placed (&placement, NULL);
}

static void
test_staging (void)
{
  if (skip_without_gpu ())
    return;

  g_autoptr (AssayJob) job = start_gpu_job ();
  g_assert_true (assay_job_run_round (job, &(AssayRound){ 12, .on_gpu = copy_through_gpu }, NULL));

  const AssayTiming timing = assay_job_get_timing (job);
  g_assert_true (timing.on_gpu);
  g_assert_cmpfloat (timing.phase_seconds[ASSAY_PHASE_UPLOAD], >, 0);
  g_assert_cmpfloat (timing.phase_seconds[ASSAY_PHASE_DOWNLOAD], >, 0);
}

static void
test_relay (void)
{
  Relay failing = { 3 * ASSAY_STAGE_BYTES, ASSAY_STAGE_BYTES / 2 };
  Relay whole = { 4 * ASSAY_STAGE_BYTES + 3, G_MAXSIZE };
  g_autoptr (GError) error = NULL;

  if (skip_without_gpu ())
    return;

  g_autoptr (AssayJob) job = start_gpu_job ();
  assay_job_run_round (job, &(AssayRound){ 1, .on_gpu = relay_through_gpu, .data = &failing },
                       &error);
  g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT);
  g_assert_true (assay_job_run_round (
      job, &(AssayRound){ 1, .on_gpu = relay_through_gpu, .data = &whole }, NULL));
  g_assert_cmpuint (whole.right, ==, whole.bytes);
}

static void
test_survives_gpu_failure (void)
{
  g_autoptr (GError) memory = NULL;
  g_autoptr (GError) launch = NULL;

  if (skip_without_gpu ())
    return;

  g_autoptr (AssayJob) job = start_gpu_job ();
  assay_job_run_round (job, &(AssayRound){ 4, .on_gpu = ask_for_too_much }, &memory);
  g_assert_error (memory, ASSAY_ERROR, ASSAY_ERROR_MEMORY);
  assay_job_run_round (job, &(AssayRound){ 4, .on_gpu = fail_to_launch }, &launch);
  g_assert_error (launch, ASSAY_ERROR, ASSAY_ERROR_DEVICE);
  g_assert_true (assay_job_run_round (job, &(AssayRound){ 2, .on_gpu = copy_through_gpu }, NULL));
}

static void
test_too_little_memory (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (assay_alloc (G_MAXSIZE / 2, 8, "the moon", &error));
  g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_MEMORY);
  assert_contains (error->message, "the moon");
}

static void
keep_cb (GObject *source, GAsyncResult *outcome, gpointer data)
{
  *(GAsyncResult **) data = g_object_ref (outcome);
}

static void
test_newer_request_supersedes (void)
{
  const gsize rows = 3000000;
  g_autofree double *x = g_new (double, rows);

  for (gsize i = 0; i < rows; i++)
    x[i] = assay_random_uniform (0, i);

  g_autoptr (AssayInput) input = make_input (rows, "x", x, NULL);
  g_autoptr (AssaySettings) endless = make_settings ("threshold=0.1 device=cpu");
  g_autoptr (AssaySettings) brief = make_settings ("threshold=0.1 device=cpu rows=1:50");
  g_autoptr (AssayProgress) progress = assay_progress_new (NULL);
  g_autoptr (GAsyncResult) first = NULL;
  g_autoptr (GAsyncResult) second = NULL;
  g_autoptr (GError) error = NULL;
  AssayRequest request = { assay_registry_find ("recurrence", NULL),
                           (const AssayInput *[]){ input }, 1, endless };

  assay_run_async (&request, progress, keep_cb, &first);
  while (assay_progress_get_state (progress).fraction == 0)
    g_usleep (1000);
  assay_progress_cancel (progress);
  request.settings = brief;
  assay_run_async (&request, NULL, keep_cb, &second);
  while (first == NULL || second == NULL)
    g_main_context_iteration (NULL, TRUE);

  g_assert_null (assay_run_finish (first, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_autoptr (AssayResult) result = assay_run_finish (second, NULL);
  g_assert_cmpfloat (get_value (result, "vectors"), ==, 50);
  assay_background_drain ();
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/scheduler/order/alone", GUINT_TO_POINTER (1), test_merges_in_order);
  g_test_add_data_func ("/scheduler/order/together", GUINT_TO_POINTER (5), test_merges_in_order);
  g_test_add_data_func ("/scheduler/stop/alone", GUINT_TO_POINTER (1), test_stops_early);
  g_test_add_data_func ("/scheduler/stop/together", GUINT_TO_POINTER (5), test_stops_early);
  g_test_add_func ("/scheduler/pinned", test_pinned);
  g_test_add_func ("/scheduler/staging", test_staging);
  g_test_add_func ("/scheduler/relay", test_relay);
  g_test_add_func ("/scheduler/gpu-failure", test_survives_gpu_failure);
  g_test_add_func ("/scheduler/too-little-memory", test_too_little_memory);
  g_test_add_func ("/scheduler/supersede", test_newer_request_supersedes);
  return g_test_run ();
}
