/* The steps in double: each window's mean, whole transforms, and the choice of the peak. */
#include "beat/transform.h"

typedef double BeatReal;
typedef BeatFactor BeatWeight;

#include "beat/gpu-spectra.h"

namespace
{

/* Lanes for each mean. With more, most would be idle while the parts are added up. */
constexpr uint32_t TEAM = 8;
constexpr uint32_t PARTS_PER_LANE = BEAT_PARTS / TEAM;

constexpr int EXPONENT_BIAS = 1023;
constexpr int LEAST_SCALED_EXPONENT = -400;

/* Gives the team's first lane the mean of x − origin, and raises `exponent` to the largest. */
__device__ double
find_mean (const double *x, double origin, uint32_t n, int *exponent)
{
  double parts[PARTS_PER_LANE] = {};

#pragma unroll 4
  for (uint32_t first = threadIdx.x % TEAM; first < n; first += BEAT_PARTS)
    for (uint32_t part = 0; part < PARTS_PER_LANE; part++)
      if (first + part * TEAM < n)
        {
          const double value = x[first + part * TEAM] - origin;

          parts[part] += value;
          *exponent = max (*exponent, (__double2hiint (value) >> 20 & 0x7ff) - EXPONENT_BIAS);
        }
  for (uint32_t half = PARTS_PER_LANE / 2; half > 0; half /= 2)
    for (uint32_t part = 0; part < half; part++)
      parts[part] += parts[part + half];
  for (uint32_t half = TEAM / 2; half > 0; half /= 2)
    {
      parts[0] += __shfl_down_sync (ALL_LANES, parts[0], half);
      *exponent = max (*exponent, __shfl_xor_sync (ALL_LANES, *exponent, half));
    }
  return parts[0] / n;
}

__global__ void
find_centres (const __grid_constant__ BeatPiece piece)
{
  const BeatTransform &self = piece.transform;
  const uint32_t team = (blockIdx.x * blockDim.x + threadIdx.x) / TEAM;
  const uint32_t offset = piece.offsets[min (team, piece.windows - 1)];
  const double *i = piece.i + offset, *q = piece.q + offset;
  const BeatFactor origin = self.detrend ? BeatFactor{ i[0], q[0] } : BeatFactor{};
  int exponent = -EXPONENT_BIAS;
  const BeatFactor mean = { find_mean (i, origin.re, self.window, &exponent),
                            find_mean (q, origin.im, self.window, &exponent) };
  const double scale = __hiloint2double ((EXPONENT_BIAS - exponent) << 20, 0);

  if (team < piece.windows && threadIdx.x % TEAM == 0)
    piece.centres[team] = { origin, self.detrend ? mean : BeatFactor{},
                            exponent >= LEAST_SCALED_EXPONENT ? scale : 0 };
}

/* A block for each window. Doubles that are not negative compare as their bits do. */
__global__ void
__launch_bounds__ (MOST_THREADS) name_peaks (const __grid_constant__ Batch batch)
{
  const BeatTransform &self = batch.piece.transform;
  const double *powers = batch.get_spectrum (blockIdx.x);
  BeatShortlist &list = batch.piece.shortlists[batch.get_window (blockIdx.x)];
  long long own_highest = 0;
  uint32_t rank = self.bins;

#pragma unroll 8
  for (uint32_t place = threadIdx.x; place < self.bins; place += blockDim.x)
    own_highest = max (own_highest, __double_as_longlong (powers[place]));

  const long long highest =
      combine_in_block (own_highest, [] (long long a, long long b) { return max (a, b); });
  const long long tie = __double_as_longlong (beat_get_tie (__longlong_as_double (highest)));

#pragma unroll 8
  for (uint32_t place = threadIdx.x; place < (own_highest >= tie ? self.bins : 0);
       place += blockDim.x)
    if (__double_as_longlong (powers[place]) >= tie)
      rank = min (rank, self.ranks[place]);
  rank = combine_in_block (rank, [] (uint32_t a, uint32_t b) { return min (a, b); });

  if (threadIdx.x < BEAT_PROBES)
    list.powers[0][threadIdx.x] =
        powers[self.places[beat_get_neighbour (&self, rank, threadIdx.x)]];
  if (threadIdx.x == 0)
    {
      list.n = 1;
      list.ranks[0] = rank;
    }
}

__global__ void
choose_peaks (const __grid_constant__ BeatPiece piece)
{
  const uint32_t window = blockIdx.x * THREADS + threadIdx.x;

  if (window >= piece.windows)
    return;

  const BeatShortlist &list = piece.shortlists[window];
  uint32_t best = 0;

  for (uint32_t c = 1; c < list.n; c++)
    best = list.powers[c][1] > list.powers[best][1] ? c : best;

  const double tie = beat_get_tie (list.powers[best][1]);

  for (uint32_t c = 0; c < list.n; c++)
    best = list.powers[c][1] >= tie && list.ranks[c] < list.ranks[best] ? c : best;
  piece.beats[window] = beat_get_frequency (&piece.transform, list.ranks[best], list.powers[best]);
  piece.powers[window] = list.powers[best][1];
}

}

/* Small blocks spread a few long windows over the GPU. */
int
beat_launch_centres (const BeatPiece *piece, void *stream)
{
  find_centres<<<divide_up (piece->windows * TEAM, 2 * WARP), 2 * WARP, 0,
                 (cudaStream_t) stream>>> (*piece);
  return cudaGetLastError ();
}

int
beat_launch_transforms (const BeatPiece *piece, const uint32_t *list, uint32_t n,
                        void *opaque_stream)
{
  const cudaStream_t stream = (cudaStream_t) opaque_stream;

  for (Batch batch (*piece, piece->transform.weights, list); batch.first < n;
       batch.first += batch.windows)
    {
      batch.windows = min (piece->batch, n - batch.first);
      launch_spectra (batch, stream);
      name_peaks<<<batch.windows, count_searchers (piece->transform), 0, stream>>> (batch);
    }

  /* A launch that failed has left its error here. */
  return cudaGetLastError ();
}

int
beat_launch_peaks (const BeatPiece *piece, void *stream)
{
  choose_peaks<<<divide_up (piece->windows, THREADS), THREADS, 0, (cudaStream_t) stream>>> (*piece);
  return cudaGetLastError ();
}
