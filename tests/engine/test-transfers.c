/* The transfers' own code on a lane in host memory, so that it runs, and can be sanitized, without
 * a GPU. The lane makes each copy as late as a stream may, so a slot that is touched early shows.
 */
#include <string.h>

#include "base/error.h"
#include "engine/job-private.h"

#define THREADS 4

/* Neither a power of two nor a divisor of a slot. */
#define GRAIN 24

typedef struct
{
  gpointer to;
  gconstpointer from;
  gsize bytes;
  guint slot;
} Copy;

struct AssayLane
{
  char *slots[ASSAY_LANE_SLOTS];
  guint next_slot;
  GQueue copies;
  guint polls, copies_to_failure;
};

typedef struct
{
  AssayLane lane;
  AssayWorker worker;
  gsize bytes, launched;
  guint8 *source, *device, *device_output, *target;
} Fixture;

char *
assay_lane_get_slot (AssayLane *self, guint slot)
{
  return self->slots[slot];
}

guint
assay_lane_get_next_slot (AssayLane *self)
{
  return self->next_slot;
}

static gboolean
queue_copy (AssayLane *self, Copy copy, GError **error)
{
  if (self->copies_to_failure-- == 0)
    return assay_fail (error, ASSAY_ERROR_DEVICE, "The lane failed.");
  g_queue_push_tail (&self->copies, g_memdup2 (&copy, sizeof copy));
  return TRUE;
}

static void
make_oldest_copy (AssayLane *self)
{
  g_autofree Copy *copy = g_queue_pop_head (&self->copies);

  memcpy (copy->to, copy->from, copy->bytes);
}

static gboolean
is_busy (const AssayLane *self, guint slot)
{
  for (const GList *link = self->copies.head; link != NULL; link = link->next)
    if (((const Copy *) link->data)->slot == slot)
      return TRUE;
  return FALSE;
}

gboolean
assay_lane_send (AssayLane *self, guint slot, gpointer device, gsize bytes, gboolean beside,
                 GError **error)
{
  self->next_slot = (slot + 1) % ASSAY_LANE_SLOTS;
  return queue_copy (self, (Copy){ device, self->slots[slot], bytes, slot }, error);
}

gboolean
assay_lane_fetch (AssayLane *self, guint slot, gconstpointer device, gsize bytes, gboolean beside,
                  GError **error)
{
  return queue_copy (self, (Copy){ self->slots[slot], device, bytes, slot }, error);
}

gboolean
assay_lane_poll (AssayLane *self, guint slot, gboolean waits, gboolean *ended, GError **error)
{
  if (waits || ++self->polls % 50 == 0)
    while (is_busy (self, slot))
      make_oldest_copy (self);
  *ended = !is_busy (self, slot);
  return TRUE;
}

gboolean
assay_lane_wait (AssayLane *self, GError **error)
{
  while (!g_queue_is_empty (&self->copies))
    make_oldest_copy (self);
  return TRUE;
}

static void
set_up (Fixture *self, gconstpointer grains)
{
  self->bytes = GPOINTER_TO_SIZE (grains) * GRAIN;
  self->source = g_malloc (self->bytes);
  self->device = g_malloc0 (self->bytes);
  self->device_output = g_malloc0 (self->bytes);
  self->target = g_malloc0 (self->bytes);
  for (gsize i = 0; i < self->bytes; i += sizeof i)
    memcpy (self->source + i, &(gsize){ ~i }, sizeof i);

  for (guint slot = 0; slot < ASSAY_LANE_SLOTS; slot++)
    self->lane.slots[slot] = g_malloc (ASSAY_SLOT_BYTES);
  self->lane.copies_to_failure = G_MAXUINT;
  self->worker = (AssayWorker){ .job = assay_job_new (THREADS, NULL), .lane = &self->lane };
  assay_job_enter_phase (self->worker.job, ASSAY_PHASE_COMPUTE);
}

static void
tear_down (Fixture *self, gconstpointer grains)
{
  assay_job_free (self->worker.job);
  g_queue_clear_full (&self->lane.copies, g_free);
  for (guint slot = 0; slot < ASSAY_LANE_SLOTS; slot++)
    g_free (self->lane.slots[slot]);
  g_free (self->source);
  g_free (self->device);
  g_free (self->device_output);
  g_free (self->target);
}

static void
test_there_and_back (Fixture *self, gconstpointer grains)
{
  AssayWorker *worker = &self->worker;
  const gsize part = self->bytes / 3;

  g_assert_true (assay_worker_queue_copy (worker, self->device, self->source, part, NULL));
  g_assert_true (assay_worker_upload (worker, self->device + part, self->source + part,
                                      self->bytes - part, NULL));
  g_assert_cmpmem (self->device, self->bytes, self->source, self->bytes);
  g_assert_true (assay_worker_download (worker, self->target, self->device, self->bytes, NULL));
  g_assert_cmpmem (self->target, self->bytes, self->source, self->bytes);
}

static gboolean
fill (gpointer data, gsize offset, gsize bytes, gpointer staging, GError **error)
{
  g_assert_true (offset % GRAIN == 0 && bytes % GRAIN == 0);
  memcpy (staging, ((Fixture *) data)->source + offset, bytes);
  return TRUE;
}

static gboolean
empty (gpointer data, gsize offset, gsize bytes, gpointer staging, GError **error)
{
  g_assert_true (offset % GRAIN == 0 && bytes % GRAIN == 0);
  memcpy (((Fixture *) data)->target + offset, staging, bytes);
  return TRUE;
}

static gboolean
refuse_last_span (gpointer data, gsize offset, gsize bytes, gpointer staging, GError **error)
{
  return offset + bytes < ((Fixture *) data)->bytes
         || assay_fail (error, ASSAY_ERROR_INPUT, "The span failed.");
}

/* Its kernel is a copy, and stays a grain behind, as a filter does. */
static gboolean
launch (gpointer data, gsize arrived, gsize *ready, GError **error)
{
  Fixture *self = data;
  const gsize first = self->launched;

  *ready = self->launched = arrived < self->bytes ? arrived - GRAIN : arrived;
  return queue_copy (
      &self->lane,
      (Copy){ self->device_output + first, self->device + first, *ready - first, ASSAY_LANE_SLOTS },
      error);
}

static gboolean
relay (Fixture *self, AssaySpanFunc in, AssaySpanFunc out, GError **error)
{
  self->launched = 0;
  return assay_worker_relay (
      &self->worker, &(AssayCopy){ self->device, self->bytes, GRAIN, in, self },
      &(AssayCopy){ self->device_output, self->bytes, GRAIN, out, self }, launch, self, error);
}

static void
test_relay (Fixture *self, gconstpointer grains)
{
  g_assert_true (relay (self, fill, empty, NULL));
  g_assert_cmpmem (self->target, self->bytes, self->source, self->bytes);
}

static void
test_failures (Fixture *self, gconstpointer grains)
{
  g_autoptr (GError) filling = NULL;
  g_autoptr (GError) emptying = NULL;
  g_autoptr (GError) copying = NULL;
  g_autoptr (GError) cancelling = NULL;

  g_assert_false (relay (self, refuse_last_span, empty, &filling));
  g_assert_error (filling, ASSAY_ERROR, ASSAY_ERROR_INPUT);
  g_assert_false (relay (self, fill, refuse_last_span, &emptying));
  g_assert_error (emptying, ASSAY_ERROR, ASSAY_ERROR_INPUT);
  self->lane.copies_to_failure = 2;
  g_assert_false (relay (self, fill, empty, &copying));
  g_assert_error (copying, ASSAY_ERROR, ASSAY_ERROR_DEVICE);
  test_relay (self, grains);

  assay_progress_cancel (self->worker.job->progress);
  g_assert_false (relay (self, fill, empty, &cancelling));
  g_assert_error (cancelling, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
add (const char *name, void (*test) (Fixture *, gconstpointer), gsize grains)
{
  g_autofree char *path = g_strdup_printf ("/transfers/%s/%zu", name, grains);

  g_test_add (path, Fixture, GSIZE_TO_POINTER (grains), set_up, test, tear_down);
}

int
main (int argc, char **argv)
{
  /* One span, several spans, several chunks, and more chunks than there are slots. */
  static const gsize grains[] = { 1, 10001, 200003, 1700003 };

  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (grains); i++)
    {
      add ("there-and-back", test_there_and_back, grains[i]);
      add ("relay", test_relay, grains[i]);
    }
  add ("failures", test_failures, grains[2]);
  return g_test_run ();
}
