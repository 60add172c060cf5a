/* The transform of a few windows, compiled once for each width of vector. Before including this,
 * define BeatReal, raise_to() and GATHER (arrays, k), a vector of item k of each array. */
#pragma once

#include "beat/cpu-work.h"

typedef BeatFactor BeatWeight;
#include "beat/butterfly.h"

/* Values that go through passes between two looks at whether the job was cancelled. */
#define UNCHECKED_WORK (1 << 16)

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

/* The first pass weights the samples as it reads them, and the last writes powers. */
BEAT_BODY void
run_butterflies (guint radix, gboolean first, gboolean last, const BeatWork *work, BeatPass pass,
                 guint slice)
{
  const BeatTransform *self = work->transform;
  const BeatFactor *weights = self->weights + (gsize) slice * self->window;
  const BeatComplex *from = first ? work->samples : work->values;
  const gsize stride = pass.stride, butterflies = self->length / radix, window = self->window;
  const gsize places = beat_count_places (self, slice);
  BeatReal *powers = (BeatReal *) work->powers + (gsize) slice * self->slice_bins;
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

      beat_butterfly (radix, &pass, self->roots, self->filter + at, offset, v);

      BEAT_UNROLLED
      for (gsize t = 0; t < radix; t++)
        if (!last)
          {
            to[at + t * stride].re = v[t].re;
            to[at + t * stride].im = v[t].im;
          }
        else if (!pass.backward || t * butterflies + b < places)
          {
            const BeatReal power = v[t].re * v[t].re + v[t].im * v[t].im;

            powers[t * butterflies + b] = power;
            raise_to (&own_highest, &power);
          }
      if (last)
        raise_to (&highest, &own_highest);
    }
  if (last)
    ((BeatReal *) work->highest)[slice] = highest;
}

/* The usual kinds of pass get loops of their own, with their tests folded away. */
BEAT_BODY void
run_pass (guint radix, const BeatWork *work, guint index, guint slice)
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
beat_transform_lanes (BeatWork *work, GError **error)
{
  const BeatTransform *self = work->transform;
  BeatComplex *samples = work->samples;

  for (gsize k = 0; k < self->window; k++)
    {
      samples[k].re = GATHER (work->i, k);
      samples[k].im = GATHER (work->q, k);
    }
  if (self->detrend)
    subtract_mean (samples, self->window);

  for (guint slice = 0; slice < self->slices; slice++)
    for (guint p = 0; p < self->n_passes; p++)
      {
        BEAT_WITH_RADIX (self->passes[p].radix, run_pass, work, p, slice);
        work->unchecked += self->length;
        if (work->unchecked < UNCHECKED_WORK)
          continue;
        work->unchecked = 0;
        if (!assay_worker_check (work->worker, error))
          return FALSE;
      }
  return TRUE;
}
