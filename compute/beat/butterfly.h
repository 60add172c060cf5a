/* The arithmetic of the FFT, written once for every device. Before including this, define BeatReal
 * as a number, or as a vector that holds the same value of several windows; and BeatWeight as a
 * complex number of that precision. */
#pragma once

#include "beat/transform.h"

typedef struct __attribute__ ((aligned (sizeof (BeatWeight))))
{
  BeatReal re, im;
} BeatComplex;

BEAT_BODY void
beat_multiply (BeatComplex *value, BeatWeight factor)
{
  const BeatReal re = value->re * factor.re - value->im * factor.im;

  value->im = value->re * factor.im + value->im * factor.re;
  value->re = re;
}

/* (a, b) becomes (a + b, a − b). */
BEAT_BODY void
beat_cross (BeatComplex *a, BeatComplex *b)
{
  const BeatReal re = a->re - b->re, im = a->im - b->im;

  a->re += b->re;
  a->im += b->im;
  b->re = re;
  b->im = im;
}

/* (a, b) becomes (a − jb, a + jb). */
BEAT_BODY void
beat_cross_turned (BeatComplex *a, BeatComplex *b)
{
  const BeatReal re = a->re - b->im, im = a->im + b->re;

  a->re += b->im;
  a->im -= b->re;
  b->re = re;
  b->im = im;
}

BEAT_BODY void
beat_swap (BeatComplex *a, BeatComplex *b)
{
  const BeatReal re = a->re, im = a->im;

  a->re = b->re;
  a->im = b->im;
  b->re = re;
  b->im = im;
}

/* Multiplies by exp(−jπ/4). */
BEAT_BODY void
beat_turn_eighth (BeatComplex *value)
{
  const BeatWeight eighth = { M_SQRT1_2 };
  const BeatReal re = (value->re + value->im) * eighth.re;

  value->im = (value->im - value->re) * eighth.re;
  value->re = re;
}

/* Leaves the terms in the order 0, 2, 1, 3. */
BEAT_BODY void
beat_dft_4 (BeatComplex *v)
{
  beat_cross (&v[0], &v[2]);
  beat_cross (&v[1], &v[3]);
  beat_cross (&v[0], &v[1]);
  beat_cross_turned (&v[2], &v[3]);
}

BEAT_BODY void
beat_dft_8 (BeatComplex *v)
{
  BEAT_UNROLLED
  for (int t = 0; t < 4; t++)
    beat_cross (&v[t], &v[t + 4]);
  beat_dft_4 (v);

  beat_cross_turned (&v[4], &v[6]);
  beat_cross_turned (&v[5], &v[7]);
  beat_turn_eighth (&v[5]);
  beat_turn_eighth (&v[7]);
  beat_cross (&v[4], &v[5]);
  beat_cross_turned (&v[6], &v[7]);

  beat_swap (&v[1], &v[4]);
  beat_swap (&v[3], &v[6]);
}

/* Terms n and radix − n share their cosines and sines. exp(−2πjk/radix) is roots[k · step]. */
BEAT_BODY void
beat_dft_odd (uint32_t radix, BeatComplex *v, const BeatWeight *roots, size_t step)
{
  BeatComplex terms[BEAT_MAX_RADIX];

  BEAT_UNROLLED
  for (uint32_t t = 1; t <= radix / 2; t++)
    beat_cross (&v[t], &v[radix - t]);

  BEAT_UNROLLED
  for (uint32_t n = 1; n <= radix / 2; n++)
    {
      BeatComplex *even = &terms[n], *odd = &terms[radix - n];

      even->re = v[0].re + v[1].re * roots[n * step].re;
      even->im = v[0].im + v[1].im * roots[n * step].re;
      odd->re = v[radix - 1].re * roots[n * step].im;
      odd->im = v[radix - 1].im * roots[n * step].im;
      BEAT_UNROLLED
      for (uint32_t t = 2; t <= radix / 2; t++)
        {
          const BeatWeight root = roots[n * t % radix * step];

          even->re += v[t].re * root.re;
          even->im += v[t].im * root.re;
          odd->re += v[radix - t].re * root.im;
          odd->im += v[radix - t].im * root.im;
        }
      beat_cross_turned (even, odd);
    }

  BEAT_UNROLLED
  for (uint32_t t = 1; t <= radix / 2; t++)
    {
      v[0].re += v[t].re;
      v[0].im += v[t].im;
    }
  BEAT_UNROLLED
  for (uint32_t n = 1; n < radix; n++)
    {
      v[n].re = terms[radix - n].re;
      v[n].im = terms[radix - n].im;
    }
}

BEAT_BODY void
beat_twiddle (uint32_t radix, BeatComplex *v, const BeatWeight *roots, size_t step)
{
  BEAT_UNROLLED
  for (uint32_t t = 1; t < radix; t++)
    beat_multiply (&v[t], roots[t * step]);
}

/* A butterfly whose first value is at `offset` modulo the stride, and has its factor at `filter`.
 * `radix` is the pass's, as a constant so that `v` stays in registers. */
BEAT_BODY void
beat_butterfly (uint32_t radix, const BeatPass *pass, const BeatWeight *roots,
                const BeatWeight *filter, uint32_t offset, BeatComplex *v)
{
  const size_t twiddle_step = (size_t) offset * pass->root_step;

  if (offset > 0 && pass->backward)
    beat_twiddle (radix, v, roots, twiddle_step);

  if (radix == 2)
    beat_cross (&v[0], &v[1]);
  else if (radix == 4)
    {
      beat_dft_4 (v);
      beat_swap (&v[1], &v[2]);
    }
  else if (radix == 8)
    beat_dft_8 (v);
  else
    beat_dft_odd (radix, v, roots, (size_t) pass->stride * pass->root_step);

  if (offset > 0 && !pass->backward)
    beat_twiddle (radix, v, roots, twiddle_step);

  /* The inverse transform is the forward one between two conjugations, and powers do not need the
   * second. */
  if (pass->filtered)
    {
      BEAT_UNROLLED
      for (uint32_t t = 0; t < radix; t++)
        {
          beat_multiply (&v[t], filter[t]);
          v[t].im = -v[t].im;
        }
    }
}

/* Calls `function` with the radix as a constant first argument. */
#define BEAT_WITH_RADIX(radix, function, ...)                                                      \
  ((radix) == 8   ? function (8, __VA_ARGS__)                                                      \
   : (radix) == 4 ? function (4, __VA_ARGS__)                                                      \
   : (radix) == 2 ? function (2, __VA_ARGS__)                                                      \
   : (radix) == 3 ? function (3, __VA_ARGS__)                                                      \
   : (radix) == 5 ? function (5, __VA_ARGS__)                                                      \
                  : function (7, __VA_ARGS__))
