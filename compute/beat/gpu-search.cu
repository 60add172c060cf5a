/* The search in floats.
 *
 * A bin is a sum of the weighted samples y, and each of them reaches it through one butterfly of
 * each pass. With u = 2⁻²⁴, a butterfly and its twiddle change a term by less than 14u of its size:
 * at most 7 roundings on two paths whose factors add up to √2, and 3.3u for a complex product with
 * a rounded factor. Another 16u covers all the rest: the samples, the weights, the power, ties and
 * the double transform's own error. So no amplitude is off by more than 16u (passes + 1) Σ|y|. By
 * Cauchy's inequality and Parseval's theorem, Σ|y| ≤ √(W/F · ΣP). */
typedef float BeatReal;
typedef struct __attribute__ ((aligned (8)))
{
  float re, im;
} BeatWeight;

#include "beat/gpu-spectra.h"

namespace
{

/* ΣP is itself found in floats. That lowers its root by under 2%, even for the longest window. */
constexpr float ERROR_OF_PASS = 1.05f * 16 * 0x1p-24f;

/* Far more than underflow can take from an amplitude, in either precision. */
constexpr float LEAST_ERROR = 0x1p-40f;

__global__ void
round_tables (const double *tables, uint32_t n, float *rounded)
{
  const uint32_t index = blockIdx.x * THREADS + threadIdx.x;

  if (index < n)
    rounded[index] = (float) tables[index];
}

/* The least power in floats whose true value may tie with the highest. */
__device__ float
get_threshold (const BeatTransform &self, float highest, float total)
{
  const float error = ERROR_OF_PASS * (self.n_passes + 1) * sqrtf (total * self.window / self.bins);
  const float amplitude = fmaxf (sqrtf (highest) - 2 * (error + LEAST_ERROR), 0);

  return amplitude * amplitude;
}

/* A block for each window. The order of a shortlist does not matter. */
__global__ void
__launch_bounds__ (MOST_THREADS) name_candidates (const __grid_constant__ Batch batch)
{
  __shared__ uint32_t n;
  const BeatPiece &piece = batch.piece;
  const BeatTransform &self = piece.transform;
  const uint32_t window = batch.get_window (blockIdx.x);
  const float *powers = batch.get_spectrum (blockIdx.x);
  float highest = 0, total = 0;

  if (threadIdx.x == 0)
    n = 0;
  __syncthreads ();

#pragma unroll 8
  for (uint32_t place = threadIdx.x; place < self.bins; place += blockDim.x)
    {
      highest = fmaxf (highest, powers[place]);
      total += powers[place];
    }

  const float threshold = get_threshold (
      self, combine_in_block (highest, [] (float a, float b) { return fmaxf (a, b); }),
      combine_in_block (total, [] (float a, float b) { return a + b; }));

  /* The whole warp looks through the places of each lane that has a candidate. */
  const uint32_t lane = threadIdx.x % WARP;
  uint32_t slot = 0;

  for (uint32_t lanes = __ballot_sync (ALL_LANES, highest >= threshold); lanes != 0;
       lanes &= lanes - 1)
    for (uint32_t place = threadIdx.x - lane + __ffs (lanes) - 1 + lane * blockDim.x;
         place < self.bins && slot < BEAT_MAX_CANDIDATES; place += WARP * blockDim.x)
      if (powers[place] >= threshold && (slot = atomicAdd (&n, 1)) < BEAT_MAX_CANDIDATES)
        piece.shortlists[window].ranks[slot] = self.ranks[place];
  __syncthreads ();

  if (threadIdx.x > 0)
    return;
  piece.shortlists[window].n = n <= BEAT_MAX_CANDIDATES ? n : 0;
  if (n > BEAT_MAX_CANDIDATES)
    piece.doubts[atomicAdd (&piece.tally->doubts, 1)] = window;
  else if (n > 1 && n - 1 > piece.tally->runners_up)
    atomicMax (&piece.tally->runners_up, n - 1);
}

}

int
beat_launch_rounding (const BeatPiece *piece, void *stream)
{
  const BeatTransform &self = piece->transform;
  const uint32_t n = 2 * (self.slices * self.window + self.length);

  round_tables<<<divide_up (n, THREADS), THREADS, 0, (cudaStream_t) stream>>> (
      (const double *) self.weights, n, piece->rounded);
  return cudaGetLastError ();
}

int
beat_launch_search (const BeatPiece *piece, void *opaque_stream)
{
  const cudaStream_t stream = (cudaStream_t) opaque_stream;
  Batch batch (*piece, (const BeatWeight *) piece->rounded, nullptr);

  cudaMemsetAsync (piece->tally, 0, sizeof *piece->tally, stream);
  for (; batch.first < piece->windows; batch.first += batch.windows)
    {
      batch.windows = min (2 * piece->batch, piece->windows - batch.first);
      launch_spectra (batch, stream);
      name_candidates<<<batch.windows, count_searchers (piece->transform), 0, stream>>> (batch);
    }

  /* A call that failed has left its error here. */
  return cudaGetLastError ();
}
