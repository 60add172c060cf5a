#include "beat/cpu.h"

#include "base/memory.h"
#include "beat/cpu-work.h"
#include "engine/devices.h"

/* In the unit of beat_plan_get_work(): some hundreds of microseconds. */
#define PIECE_WORK (1 << 19)

/* Scratch up to this size is taken without asking how much memory is left. */
#define MODEST_SCRATCH (16 << 20)

typedef struct
{
  gsize lanes;
  gboolean (*transform) (BeatWork *work, GError **error);
} Kernel;

static Kernel
choose_kernel (void)
{
#ifdef __x86_64__
  if (assay_devices_get_simd () == ASSAY_SIMD_AVX2)
    return (Kernel){ BEAT_MAX_LANES, beat_transform_avx2 };
#endif
  return (Kernel){ BEAT_PORTABLE_LANES, beat_transform_portable };
}

static gsize
get_vectors_size (const BeatTransform *transform, gsize lanes)
{
  return sizeof (double) * lanes
         * (2 * (transform->window + transform->length) + transform->bins + transform->slices);
}

gboolean
beat_cpu_transform (const BeatTransform *transform, const AssayColumn *i, const AssayColumn *q,
                    const BeatBlock *block, AssayWorker *worker, BeatSpectraFunc func,
                    gpointer data, GError **error)
{
  const Kernel kernel = choose_kernel ();
  const gsize lanes = kernel.lanes;
  const gsize block_size = 2 * sizeof (double) * block->capacity + sizeof (guint32) * block->n;
  BeatWork work = { transform, worker };

  work.samples =
      assay_worker_get_scratch (worker, get_vectors_size (transform, lanes) + block_size, error);
  if (work.samples == NULL)
    return FALSE;
  work.values = (double *) work.samples + 2 * lanes * transform->window;
  work.powers = (double *) work.values + 2 * lanes * transform->length;
  work.highest = work.powers + lanes * transform->bins;

  double *buffers = work.highest + lanes * transform->slices;
  guint32 *offsets = (guint32 *) (buffers + 2 * block->capacity);
  const double *all_i = beat_block_read (block, i, buffers, error);
  const double *all_q =
      all_i != NULL ? beat_block_read (block, q, buffers + block->capacity, error) : NULL;

  if (all_q == NULL)
    return FALSE;
  beat_block_locate (block, offsets);

  for (gsize first = 0; first < block->n; first += lanes)
    {
      const BeatSpectra spectra = { first, MIN (lanes, block->n - first), lanes, work.powers,
                                    work.highest };

      /* Spare lanes repeat the last window. */
      for (gsize lane = 0; lane < lanes; lane++)
        {
          work.i[lane] = all_i + offsets[first + MIN (lane, spectra.n - 1)];
          work.q[lane] = all_q + offsets[first + MIN (lane, spectra.n - 1)];
        }
      if (!kernel.transform (&work, error))
        return FALSE;
      func (data, &spectra);
    }
  return TRUE;
}

gsize
beat_cpu_choose_piece (const BeatTransform *transform, const AssayJob *job, gsize units,
                       gsize windows)
{
  const gsize lanes = choose_kernel ().lanes, scratch = get_vectors_size (transform, lanes);
  const gsize turns = MAX (PIECE_WORK / (beat_plan_get_work (transform) * lanes), 1);
  const gsize piece = MAX (turns * lanes / windows, 1);

  if (scratch <= MODEST_SCRATCH)
    return piece;

  const gsize threads = MAX (assay_memory_available () / 2 / scratch, 1);
  return threads >= assay_job_get_threads (job) ? piece : MAX (piece, (units - 1) / threads + 1);
}
