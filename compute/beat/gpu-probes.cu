/* Single bins in double. A bin depends on one term of every butterfly of the first pass, on one
 * term of those of the second that these feed, and so on. The operations that lead to it are done
 * just as butterfly.h does them, and no others. */
#include "beat/transform.h"

typedef double BeatReal;
typedef BeatFactor BeatWeight;

#include "beat/gpu-common.h"

namespace
{

/* On the bits, which spares the slow unit for doubles. */
BEAT_BODY double
negate_if (double value, uint32_t bit)
{
  return __hiloint2double (__double2hiint (value) ^ bit << 31, __double2loint (value));
}

/* a + (−j)^quarters · b */
BEAT_BODY BeatComplex
add_turned (BeatComplex a, BeatComplex b, uint32_t quarters)
{
  return { a.re + negate_if (quarters % 2 ? b.im : b.re, quarters / 2 % 2),
           a.im + negate_if (quarters % 2 ? b.re : b.im, (quarters + 1) / 2 % 2) };
}

BEAT_BODY BeatComplex
get_term (uint32_t radix, BeatComplex *v, uint32_t term, const BeatFactor *roots, size_t step)
{
  if (radix % 2 == 1)
    {
      beat_dft_odd (radix, v, roots, step);
      BEAT_UNROLLED
      for (uint32_t t = 1; t < radix; t++)
        v[0] = t == term ? v[t] : v[0];
      return v[0];
    }

  BEAT_UNROLLED
  for (uint32_t t = 0; t < radix / 2; t++)
    v[t] = add_turned (v[t], v[t + radix / 2], 2 * term);
  if (radix < 8)
    return radix == 2 ? v[0] : add_turned (v[0], v[1], term);

  BeatComplex odd = add_turned (v[1], v[3], term);

  if (term % 2 == 1)
    beat_turn_eighth (&odd);
  return add_turned (add_turned (v[0], v[2], term), odd, term / 2);
}

struct Probing
{
  BeatPiece piece;
  uint32_t candidate, p;
  Divisor slices, stride, root_step;
};

template <bool FIRST>
BEAT_BODY void
probe_butterfly (uint32_t radix, const Probing &probing, uint32_t window, uint32_t offset)
{
  const BeatPiece &piece = probing.piece;
  const BeatTransform &self = piece.transform;
  const BeatPass pass = self.passes[probing.p];
  BeatShortlist &list = piece.shortlists[window];
  BeatFactor samples[BEAT_MAX_RADIX];

  BEAT_UNROLLED
  for (uint32_t t = 0, k = offset; FIRST && t < radix; t++, k += pass.stride)
    samples[t] = k < self.window ? get_sample (piece, window, k) : BeatFactor{};

#pragma unroll 1
  for (uint32_t probe = 0; probe < BEAT_PROBES; probe++)
    {
      const uint32_t rank = beat_get_neighbour (&self, list.ranks[probing.candidate], probe);
      const uint32_t term = probing.root_step.divide (probing.slices.divide (rank)) % radix;
      const BeatFactor *weights = self.weights + probing.slices.reduce (rank) * self.window;
      BeatFactor *values = piece.probes + (window * BEAT_PROBES + probe) * self.passes[0].stride;
      BeatComplex v[BEAT_MAX_RADIX];

      BEAT_UNROLLED
      for (uint32_t t = 0, k = offset; t < radix; t++, k += pass.stride)
        {
          const BeatFactor value = FIRST ? samples[t] : values[k];

          v[t] = { value.re, value.im };
          if (FIRST && k < self.window)
            beat_multiply (&v[t], weights[k]);
        }

      BeatComplex sum = get_term (radix, v, term, self.roots, self.length / radix);

      if (offset > 0 && term > 0)
        beat_multiply (&sum, self.roots[term * offset * pass.root_step]);
      if (pass.stride > 1)
        values[offset] = { sum.re, sum.im };
      else
        list.powers[probing.candidate][probe] = sum.re * sum.re + sum.im * sum.im;
    }
}

template <bool FIRST>
__global__ void
__launch_bounds__ (THREADS, 2) probe_pass (const __grid_constant__ Probing probing)
{
  const uint32_t index = blockIdx.x * THREADS + threadIdx.x, window = probing.stride.divide (index);

  if (window < probing.piece.windows && probing.candidate < probing.piece.shortlists[window].n)
    BEAT_WITH_RADIX (probing.piece.transform.passes[probing.p].radix, probe_butterfly<FIRST>,
                     probing, window, probing.stride.reduce (index));
}

}

int
beat_launch_probes (const BeatPiece *piece, uint32_t candidate, void *stream)
{
  const BeatTransform &self = piece->transform;

  for (uint32_t p = 0; p < self.n_passes; p++)
    {
      const BeatPass &pass = self.passes[p];
      const auto kernel = p == 0 ? probe_pass<true> : probe_pass<false>;

      kernel<<<divide_up (piece->windows * pass.stride, THREADS), THREADS, 0,
               (cudaStream_t) stream>>> ({ *piece, candidate, p, Divisor (self.slices),
                                           Divisor (pass.stride), Divisor (pass.root_step) });
    }
  return cudaGetLastError ();
}
