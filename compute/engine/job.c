#include <glib/gi18n-lib.h>
#include <time.h>

#include "engine/job-private.h"
#include "engine/progress-private.h"

static double
now (void)
{
  struct timespec time;

  clock_gettime (CLOCK_MONOTONIC, &time);
  return (double) time.tv_sec + (double) time.tv_nsec * 1e-9;
}

AssayJob *
assay_job_new_placed (const AssayPlacement *placement, AssayProgress *progress)
{
  AssayJob *self = g_new0 (AssayJob, 1);
  const guint threads =
      placement->threads > 0 ? placement->threads : assay_devices_get_cpu ()->threads;

  self->started = now ();
  self->placement = *placement;
  self->placement.threads = threads;
  self->progress = progress != NULL ? assay_progress_ref (progress) : assay_progress_new (NULL);

  self->n_workers = threads + placement->n_gpus * ASSAY_LANES_PER_GPU;
  self->workers = g_new (AssayWorker, self->n_workers);
  for (guint i = 0; i < threads; i++)
    self->workers[i] = (AssayWorker){ .job = self, .index = i, .gpu = -1 };
  /* The GPUs take turns, so that a round of few pieces spreads over them. */
  for (guint i = 0; i < self->n_workers - threads; i++)
    self->workers[threads + i] =
        (AssayWorker){ .job = self, .index = i, .gpu = placement->gpus[i % placement->n_gpus] };

  pthread_mutex_init (&self->lock, NULL);
  pthread_cond_init (&self->wake_workers, NULL);
  pthread_cond_init (&self->wake_driver, NULL);
  return self;
}

AssayJob *
assay_job_new (guint threads, AssayProgress *progress)
{
  return assay_job_new_placed (&(AssayPlacement){ .threads = threads }, progress);
}

void
assay_job_free (AssayJob *self)
{
  assay_job_join_threads (self);
  for (guint i = 0; i < self->n_workers; i++)
    assay_worker_clear (&self->workers[i]);
  pthread_cond_destroy (&self->wake_driver);
  pthread_cond_destroy (&self->wake_workers);
  pthread_mutex_destroy (&self->lock);
  assay_progress_unref (self->progress);
  g_free (self->workers);
  g_free (self);
}

guint
assay_job_get_threads (const AssayJob *self)
{
  return self->placement.threads;
}

gboolean
assay_job_uses_gpu (const AssayJob *self)
{
  return self->placement.n_gpus > 0;
}

gboolean
assay_job_is_hybrid (const AssayJob *self)
{
  return self->placement.hybrid && assay_job_uses_gpu (self);
}

guint64
assay_job_get_seed (const AssayJob *self)
{
  return self->seed;
}

gboolean
assay_job_wants_figures (const AssayJob *self)
{
  return self->wants_figures;
}

guint64
assay_job_get_gpu_budget (const AssayJob *self)
{
  const AssayPlacement *placement = &self->placement;
  const guint64 cap = placement->gpu_memory > 0 ? placement->gpu_memory : G_MAXUINT64;
  guint64 budget = G_MAXUINT64;

  for (guint i = 0; i < placement->n_gpus; i++)
    {
      const guint64 usable = assay_gpu_get_usable_memory (placement->gpus[i]);
      guint64 lanes = ASSAY_LANES_PER_GPU;

      /* A GPU that is listed again gets more lanes, not more memory. */
      for (guint j = 0; j < i; j++)
        lanes += placement->gpus[j] == placement->gpus[i] ? ASSAY_LANES_PER_GPU : 0;
      budget = MIN (budget, MIN (cap, usable) / lanes);
    }
  return budget;
}

gboolean
assay_job_check (const AssayJob *self, GError **error)
{
  if (!assay_progress_should_stop (self->progress))
    return TRUE;
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _ ("Cancelled."));
  return FALSE;
}

void
assay_job_set_stage (AssayJob *self, const char *stage, double work_left)
{
  assay_progress_set_stage (self->progress, stage, work_left);
}

void
assay_job_rename_stage (AssayJob *self, const char *stage)
{
  assay_progress_set_stage (self->progress, stage, -1);
}

void
assay_job_advance (AssayJob *self, double work)
{
  assay_progress_advance (self->progress, work);
}

void
assay_job_set_size (AssayJob *self, double size, const char *unit)
{
  self->timing.size = size;
  g_strlcpy (self->timing.size_unit, unit, sizeof self->timing.size_unit);
}

void
assay_job_pause_clock (AssayJob *self)
{
  self->paused_at = now ();
}

void
assay_job_resume_clock (AssayJob *self)
{
  self->started += now () - self->paused_at;
  self->paused_at = 0;
}

void
assay_job_enter_phase (AssayJob *self, AssayPhase phase)
{
  pthread_mutex_lock (&self->lock);
  if (self->clocks[phase].inside++ == 0)
    self->clocks[phase].since = now ();
  pthread_mutex_unlock (&self->lock);
}

void
assay_job_leave_phase (AssayJob *self, AssayPhase phase)
{
  pthread_mutex_lock (&self->lock);
  if (--self->clocks[phase].inside == 0 && self->paused_at == 0)
    self->clocks[phase].seconds += now () - self->clocks[phase].since;
  pthread_mutex_unlock (&self->lock);
}

/* Adds up every `stride`-th worker from `first` to `end`: those of one device. */
static guint64
add_device (AssayTiming *timing, const AssayWorker *workers, guint first, guint end, guint stride)
{
  AssayWorkerTiming device = { .gpu = workers[first].gpu };

  for (guint i = first; i < end; i += stride)
    {
      device.threads += workers[i].pieces > 0;
      device.pieces += workers[i].pieces;
    }
  if (device.pieces > 0)
    timing->workers[timing->n_workers++] = device;
  return device.pieces;
}

AssayTiming
assay_job_get_timing (const AssayJob *self)
{
  const AssayPlacement *placement = &self->placement;
  AssayTiming timing = self->timing;

  timing.total_seconds = (self->paused_at != 0 ? self->paused_at : now ()) - self->started;
  timing.threads = placement->threads;
  for (int phase = 0; phase < ASSAY_N_PHASES; phase++)
    timing.phase_seconds[phase] = self->clocks[phase].seconds;

  for (guint i = 0; i < placement->n_gpus; i++)
    if (add_device (&timing, self->workers, placement->threads + i, self->n_workers,
                    placement->n_gpus))
      timing.on_gpu = TRUE;
  add_device (&timing, self->workers, 0, placement->threads, 1);

  g_strlcpy (timing.name,
             timing.on_gpu ? assay_placement_find_gpu (timing.workers[0].gpu)->name
                           : assay_devices_get_cpu ()->name,
             sizeof timing.name);
  return timing;
}

typedef struct
{
  AssayEachFunc func;
  gpointer data;
} Each;

static gboolean
do_each (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Each *each = data;

  return each->func (each->data, piece->first, worker->index, error);
}

gboolean
assay_job_for_each (AssayJob *self, gsize count, double work, AssayEachFunc func, gpointer data,
                    GError **error)
{
  Each each = { func, data };
  const AssayRound round = { .units = count, .work = work, .on_cpu = do_each, .data = &each };

  return assay_job_run_round (self, &round, error);
}
