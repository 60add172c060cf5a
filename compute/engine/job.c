#include <glib/gi18n-lib.h>

#include "engine/job-private.h"
#include "engine/progress-private.h"

static guint64
find_gpu_budget (const AssayPlacement *placement)
{
  const guint64 cap = placement->gpu_memory > 0 ? placement->gpu_memory : G_MAXUINT64;
  guint64 budget = G_MAXUINT64;

  for (guint i = 0; i < placement->n_gpus; i++)
    {
      const int gpu = placement->gpus[i];
      const guint64 usable = assay_gpu_is_started (gpu) ? assay_gpu_get_usable_memory (gpu) : cap;
      guint64 lanes = ASSAY_LANES_PER_GPU;

      /* A GPU that is listed again gets more lanes, not more memory. */
      for (guint j = 0; j < i; j++)
        lanes += placement->gpus[j] == gpu ? ASSAY_LANES_PER_GPU : 0;
      budget = MIN (budget, MIN (cap, usable) / lanes / MAX (placement->gpu_sharers, 1));
    }
  return budget;
}

static AssayAudience
find_audience (const AssayPlacement *placement)
{
  if (placement->n_gpus == 0)
    return ASSAY_FOR_CPUS;
  return placement->hybrid && assay_tiny_pieces () ? ASSAY_FOR_BOTH : ASSAY_FOR_GPUS;
}

gboolean
assay_tiny_pieces (void)
{
  return g_getenv ("ASSAY_TINY_PIECES") != NULL;
}

AssayJob *
assay_job_new_placed (const AssayPlacement *placement, AssayProgress *progress)
{
  AssayJob *self = g_new0 (AssayJob, 1);
  const guint threads =
      placement->threads > 0 ? placement->threads : assay_placement_count_cores (placement);
  const char *failure = g_getenv ("ASSAY_FAIL_GPU");

  self->started = assay_job_now ();
  self->placement = *placement;
  self->placement.threads = threads;
  self->progress = progress != NULL ? assay_progress_ref (progress) : assay_progress_new (NULL);
  self->pieces_to_failure = failure != NULL ? g_ascii_strtoull (failure, NULL, 10) : G_MAXUINT64;
  self->audience = find_audience (placement);
  self->all_threads = threads;
  self->gpu_budget = find_gpu_budget (placement);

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
  for (guint i = 0; i < self->placement.n_gpus; i++)
    g_clear_error (&self->losses[i]);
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

guint
assay_job_count_helpers (const AssayJob *self)
{
  const int spare = (int) assay_placement_count_cores (&self->placement)
                    - (int) assay_job_count_gpu_workers (self) - 1;

  return (guint) CLAMP (spare, 1, (int) self->placement.threads);
}

AssayAudience
assay_job_get_audience (const AssayJob *self)
{
  return self->left_ranks != NULL ? find_audience (&self->placement) : self->audience;
}

guint
assay_job_count_all_threads (const AssayJob *self)
{
  return self->left_ranks != NULL ? self->placement.threads : self->all_threads;
}

guint64
assay_job_get_gpu_budget (const AssayJob *self)
{
  return self->gpu_budget;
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
