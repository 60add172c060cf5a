#include "beat/cpu.h"

#include "base/memory.h"
#include "engine/devices.h"

typedef double BeatReal __attribute__ ((vector_size (BEAT_LANES * sizeof (double))));
typedef gint64 Mask __attribute__ ((vector_size (sizeof (BeatReal))));
#include "beat/butterfly.h"

#ifdef __x86_64__
#define AVX2 __attribute__ ((target ("avx2")))
#else
#define AVX2
#endif

/* In the unit of beat_plan_get_work(): a piece of some 200 µs, and the most between two looks at
 * whether the job was cancelled. */
#define PIECE_WORK (1 << 18)
#define UNCHECKED_WORK (1 << 16)

/* Scratch up to this size is taken without asking how much memory is left. */
#define MODEST_SCRATCH (16 << 20)

typedef struct
{
  const BeatTransform *transform;
  const AssayWorker *worker;
  const double *i[BEAT_LANES], *q[BEAT_LANES];
  BeatComplex *samples; /* [W] */
  BeatComplex *values;  /* [L] */
  BeatReal *powers;     /* [F] */
  BeatReal *highest;    /* [slices] */
} Work;

static gsize
get_vectors_size (const BeatTransform *transform)
{
  return sizeof (BeatComplex) * (transform->window + transform->length)
         + sizeof (BeatReal) * (transform->bins + transform->slices);
}

/* Counting from the first sample leaves exactly nothing of a constant. */
BEAT_BODY void
subtract_mean (BeatComplex *samples, gsize window)
{
  const BeatReal origin_re = samples[0].re, origin_im = samples[0].im;
  BeatReal re[BEAT_PARTS], im[BEAT_PARTS];

  for (gsize k = 0; k < window; k++)
    {
      const BeatReal zero = { 0 };

      samples[k].re -= origin_re;
      samples[k].im -= origin_im;
      re[k % BEAT_PARTS] = (k < BEAT_PARTS ? zero : re[k % BEAT_PARTS]) + samples[k].re;
      im[k % BEAT_PARTS] = (k < BEAT_PARTS ? zero : im[k % BEAT_PARTS]) + samples[k].im;
    }
  for (gsize half = BEAT_PARTS / 2; half > 0; half /= 2)
    for (gsize part = 0; part < half && part + half < window; part++)
      {
        re[part] += re[part + half];
        im[part] += im[part + half];
      }

  const BeatReal mean_re = re[0] / (double) window, mean_im = im[0] / (double) window;

  for (gsize k = 0; k < window; k++)
    {
      samples[k].re -= mean_re;
      samples[k].im -= mean_im;
    }
}

BEAT_BODY void
raise_to (BeatReal *highest, const BeatReal *power)
{
  const Mask higher = *power > *highest;

  *highest = (BeatReal) (((Mask) *power & higher) | ((Mask) *highest & ~higher));
}

/* The first pass weights the samples as it reads them, and the last writes powers. */
BEAT_BODY void
run_butterflies (guint radix, gboolean first, gboolean last, const Work *work, BeatPass pass,
                 guint slice)
{
  const BeatTransform *self = work->transform;
  const BeatFactor *weights = self->weights + (gsize) slice * self->window;
  const BeatComplex *from = first ? work->samples : work->values;
  const gsize stride = pass.stride, butterflies = self->length / radix, window = self->window;
  const gsize places = beat_count_places (self, slice);
  BeatReal *powers = work->powers + (gsize) slice * self->slice_bins;
  BeatComplex *to = work->values;
  BeatReal highest = { 0 };

  for (gsize b = 0, at = 0, offset = 0; b < butterflies; b++, at++, offset++)
    {
      BeatComplex v[BEAT_MAX_RADIX];
      BeatReal own_highest = { 0 };

      if (offset == stride)
        {
          at += (radix - 1) * stride;
          offset = 0;
        }

      BEAT_UNROLLED
      for (gsize t = 0; t < radix; t++)
        {
          const gsize k = at + t * stride;

          v[t].re = v[t].im = (BeatReal){ 0 };
          if (first && k >= window)
            continue;
          v[t].re = from[k].re;
          v[t].im = from[k].im;
          if (first)
            beat_multiply (&v[t], weights[k]);
        }

      beat_butterfly (radix, self, &pass, at, offset, v);

      BEAT_UNROLLED
      for (gsize t = 0; t < radix; t++)
        if (!last)
          {
            to[at + t * stride].re = v[t].re;
            to[at + t * stride].im = v[t].im;
          }
        else if (t * butterflies + b < places)
          {
            const BeatReal power = v[t].re * v[t].re + v[t].im * v[t].im;

            powers[t * butterflies + b] = power;
            raise_to (&own_highest, &power);
          }
      if (last)
        raise_to (&highest, &own_highest);
    }
  if (last)
    work->highest[slice] = highest;
}

/* The usual kinds of pass get loops of their own, with their tests folded away. */
BEAT_BODY void
run_pass (guint radix, const Work *work, guint index, guint slice)
{
  const BeatPass pass = work->transform->passes[index];
  const gboolean first = index == 0, last = index == work->transform->n_passes - 1;
  const gboolean plain = !pass.backward && !pass.filtered;
  const BeatPass forward = { radix, pass.stride, pass.root_step };

  if (plain && first && !last)
    run_butterflies (radix, TRUE, FALSE, work, forward, slice);
  else if (plain && !first && last)
    run_butterflies (radix, FALSE, TRUE, work, (BeatPass){ radix, 1, pass.root_step }, slice);
  else if (!first && !last)
    run_butterflies (radix, FALSE, FALSE, work, pass, slice);
  else
    run_butterflies (radix, first, last, work, pass, slice);
}

BEAT_BODY gboolean
transform_lanes (const Work *work, gsize *unchecked, GError **error)
{
  const BeatTransform *self = work->transform;
  const double *const *i = work->i, *const *q = work->q;

  for (gsize k = 0; k < self->window; k++)
    {
      work->samples[k].re = (BeatReal){ i[0][k], i[1][k], i[2][k], i[3][k] };
      work->samples[k].im = (BeatReal){ q[0][k], q[1][k], q[2][k], q[3][k] };
    }
  if (self->detrend)
    subtract_mean (work->samples, self->window);

  for (guint slice = 0; slice < self->slices; slice++)
    for (guint p = 0; p < self->n_passes; p++)
      {
        BEAT_WITH_RADIX (self->passes[p].radix, run_pass, work, p, slice);
        *unchecked += self->length;
        if (*unchecked < UNCHECKED_WORK)
          continue;
        *unchecked = 0;
        if (!assay_worker_check (work->worker, error))
          return FALSE;
      }
  return TRUE;
}

static gboolean
transform_portable (const Work *work, gsize *unchecked, GError **error)
{
  return transform_lanes (work, unchecked, error);
}

AVX2 static gboolean
transform_avx2 (const Work *work, gsize *unchecked, GError **error)
{
  return transform_lanes (work, unchecked, error);
}

gboolean
beat_cpu_transform (const BeatTransform *transform, const AssayColumn *i, const AssayColumn *q,
                    const BeatBlock *block, AssayWorker *worker, BeatSpectraFunc func,
                    gpointer data, GError **error)
{
  const gboolean has_avx2 = assay_devices_get_simd () == ASSAY_SIMD_AVX2;
  const gsize block_size = 2 * sizeof (double) * block->capacity + sizeof (guint32) * block->n;
  Work work = { transform, worker };
  gsize unchecked = 0;

  work.samples =
      assay_worker_get_scratch (worker, get_vectors_size (transform) + block_size, error);
  if (work.samples == NULL)
    return FALSE;
  work.values = work.samples + transform->window;
  work.powers = (BeatReal *) (work.values + transform->length);
  work.highest = work.powers + transform->bins;

  double *buffers = (double *) (work.highest + transform->slices);
  guint32 *offsets = (guint32 *) (buffers + 2 * block->capacity);
  const double *all_i = beat_block_read (block, i, buffers, error);
  const double *all_q =
      all_i != NULL ? beat_block_read (block, q, buffers + block->capacity, error) : NULL;

  if (all_q == NULL)
    return FALSE;
  beat_block_locate (block, offsets);

  for (gsize first = 0; first < block->n; first += BEAT_LANES)
    {
      const BeatSpectra spectra = { first, MIN (BEAT_LANES, block->n - first),
                                    (const double *) work.powers, (const double *) work.highest };

      /* Spare lanes repeat the last window. */
      for (gsize lane = 0; lane < BEAT_LANES; lane++)
        {
          work.i[lane] = all_i + offsets[first + MIN (lane, spectra.n - 1)];
          work.q[lane] = all_q + offsets[first + MIN (lane, spectra.n - 1)];
        }
      if (!(has_avx2 ? transform_avx2 : transform_portable) (&work, &unchecked, error))
        return FALSE;
      func (data, &spectra);
    }
  return TRUE;
}

gsize
beat_cpu_choose_piece (const BeatTransform *transform, const AssayJob *job, gsize units,
                       gsize windows)
{
  const gsize scratch = get_vectors_size (transform);
  const gsize turns = MAX (PIECE_WORK / (beat_plan_get_work (transform) * BEAT_LANES), 1);
  const gsize piece = MAX (turns * BEAT_LANES / windows, 1);

  if (scratch <= MODEST_SCRATCH)
    return piece;

  const gsize threads = MAX (assay_memory_available () / 2 / scratch, 1);
  return threads >= assay_job_get_threads (job) ? piece : MAX (piece, (units - 1) / threads + 1);
}
