/* The one scheduler. Workers take the next piece as they become free. The thread that drives the
 * job merges finished pieces in order from a ring of slots, whose size bounds the memory in flight.
 */
#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "engine/job-private.h"

/* Enough that one slow piece seldom holds up the other workers. */
#define SLOTS_PER_WORKER 3

typedef struct
{
  AssayPiece piece;
  gboolean finished;
} Slot;

/* All that changes is under the job's lock. */
struct AssaySchedule
{
  const AssayRound *round;
  gsize piece_units;
  gsize n_pieces, taken, merged;
  Slot *slots; /* Piece p has slot p % n_slots. NULL if there is nothing to merge. */
  gsize n_slots;
  guint working;
  GError *error; /* The first, which ends the round. */
};

gboolean
assay_tiny_pieces (void)
{
  return g_getenv ("ASSAY_TINY_PIECES") != NULL;
}

guint
assay_job_count_gpus (const AssayJob *self)
{
  return self->placement.n_gpus;
}

guint
assay_job_count_gpu_workers (const AssayJob *self)
{
  return self->n_workers - self->placement.threads;
}

static AssayPiece
get_piece (const AssaySchedule *self, gsize index)
{
  const gsize first = index * self->piece_units;

  return (AssayPiece){ first, MIN (self->piece_units, self->round->units - first),
                       self->slots ? self->slots[index % self->n_slots].piece.partials : NULL };
}

static gboolean
merge_piece (const AssayRound *round, const AssayPiece *piece, GError **error)
{
  for (gsize i = 0; round->merge != NULL && i < piece->count; i++)
    if (!round->merge (round->data, piece->first + i,
                       (const char *) piece->partials + i * round->partial_size, error))
      return FALSE;
  return TRUE;
}

static void
keep_first_error (AssaySchedule *self, GError *error)
{
  if (self->error == NULL)
    self->error = error;
  else
    g_clear_error (&error);
}

/* Called with the lock held, which it gives up during each piece. */
static void
take_pieces (AssaySchedule *self, AssayWorker *worker)
{
  AssayJob *job = worker->job;

  while (self->error == NULL && self->taken < self->n_pieces)
    {
      if (self->slots != NULL && self->taken - self->merged == self->n_slots)
        {
          pthread_cond_wait (&job->wake_workers, &job->lock);
          continue;
        }

      const gsize index = self->round->pinned ? worker->index : self->taken++;
      const AssayPiece piece = get_piece (self, index);
      GError *error = NULL;

      pthread_mutex_unlock (&job->lock);
      assay_worker_do_piece (worker, self->round, &piece, &error);
      pthread_mutex_lock (&job->lock);

      keep_first_error (self, error);
      if (self->slots != NULL)
        {
          self->slots[index % self->n_slots] = (Slot){ piece, TRUE };
          pthread_cond_signal (&job->wake_driver);
        }
      if (self->round->pinned)
        break;
    }
}

static gpointer
work (gpointer data)
{
  AssayWorker *worker = data;
  AssayJob *job = worker->job;

  pthread_mutex_lock (&job->lock);
  while (!job->closing)
    {
      if (worker->schedule == NULL)
        {
          pthread_cond_wait (&job->wake_workers, &job->lock);
          continue;
        }
      take_pieces (worker->schedule, worker);
      worker->schedule->working--;
      worker->schedule = NULL;
      pthread_cond_signal (&job->wake_driver);
    }
  pthread_mutex_unlock (&job->lock);
  return NULL;
}

void
assay_job_join_threads (AssayJob *self)
{
  pthread_mutex_lock (&self->lock);
  self->closing = TRUE;
  pthread_cond_broadcast (&self->wake_workers);
  pthread_mutex_unlock (&self->lock);

  for (guint i = 0; i < self->n_workers; i++)
    if (self->workers[i].has_thread)
      pthread_join (self->workers[i].thread, NULL);
}

/* Called with the lock held, which it gives up during each merge. */
static void
merge_in_order (AssaySchedule *self, AssayJob *job)
{
  while (self->error == NULL && self->merged < self->n_pieces)
    {
      Slot *slot = &self->slots[self->merged % self->n_slots];
      GError *error = NULL;

      if (!slot->finished)
        {
          pthread_cond_wait (&job->wake_driver, &job->lock);
          continue;
        }

      pthread_mutex_unlock (&job->lock);
      merge_piece (self->round, &slot->piece, &error);
      pthread_mutex_lock (&job->lock);

      keep_first_error (self, error);
      slot->finished = FALSE;
      self->merged++;
      pthread_cond_broadcast (&job->wake_workers);
    }
  /* After an error, those who wait for a slot must learn of it. */
  pthread_cond_broadcast (&job->wake_workers);
}

/* Gives the number of workers that have a thread; the system may refuse some. */
static guint
start_threads (AssayWorker *workers, guint n)
{
  for (guint i = 0; i < n; i++)
    {
      if (!workers[i].has_thread)
        workers[i].has_thread = pthread_create (&workers[i].thread, NULL, work, &workers[i]) == 0;
      if (!workers[i].has_thread)
        return i;
    }
  return n;
}

static void
run_together (AssaySchedule *self, AssayJob *job, AssayWorker *workers, guint n)
{
  pthread_mutex_lock (&job->lock);
  self->working = n;
  for (guint i = 0; i < n; i++)
    workers[i].schedule = self;
  pthread_cond_broadcast (&job->wake_workers);

  if (self->slots != NULL)
    merge_in_order (self, job);
  while (self->working > 0)
    pthread_cond_wait (&job->wake_driver, &job->lock);
  pthread_mutex_unlock (&job->lock);
}

/* A lone worker needs no thread, which keeps small rounds quick. */
static void
run_alone (AssaySchedule *self, AssayWorker *workers)
{
  for (gsize index = 0; index < self->n_pieces; index++)
    {
      const AssayPiece piece = get_piece (self, index);
      AssayWorker *worker = &workers[self->round->pinned ? index : 0];

      if (!assay_worker_do_piece (worker, self->round, &piece, &self->error)
          || !merge_piece (self->round, &piece, &self->error))
        return;
    }
}

gboolean
assay_job_run_round (AssayJob *self, const AssayRound *round, GError **error)
{
  const gboolean on_gpu = assay_job_uses_gpu (self) && round->on_gpu != NULL;
  const guint threads = self->placement.threads;
  const gsize asked_units = on_gpu ? round->gpu_piece : round->cpu_piece;
  AssayWorker *workers = self->workers + (on_gpu ? threads : 0);
  AssaySchedule schedule = { .round = round };
  g_autofree Slot *slots = NULL;
  g_autofree char *partials = NULL;

  if (round->units == 0)
    return assay_job_check (self, error);

  schedule.piece_units = assay_tiny_pieces () ? 1 : CLAMP (asked_units, 1, round->units);
  schedule.n_pieces = (round->units - 1) / schedule.piece_units + 1;

  guint n = MIN (on_gpu ? self->n_workers - threads : threads, schedule.n_pieces);
  g_return_val_if_fail (!round->pinned || (n == schedule.n_pieces && round->merge == NULL), FALSE);
  if (n > 1)
    n = start_threads (workers, n);
  if (round->pinned && n < schedule.n_pieces)
    n = 1;

  if (round->merge != NULL)
    {
      const gsize slot_size = schedule.piece_units * round->partial_size;

      schedule.n_slots = n > 1 ? MIN ((gsize) n * SLOTS_PER_WORKER, schedule.n_pieces) : 1;
      partials = assay_alloc (schedule.n_slots, slot_size, _ ("partial results"), error);
      if (partials == NULL)
        return FALSE;
      schedule.slots = slots = g_new0 (Slot, schedule.n_slots);
      for (gsize i = 0; i < schedule.n_slots; i++)
        slots[i].piece.partials = partials + i * slot_size;
    }

  if (n > 1)
    run_together (&schedule, self, workers, n);
  else
    run_alone (&schedule, workers);

  if (schedule.error != NULL)
    g_propagate_error (error, schedule.error);
  return schedule.error == NULL;
}
