/* A thread does one butterfly of one pass. Short transforms go through all their passes in a
 * block's shared memory; long ones take a launch for each pass. */
#include "beat/gpu-kernels.h"

#include <cuda_runtime.h>

typedef double BeatReal;
#include "beat/butterfly.h"

namespace
{

constexpr uint32_t THREADS = 256;
constexpr uint32_t MOST_THREADS = 1024;
constexpr uint32_t WARP = 32;
constexpr uint32_t ALL_LANES = 0xFFFFFFFF;

/* Bins that one thread searches for the peak, while there are threads enough. */
constexpr uint32_t BINS_PER_THREAD = 16;

static_assert (BEAT_PARTS == WARP, "Each lane sums one part of a mean");

/* A warp for each window. */
__global__ void
find_means (const __grid_constant__ BeatBatch batch)
{
  const uint32_t window = (blockIdx.x * THREADS + threadIdx.x) / WARP, lane = threadIdx.x % WARP;

  if (window >= batch.windows)
    return;

  const double *i = batch.i + batch.offsets[window], *q = batch.q + batch.offsets[window];
  double re = 0, im = 0;

#pragma unroll 4
  for (uint32_t k = lane; k < batch.transform.window; k += WARP)
    {
      re += i[k] - i[0];
      im += q[k] - q[0];
    }
  for (uint32_t half = WARP / 2; half > 0; half /= 2)
    {
      re += __shfl_down_sync (ALL_LANES, re, half);
      im += __shfl_down_sync (ALL_LANES, im, half);
    }
  if (lane == 0)
    batch.means[window] = { re / batch.transform.window, im / batch.transform.window };
}

/* A gap after every eighth value keeps the last passes free of bank conflicts. */
struct SharedValues
{
  BeatComplex *values;

  __device__ BeatComplex &
  operator[] (uint32_t at) const
  {
    return values[at + at / 8];
  }
};

BEAT_BODY void
load_samples (uint32_t radix, const BeatBatch &batch, uint32_t window, uint32_t slice, uint32_t at,
              uint32_t stride, BeatComplex *v)
{
  const BeatTransform &self = batch.transform;
  const double *i = batch.i + batch.offsets[window], *q = batch.q + batch.offsets[window];
  const BeatFactor origin = self.detrend ? BeatFactor{ i[0], q[0] } : BeatFactor{};
  const BeatFactor mean = self.detrend ? batch.means[window] : BeatFactor{};

  BEAT_UNROLLED
  for (uint32_t t = 0; t < radix; t++)
    {
      const uint32_t k = at + t * stride;

      v[t] = {};
      if (k < self.window)
        {
          v[t] = { i[k] - origin.re - mean.re, q[k] - origin.im - mean.im };
          beat_multiply (&v[t], self.weights[slice * self.window + k]);
        }
    }
}

/* `values` holds the batch's slices from number `first_slice` on, and `index` counts their
 * butterflies. */
template <typename Values>
BEAT_BODY void
do_butterfly (uint32_t radix, const BeatBatch &batch, uint32_t pass_index, uint32_t first_slice,
              uint32_t index, Values values)
{
  const BeatTransform &self = batch.transform;
  const BeatPass pass = self.passes[pass_index];
  const uint32_t butterflies = pass.stride * pass.root_step;
  const uint32_t held = index / butterflies, b = index % butterflies;
  const uint32_t window = (first_slice + held) / self.slices;
  const uint32_t slice = (first_slice + held) % self.slices;
  const uint32_t offset = b % pass.stride, at = (b - offset) * radix + offset;
  const uint32_t base = held * self.length + at;
  BeatComplex v[BEAT_MAX_RADIX];

  if (pass_index == 0)
    load_samples (radix, batch, window, slice, at, pass.stride, v);
  else
    {
      BEAT_UNROLLED
      for (uint32_t t = 0; t < radix; t++)
        v[t] = values[base + t * pass.stride];
    }

  beat_butterfly (radix, &self, &pass, at, offset, v);

  double *powers = batch.spectra + (size_t) window * self.bins + slice * self.slice_bins;
  const uint32_t places = beat_count_places (&self, slice);

  BEAT_UNROLLED
  for (uint32_t t = 0; t < radix; t++)
    if (pass_index + 1 < self.n_passes)
      values[base + t * pass.stride] = v[t];
    else if (t * butterflies + b < places)
      powers[t * butterflies + b] = v[t].re * v[t].re + v[t].im * v[t].im;
}

/* A block takes as many slices as fill its tile. */
__global__ void
__launch_bounds__ (THREADS, 3) transform_tiles (const __grid_constant__ BeatBatch batch)
{
  __shared__ BeatComplex tile[BEAT_GPU_TILE + BEAT_GPU_TILE / 8];
  const BeatTransform &self = batch.transform;
  const uint32_t most = BEAT_GPU_TILE / self.length, first_slice = blockIdx.x * most;
  const uint32_t slices = min (most, batch.windows * self.slices - first_slice);

  for (uint32_t p = 0; p < self.n_passes; p++)
    {
      const uint32_t butterflies = slices * self.passes[p].stride * self.passes[p].root_step;

      for (uint32_t index = threadIdx.x; index < butterflies; index += THREADS)
        BEAT_WITH_RADIX (self.passes[p].radix, do_butterfly, batch, p, first_slice, index,
                         SharedValues{ tile });
      __syncthreads ();
    }
}

__global__ void
__launch_bounds__ (THREADS)
    run_pass (const __grid_constant__ BeatBatch batch, uint32_t p, uint32_t butterflies)
{
  const uint32_t index = blockIdx.x * THREADS + threadIdx.x;

  if (index < butterflies)
    BEAT_WITH_RADIX (batch.transform.passes[p].radix, do_butterfly, batch, p, 0, index,
                     reinterpret_cast<BeatComplex *> (batch.values));
}

/* A block for each window. Neither a maximum nor a minimum depends on the order of the atomics, and
 * doubles that are not negative compare as their bits do. */
__global__ void
__launch_bounds__ (MOST_THREADS) find_peaks (const __grid_constant__ BeatBatch batch)
{
  __shared__ long long highest_bits;
  __shared__ uint32_t rank;
  const BeatTransform &self = batch.transform;
  const double *powers = batch.spectra + (size_t) blockIdx.x * self.bins;
  double own_highest = 0;

  if (threadIdx.x == 0)
    {
      highest_bits = 0;
      rank = self.bins - 1;
    }
  __syncthreads ();

#pragma unroll 8
  for (uint32_t place = threadIdx.x; place < self.bins; place += blockDim.x)
    own_highest = fmax (own_highest, powers[place]);

  double highest = own_highest;
  for (uint32_t half = WARP / 2; half > 0; half /= 2)
    highest = fmax (highest, __shfl_down_sync (ALL_LANES, highest, half));
  if (threadIdx.x % WARP == 0)
    atomicMax (&highest_bits, __double_as_longlong (highest));
  __syncthreads ();

  const double tie = beat_get_tie (__longlong_as_double (highest_bits));
  if (own_highest >= tie)
    {
      uint32_t own_rank = self.bins;

#pragma unroll 8
      for (uint32_t place = threadIdx.x; place < self.bins; place += blockDim.x)
        if (powers[place] >= tie)
          own_rank = min (own_rank, self.ranks[place]);
      atomicMin (&rank, own_rank);
    }
  __syncthreads ();

  if (threadIdx.x == 0)
    {
      batch.beats[blockIdx.x] = beat_get_frequency (&self, powers, 1, rank);
      batch.powers[blockIdx.x] = powers[self.places[rank]];
    }
}

uint32_t
divide_up (uint32_t a, uint32_t b)
{
  return (a + b - 1) / b;
}

}

int
beat_launch (const BeatBatch *batch, void *opaque_stream)
{
  const cudaStream_t stream = static_cast<cudaStream_t> (opaque_stream);
  const BeatTransform &self = batch->transform;
  const uint32_t slices = batch->windows * self.slices;
  const uint32_t searchers =
      min (divide_up (self.bins, BINS_PER_THREAD * WARP) * WARP, MOST_THREADS);

  if (self.detrend)
    find_means<<<divide_up (batch->windows, THREADS / WARP), THREADS, 0, stream>>> (*batch);

  if (batch->values == nullptr)
    transform_tiles<<<divide_up (slices, BEAT_GPU_TILE / self.length), THREADS, 0, stream>>> (
        *batch);
  else
    for (uint32_t p = 0; p < self.n_passes; p++)
      {
        const uint32_t butterflies = slices * (self.length / self.passes[p].radix);

        run_pass<<<divide_up (butterflies, THREADS), THREADS, 0, stream>>> (*batch, p, butterflies);
      }

  find_peaks<<<batch->windows, searchers, 0, stream>>> (*batch);

  /* The first launch to fail leaves its error here. */
  return cudaGetLastError ();
}
