/* Concentration steps on the CPU. A thread usually takes whole candidates; when there are only a
 * few with many rows, the threads share each pass instead. */
#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/devices.h"
#include "regression/lts/fast-rows.h"
#include "regression/lts/fast.h"

/* The products in a slice, and in the steps of a piece. */
#define SLICE_WORK 250000
#define PIECE_WORK 200000

typedef struct
{
  AssayJob *job;
  const LtsStage *stage;
  gboolean avx2, tiny;
  gboolean share_large;
} Run;

static gsize
get_slice_rows (const Run *run)
{
  return run->tiny
             ? LTS_CHUNK
             : lts_count_chunks (SLICE_WORK / lts_count_entries (run->stage->p) + 1) * LTS_CHUNK;
}

static const LtsSet *
get_set (const Run *run, gsize candidate)
{
  return &run->stage->sets[run->stage->candidates[candidate].set];
}

static gboolean
is_large (const Run *run, gsize candidate)
{
  return get_set (run, candidate)->n > 2 * get_slice_rows (run);
}

static gsize
get_space_size (const Run *run, gsize n, guint threads)
{
  const gsize p = run->stage->p;

  return (lts_step_size (n, p) + n + threads * (p + 1) * LTS_CHUNK) * sizeof (double)
         + (n / get_slice_rows (run) + 1) * sizeof (LtsSlice);
}

/* With more than one thread, it must be called by the thread that drives the job. */
static gboolean
concentrate (const Run *run, gsize index, guint threads, double *space, GError **error)
{
  const gsize p = run->stage->p;
  LtsCandidate *candidate = &run->stage->candidates[index];
  double *coefficients = run->stage->coefficients + index * p;
  LtsStep step = { get_set (run, index), p, coefficients, run->avx2, get_slice_rows (run) };
  const gsize n = step.set->n;

  step.n_slices = (n - 1) / step.slice_rows + 1;
  step.columns = space;
  step.residuals = step.columns + threads * (p + 1) * LTS_CHUNK;
  step.nearby = step.residuals + n;
  step.algebra = step.nearby + n;
  step.chunk_sums = step.algebra + lts_algebra_size (p);
  step.slices = (LtsSlice *) (step.chunk_sums + lts_count_chunks (n) * lts_count_entries (p));

  if (candidate->start != LTS_STARTED)
    lts_start (step.set, p, candidate->start, step.algebra, coefficients);
  for (gsize taken = 1; candidate->steps_left > 0; taken++)
    {
      if ((taken % 16 == 0 && !assay_job_check (run->job, error))
          || !lts_sum_nearest (&step, run->job, threads > 1, error))
        return FALSE;
      lts_finish_step (step.algebra, p, candidate, coefficients);
    }
  return TRUE;
}

static gboolean
do_candidates (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Run *run = data;

  for (gsize c = piece->first; c < piece->first + piece->count; c++)
    if (!(run->share_large && is_large (run, c)))
      {
        double *space =
            assay_worker_get_scratch (worker, get_space_size (run, get_set (run, c)->n, 1), error);

        if (space == NULL || !concentrate (run, c, 1, space, error))
          return FALSE;
      }
  return TRUE;
}

static void
pack (gpointer data, gsize first, gsize count, gpointer bytes)
{
  const LtsStage *stage = ((const Run *) data)->stage;

  memcpy (mempcpy (bytes, stage->candidates + first, count * sizeof (LtsCandidate)),
          stage->coefficients + first * stage->p, count * stage->p * sizeof (double));
}

static void
unpack (gpointer data, gsize first, gsize count, gconstpointer bytes)
{
  const LtsStage *stage = ((const Run *) data)->stage;

  memcpy (stage->candidates + first, bytes, count * sizeof (LtsCandidate));
  memcpy (stage->coefficients + first * stage->p, (const LtsCandidate *) bytes + count,
          count * stage->p * sizeof (double));
}

gboolean
lts_concentrate (AssayJob *job, const LtsStage *stage, double work, GError **error)
{
  const guint threads = assay_job_get_threads (job);
  Run run = { job, stage, assay_devices_get_simd () == ASSAY_SIMD_AVX2, assay_tiny_pieces () };
  gsize large = 0, rows = 1;

  for (gsize c = 0; c < stage->n_candidates; c++)
    {
      large += is_large (&run, c);
      rows = MAX (rows, get_set (&run, c)->n);
    }
  run.share_large = large > 0 && assay_job_get_audience (job) == ASSAY_FOR_CPUS
                    && large * assay_job_count_ranks (job) < assay_job_count_all_threads (job);

  const double shared_work = run.share_large ? work : 0;
  const AssayRound round = { .units = stage->n_candidates,
                             .work = work - shared_work,
                             .cpu_piece = PIECE_WORK / (rows * lts_count_entries (stage->p)),
                             .on_cpu = do_candidates,
                             .data = &run,
                             .portable = TRUE,
                             .spread = TRUE,
                             .pack = pack,
                             .unpack = unpack,
                             .output_size = sizeof (LtsCandidate) + stage->p * sizeof (double) };

#ifdef ASSAY_WITH_CUDA
  if (assay_job_uses_gpu (job))
    return lts_gpu_run_round (job, stage, round, error);
#endif
  if (!assay_job_run_round (job, &round, error))
    return FALSE;
  if (!run.share_large)
    return TRUE;

  g_autofree double *space =
      assay_alloc (get_space_size (&run, rows, threads), 1, _ ("the residuals"), error);
  for (gsize c = 0; space != NULL && c < stage->n_candidates; c++)
    if (is_large (&run, c))
      {
        if (!concentrate (&run, c, threads, space, error))
          return FALSE;
        assay_job_advance (job, shared_work / (double) large);
      }
  return space != NULL;
}
