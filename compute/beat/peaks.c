#include "beat/peaks.h"

#include <string.h>

#include "beat/cpu.h"
#include "beat/gpu.h"

/* Measured times for a unit of work, for what else a window needs, and for a sample. */
#define CPU_WORK_SECONDS 1.05e-9
#define CPU_WINDOW_SECONDS 1.2e-7
#define CPU_SAMPLE_SECONDS 1.5e-9
#define GPU_WORK_SECONDS 3.7e-12
#define GPU_WINDOW_SECONDS 3e-9
#define GPU_SAMPLE_SECONDS 3e-10
#define UPLOAD_SECONDS 7e-10
#define GPU_FIXED_SECONDS 1.7e-4

/* The most windows read at a time, however long a piece is. */
#define BLOCK_WINDOWS 1024
#define BLOCK_SAMPLES (1 << 20)

/* The lowest rank that ties with the highest power of a lane. */
static guint
find_rank (const BeatTransform *transform, const BeatSpectra *spectra, gsize lane)
{
  const double *highest = spectra->highest + lane, *powers = spectra->powers + lane;
  double tie = 0;
  guint rank = G_MAXUINT;

  for (gsize slice = 0; slice < transform->slices; slice++)
    tie = MAX (tie, highest[slice * spectra->lanes]);
  tie = beat_get_tie (tie);

  for (gsize slice = 0; slice < transform->slices; slice++)
    {
      if (highest[slice * spectra->lanes] < tie)
        continue;

      const gsize first = slice * transform->slice_bins;
      const gsize end = first + beat_count_places (transform, slice);

      for (gsize place = first; place < end; place++)
        {
          /* Without a branch, which would be mispredicted in every window. */
          const guint excluded = -(guint) (powers[place * spectra->lanes] < tie);

          rank = MIN (rank, transform->ranks[place] | excluded);
        }
    }
  return rank;
}

typedef struct
{
  const BeatTransform *transform;
  double *beats, *powers; /* From the block's first window. */
} Keeper;

static void
keep_peaks (gpointer data, const BeatSpectra *spectra)
{
  const Keeper *self = data;

  for (gsize lane = 0; lane < spectra->n; lane++)
    {
      const guint rank = find_rank (self->transform, spectra, lane);
      double powers[BEAT_PROBES];

      for (guint probe = 0; probe < BEAT_PROBES; probe++)
        {
          const gsize place =
              self->transform->places[beat_get_neighbour (self->transform, rank, probe)];

          powers[probe] = spectra->powers[place * spectra->lanes + lane];
        }
      self->beats[spectra->first + lane] = beat_get_frequency (self->transform, rank, powers);
      self->powers[spectra->first + lane] = powers[1];
    }
}

static gboolean
do_cpu_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const BeatPeaks *self = data;
  const BeatSweeps *sweeps = self->signal.sweeps;
  const gsize end = piece->first + piece->count;
  const gsize most = CLAMP (BLOCK_SAMPLES / sweeps->window / BEAT_MAX_LANES * BEAT_MAX_LANES,
                            BEAT_MAX_LANES, BLOCK_WINDOWS);
  gsize starts[BLOCK_WINDOWS];

  for (gsize first = piece->first; first < end; first += most)
    {
      const gsize n = MIN (most, end - first);
      const BeatBlock block = { starts, n, sweeps->window, beat_sweeps_get_capacity (sweeps, n) };
      Keeper keeper = { &self->signal.plan->transform, self->beats + first, self->powers + first };

      beat_sweeps_list_starts (sweeps, first, n, starts);
      if (!beat_cpu_transform (keeper.transform, self->signal.i, self->signal.q, &block, worker,
                               keep_peaks, &keeper, error))
        return FALSE;
    }
  return TRUE;
}

static void
pack (gpointer data, gsize first, gsize count, gpointer bytes)
{
  const BeatPeaks *self = data;

  memcpy (bytes, self->beats + first, count * sizeof (double));
  memcpy ((double *) bytes + count, self->powers + first, count * sizeof (double));
}

static void
unpack (gpointer data, gsize first, gsize count, gconstpointer bytes)
{
  const BeatPeaks *self = data;

  memcpy (self->beats + first, bytes, count * sizeof (double));
  memcpy (self->powers + first, (const double *) bytes + count, count * sizeof (double));
}

gboolean
beat_peaks_find (const BeatPeaks *self, AssayJob *job, GError **error)
{
  const BeatTransform *transform = &self->signal.plan->transform;
  const gsize windows = self->signal.sweeps->windows;
  const AssayRound round = { .units = windows,
                             .work = beat_plan_get_work (transform) * (double) windows,
                             .cpu_piece = beat_cpu_choose_piece (transform, job, windows, 1),
                             .on_cpu = do_cpu_piece,
                             .data = (gpointer) self,
                             .portable = TRUE,
                             .spread = TRUE,
                             .pack = pack,
                             .unpack = unpack,
                             .output_size = 2 * sizeof (double) };

#ifdef ASSAY_WITH_CUDA
  if (assay_job_uses_gpu (job))
    return beat_gpu_run_round (self, job, round, error);
#endif
  return assay_job_run_round (job, &round, error);
}

AssayCost
beat_peaks_estimate (const BeatMethod *method, gsize samples, gsize windows)
{
  const BeatTransform transform = beat_plan_outline (method);
  const double work = beat_plan_get_work (&transform) * (double) windows;
  const double moved = fmin (samples, 2.0 * windows * method->window) + 2.0 * method->bins;

  return (AssayCost){
    work * CPU_WORK_SECONDS + windows * CPU_WINDOW_SECONDS + samples * CPU_SAMPLE_SECONDS,
    GPU_FIXED_SECONDS + work * GPU_WORK_SECONDS + windows * GPU_WINDOW_SECONDS
        + samples * GPU_SAMPLE_SECONDS + moved * UPLOAD_SECONDS,
  };
}
