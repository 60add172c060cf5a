/* What a piece can ask of the worker that does it. */
#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "engine/job-private.h"

#define SCRATCH_ALIGNMENT 64

guint
assay_worker_get_place (const AssayWorker *self)
{
  return self->index % self->job->placement.n_gpus;
}

static gboolean
enter_gpu (AssayWorker *self, GError **error)
{
  if (assay_worker_get_place (self) == 0 && self->pieces >= self->job->pieces_to_failure)
    return assay_fail (error, ASSAY_ERROR_DEVICE, _ ("The GPU failed, as ASSAY_FAIL_GPU asked."));
  if (self->job->placement.pretend)
    return TRUE;
  if (self->lane == NULL)
    self->lane = assay_lane_acquire (self->gpu, error);
  return self->lane != NULL && assay_lane_enter (self->lane, error);
}

gboolean
assay_worker_do_piece (AssayWorker *self, const AssayRound *round, const AssayPiece *piece,
                       GError **error)
{
  if (!assay_job_check (self->job, error) || (self->gpu >= 0 && !enter_gpu (self, error)))
    return FALSE;

  assay_job_enter_phase (self->job, ASSAY_PHASE_COMPUTE);
  const gboolean ok = self->gpu >= 0
                          ? round->on_gpu (round->gpu_data != NULL ? round->gpu_data : round->data,
                                           self, piece, error)
                          : round->on_cpu (round->data, self, piece, error);
  assay_job_leave_phase (self->job, ASSAY_PHASE_COMPUTE);
  if (!ok)
    return FALSE;

  self->pieces += self->job->paused_at == 0;
  assay_worker_advance (self, round->work * (double) piece->count / (double) round->units);

  /* Such pieces report their own progress, a unit for each of theirs. */
  if (round->portable && round->work == 0 && self->job->paused_at == 0)
    self->work += (double) piece->count;
  return TRUE;
}

void
assay_worker_advance (AssayWorker *self, double work)
{
  if (self->job->paused_at == 0)
    self->work += work;
  assay_job_advance (self->job, work);
}

void
assay_worker_clear (AssayWorker *self)
{
  g_clear_pointer (&self->lane, assay_lane_release);
  g_clear_pointer (&self->scratch, g_free);
}

gboolean
assay_worker_check (const AssayWorker *self, GError **error)
{
  return assay_job_check (self->job, error);
}

gpointer
assay_worker_get_scratch (AssayWorker *self, gsize bytes, GError **error)
{
  if (self->scratch == NULL || bytes > self->scratch_size)
    {
      g_free (self->scratch);
      self->scratch = assay_alloc (bytes + SCRATCH_ALIGNMENT, 1, _ ("working space"), error);
      self->scratch_size = bytes;
      if (self->scratch == NULL)
        return NULL;
    }
  return (char *) self->scratch + -(guintptr) self->scratch % SCRATCH_ALIGNMENT;
}

gboolean
assay_worker_reserve (AssayWorker *self, guint n, const gsize *sizes, gpointer *buffers,
                      GError **error)
{
  const guint64 budget = assay_job_get_gpu_budget (self->job);
  guint64 needed = 0;

  for (guint i = 0; i < n; i++)
    needed += sizes[i];

  /* Buffers of the exact size keep to a user's cap, and let a memory checker see every overrun. */
  const gboolean exact = self->job->placement.gpu_memory > 0 || assay_tiny_pieces ();
  if (needed <= budget)
    return assay_lane_reserve (self->lane, n, sizes, exact ? 0 : budget, buffers, error);

  g_autofree char *size =
      g_format_size_full (needed * ASSAY_LANES_PER_GPU, G_FORMAT_SIZE_IEC_UNITS);
  const guint64 cap = self->job->placement.gpu_memory;

  return assay_fail (error, ASSAY_ERROR_MEMORY,
                     cap > 0 && cap <= assay_gpu_get_usable_memory (self->gpu)
                         ? _ ("Not enough GPU memory: this run needs at least %s. "
                              "Raise --gpu-memory, or run on the CPU.")
                         : _ ("Not enough GPU memory: this run needs at least %s. "
                              "Close other programs that use the GPU, or run on the CPU."),
                     size);
}

gboolean
assay_worker_wait (AssayWorker *self, GError **error)
{
  return assay_lane_wait (self->lane, error);
}

guint
assay_worker_get_index (const AssayWorker *self)
{
  return self->index;
}

int
assay_worker_get_gpu (const AssayWorker *self)
{
  return self->gpu;
}

gpointer
assay_worker_get_stream (AssayWorker *self)
{
  return assay_lane_get_stream (self->lane);
}
