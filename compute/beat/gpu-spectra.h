/* The spectra of a batch, in floats or in doubles. A thread does one butterfly of one pass. Passes
 * whose butterflies lie within a tile follow each other in a block's shared memory, and each of the
 * others takes a launch. */
#pragma once

#include "beat/gpu-common.h"

namespace
{

constexpr uint32_t MOST_THREADS = 1024;

/* Bins that one thread searches for the peak, while there are threads enough. */
constexpr uint32_t BINS_PER_THREAD = 16;

struct Batch
{
  BeatPiece piece;
  const BeatWeight *weights, *roots, *filter;
  const uint32_t *list; /* Or NULL for the piece's own order. */
  uint32_t first, windows;
  Divisor window, slices, length, strides[BEAT_MAX_PASSES];

  Batch (const BeatPiece &of, const BeatWeight *tables, const uint32_t *in)
      : piece (of), weights (tables), roots (tables + of.transform.slices * of.transform.window),
        filter (roots + of.transform.length), list (in), first (0), windows (0),
        window (of.transform.window), slices (of.transform.slices), length (of.transform.length)
  {
    for (uint32_t p = 0; p < of.transform.n_passes; p++)
      strides[p] = Divisor (of.transform.passes[p].stride);
  }

  __device__ uint32_t
  get_window (uint32_t index) const
  {
    return list != nullptr ? list[first + index] : first + index;
  }

  __device__ BeatReal *
  get_spectrum (uint32_t index) const
  {
    return (BeatReal *) piece.spectra + index * piece.transform.bins;
  }
};

/* Only floats need the scale. */
__global__ void
gather_samples (const __grid_constant__ Batch batch)
{
  const uint32_t index = blockIdx.x * THREADS + threadIdx.x, held = batch.window.divide (index);

  if (held >= batch.windows)
    return;

  const uint32_t window = batch.get_window (held);
  const BeatFactor z = get_sample (batch.piece, window, batch.window.reduce (index));
  const double scale = sizeof (BeatReal) < sizeof (double) ? batch.piece.centres[window].scale : 1;

  ((BeatComplex *) batch.piece.samples)[index] = { BeatReal (z.re * scale),
                                                   BeatReal (z.im * scale) };
}

/* The batch's values from number `first` on. A gap after every eighth keeps the last passes free of
 * bank conflicts. */
struct Tile
{
  BeatComplex *values;
  uint32_t first;

  __device__ BeatComplex &
  operator[] (uint32_t at) const
  {
    return values[at - first + (at - first) / 8];
  }
};

/* `at` counts the values of the whole batch. */
BEAT_BODY void
load_samples (uint32_t radix, const Batch &batch, uint32_t at, uint32_t stride, BeatComplex *v)
{
  const uint32_t window = batch.window.value, held = batch.length.divide (at);
  const BeatComplex *samples =
      (BeatComplex *) batch.piece.samples + batch.slices.divide (held) * window;
  const BeatWeight *weights = batch.weights + batch.slices.reduce (held) * window;

  BEAT_UNROLLED
  for (uint32_t t = 0, k = batch.length.reduce (at); t < radix; t++, k += stride)
    {
      v[t] = {};
      if (k < window)
        {
          v[t] = samples[k];
          beat_multiply (&v[t], weights[k]);
        }
    }
}

BEAT_BODY void
store_powers (uint32_t radix, const Batch &batch, uint32_t index, const BeatComplex *v)
{
  const BeatTransform &self = batch.piece.transform;
  const uint32_t held = batch.length.divide (index * radix), butterflies = self.length / radix;
  const uint32_t slice = batch.slices.reduce (held), places = beat_count_places (&self, slice);
  BeatReal *powers = batch.get_spectrum (batch.slices.divide (held)) + slice * self.slice_bins;

  BEAT_UNROLLED
  for (uint32_t t = 0, place = index - held * butterflies; t < radix; t++, place += butterflies)
    if (place < places)
      powers[place] = v[t].re * v[t].re + v[t].im * v[t].im;
}

/* The passes from `first` to before `end`. */
struct Run
{
  uint32_t first, end;
};

/* Pass p on `count` values. Between the passes of a run they stay in the tile. */
BEAT_BODY void
do_pass (uint32_t radix, const Batch &batch, Run run, uint32_t p, Tile tile, uint32_t count)
{
  const BeatPass pass = batch.piece.transform.passes[p];
  BeatComplex *values = (BeatComplex *) batch.piece.values;

  for (uint32_t index = tile.first / radix + threadIdx.x; index < (tile.first + count) / radix;
       index += THREADS)
    {
      const uint32_t offset = batch.strides[p].reduce (index),
                     at = (index - offset) * radix + offset;
      BeatComplex v[BEAT_MAX_RADIX];

      if (p == 0)
        load_samples (radix, batch, at, pass.stride, v);
      else if (p == run.first)
        for (uint32_t t = 0; t < radix; t++)
          v[t] = values[at + t * pass.stride];
      else
        for (uint32_t t = 0; t < radix; t++)
          v[t] = tile[at + t * pass.stride];

      beat_butterfly (radix, &pass, batch.roots, batch.filter + batch.length.reduce (at), offset,
                      v);

      if (p + 1 == batch.piece.transform.n_passes)
        store_powers (radix, batch, index, v);
      else if (p + 1 == run.end)
        for (uint32_t t = 0; t < radix; t++)
          values[at + t * pass.stride] = v[t];
      else
        for (uint32_t t = 0; t < radix; t++)
          tile[at + t * pass.stride] = v[t];
    }
}

/* A block takes `each` values. A run of one pass needs no tile, and they then only number its
 * butterflies. */
__global__ void
__launch_bounds__ (THREADS, fit_blocks (THREADS, sizeof (BeatReal) < sizeof (double) ? 5 : 3))
    run_passes (const __grid_constant__ Batch batch, Run run, uint32_t each)
{
  __shared__ BeatComplex shared[BEAT_GPU_TILE + BEAT_GPU_TILE / 8];
  const BeatTransform &self = batch.piece.transform;
  const Tile tile = { shared, blockIdx.x * each };
  const uint32_t count = min (each, batch.windows * self.slices * self.length - tile.first);

  for (uint32_t p = run.first; p < run.end; p++)
    {
      BEAT_WITH_RADIX (self.passes[p].radix, do_pass, batch, run, p, tile, count);
      __syncthreads ();
    }
}

/* Butterflies of a pass mix values only within stretches of this length. */
uint32_t
get_extent (const BeatPass &pass)
{
  return pass.radix * pass.stride;
}

void
launch_spectra (const Batch &batch, cudaStream_t stream)
{
  const BeatTransform &self = batch.piece.transform;
  const uint32_t tile = batch.piece.tile, values = batch.windows * self.slices * self.length;

  gather_samples<<<divide_up (batch.windows * self.window, THREADS), THREADS, 0, stream>>> (batch);
  for (Run run = {}; run.end < self.n_passes;)
    {
      const uint32_t extent = get_extent (self.passes[run.end]);
      const uint32_t each =
          extent <= tile ? tile / extent * extent : THREADS * self.passes[run.end].radix;

      run = { run.end, run.end + 1 };
      while (extent <= tile && run.end < self.n_passes
             && get_extent (self.passes[run.end]) <= extent)
        run.end++;
      run_passes<<<divide_up (values, each), THREADS, 0, stream>>> (batch, run, each);
    }
}

/* For a block that searches one spectrum. */
uint32_t
count_searchers (const BeatTransform &transform)
{
  return min (divide_up (transform.bins, BINS_PER_THREAD * WARP) * WARP, MOST_THREADS);
}

/* Gives every thread of the block the combination of all their values. */
template <typename Value, typename Combine>
__device__ Value
combine_in_block (Value value, Combine combine)
{
  __shared__ Value of_warps[MOST_THREADS / WARP];

  for (uint32_t half = WARP / 2; half > 0; half /= 2)
    value = combine (value, __shfl_xor_sync (ALL_LANES, value, half));
  if (blockDim.x == WARP)
    return value;

  if (threadIdx.x % WARP == 0)
    of_warps[threadIdx.x / WARP] = value;
  __syncthreads ();
  value = of_warps[0];
  for (uint32_t warp = 1; warp < blockDim.x / WARP; warp++)
    value = combine (value, of_warps[warp]);
  return value;
}

}
