/* The power spectrum of a window, as the CPU and the GPU both compute it.
 *
 * The F bins are cut into slices. For each slice the window is multiplied by a row of weights,
 * which holds the taper and a shift in frequency, and goes through an in-place FFT of a length L
 * that has no prime factor above 7. If F has such a divisor L ≥ W, a slice is every (F/L)-th bin,
 * so the padding's zeros are never transformed. For any other F a slice is a run of neighbouring
 * bins, found as a convolution with a chirp (Bluestein's method): forward passes, a filter, and the
 * same passes backward. Nothing is ever reordered; two tables say where each bin lands.
 *
 * Both devices take every factor from the same tables, and do the arithmetic here and in
 * butterfly.h with each operation rounded on its own. So they give the same bits. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define BEAT_BODY __device__ static __forceinline__
#define BEAT_UNROLLED _Pragma ("unroll")
#else
#define BEAT_BODY static inline __attribute__ ((always_inline))
#define BEAT_UNROLLED _Pragma ("GCC unroll 16")
#endif

#define BEAT_MAX_WINDOW (1 << 20)
#define BEAT_MAX_BINS (1 << 23)
#define BEAT_MAX_RADIX 8
#define BEAT_MAX_PASSES 16

/* A window's mean is summed in this many interleaved parts, which are then added as a tree. */
#define BEAT_PARTS 32

/* Rounding alone makes a power differ from its equal, or from zero, by less than these shares of
 * the peak. Without them it would decide between the two equal peaks of a real signal. */
#define BEAT_TIE 0x1p-44
#define BEAT_NOTHING 0x1p-96

/* A peak, and the bin on either side. */
#define BEAT_PROBES 3

typedef struct __attribute__ ((aligned (16)))
{
  double re, im;
} BeatFactor;

/* Each butterfly takes `radix` values that lie `stride` apart. */
typedef struct
{
  uint32_t radix, stride;
  uint32_t root_step; /* L / (radix · stride) */
  bool filtered;      /* The last forward pass of a convolution. */
  bool backward;
} BeatPass;

/* A bin's rank counts from the lowest m; its place is where its power is stored. */
typedef struct
{
  uint32_t window, bins; /* W and F. */
  bool detrend, refine;
  double rate;

  uint32_t length; /* L */
  uint32_t slices, slice_bins;
  uint32_t n_passes;
  BeatPass passes[BEAT_MAX_PASSES];

  /* The first three follow each other in memory. */
  const BeatFactor *weights; /* [slices][W] */
  const BeatFactor *roots;   /* [L]: exp(−2πjk/L) */
  const BeatFactor *filter;  /* [L], in a convolution. */
  const uint32_t *ranks;     /* [F], by place. */
  const uint32_t *places;    /* [F], by rank. */
} BeatTransform;

/* The places of a slice start at slice · slice_bins, and the last slice may be short. Value t of
 * butterfly b in the last pass goes to the slice's place t · L/radix + b, if it has that many. */
BEAT_BODY uint32_t
beat_count_places (const BeatTransform *self, uint32_t slice)
{
  const uint32_t left = self->bins - slice * self->slice_bins;

  return left < self->slice_bins ? left : self->slice_bins;
}

/* The least power that ties with `highest`. */
BEAT_BODY double
beat_get_tie (double highest)
{
  return highest * (1 - BEAT_TIE);
}

/* By the series of 2 atanh((x − 1)/(x + 1)), since the devices' own log() differ in the last bit.
 */
BEAT_BODY double
beat_log (double x)
{
  int exponent;
  double fraction = frexp (x, &exponent), sum = 0;

  if (fraction < M_SQRT1_2)
    {
      fraction *= 2;
      exponent--;
    }

  const double s = (fraction - 1) / (fraction + 1);

  BEAT_UNROLLED
  for (int n = 21; n > 0; n -= 2)
    sum = sum * (s * s) + 2.0 / n;
  return s * sum + exponent * M_LN2;
}

/* The top of the parabola through the logarithms of three powers, in bins from the middle one. */
BEAT_BODY double
beat_find_vertex (double below, double peak, double above)
{
  const double tie = beat_get_tie (peak), nothing = peak * BEAT_NOTHING;

  if (below <= nothing || above <= nothing || (below >= tie && above >= tie))
    return 0;

  const double a = below >= tie ? 0 : beat_log (below / peak);
  const double c = above >= tie ? 0 : beat_log (above / peak);

  return 0.5 * (a - c) / (a + c);
}

/* Probes 0, 1 and 2 are the ranks below, at and above `rank`, in a circle. */
BEAT_BODY uint32_t
beat_get_neighbour (const BeatTransform *self, uint32_t rank, uint32_t probe)
{
  const uint32_t next = rank + probe;

  return next == 0 ? self->bins - 1 : next > self->bins ? 0 : next - 1;
}

/* The frequency of the peak at `rank`, or NaN, from the powers of its probes. */
BEAT_BODY double
beat_get_frequency (const BeatTransform *self, uint32_t rank, const double *powers)
{
  const uint32_t zero = self->bins / 2;
  const double bins = self->bins;
  double m = (double) rank - zero;

  if (powers[1] == 0)
    return NAN;
  if (self->refine)
    m += beat_find_vertex (powers[0], powers[1], powers[2]);
  if (m < -bins / 2)
    m += bins;

  /* Rounding must not carry it out of [−fs/2, fs/2). */
  const double frequency = m * self->rate / bins;
  return fabs (frequency) < self->rate / 2 ? frequency : -self->rate / 2;
}
