/* Three kernels: a sample of the lines gives a first bound, a scan of them all finds the least
 * radius, and the lines that came near it are then put in the order of ties. Each result is a
 * minimum, so the order of the atomics cannot change it. */
#include <cuda_runtime.h>

#include "engine/gpu-kernel.h"
#include "regression/pairs/filter.h"
#include "regression/pairs/gpu-kernels.h"

namespace
{

constexpr uint32_t WARPS = 4; /* In a block. */

/* With one line in 512 sampled, about 512 lines of a span beat the sample's best. */
constexpr uint32_t TILES_PER_SAMPLE = 16;

/* Radii are not negative, so their bits are in their order. */
using Bits = unsigned long long;

struct Tile
{
  PairsSpan *shared; /* Where the results go. */
  PairsSpan span;
  uint32_t number; /* Of this lane's line. */
  PairsLine line;
  bool has_line;
};

__device__ uint32_t
get_warp ()
{
  return blockIdx.x * WARPS + threadIdx.y;
}

__device__ Tile
get_tile (const PairsParcel &parcel, uint32_t index)
{
  uint32_t low = 0, high = parcel.n_spans;
  Tile tile;

  while (high - low > 1)
    {
      const uint32_t middle = (low + high) / 2;

      if (parcel.first_tiles[middle] <= index)
        low = middle;
      else
        high = middle;
    }
  tile.shared = &parcel.spans[low];
  tile.span = *tile.shared;

  const uint32_t offset = (index - parcel.first_tiles[low]) * PAIRS_TILE + threadIdx.x;
  tile.number = tile.span.first + min (offset, tile.span.count - 1);
  tile.line = pairs_get_line (&tile.span, tile.number);
  tile.has_line = offset < tile.span.count && pairs_is_line (tile.line);
  return tile;
}

/* The latest, and the same in every lane. */
__device__ double
get_least (const Tile &tile)
{
  return __shfl_sync (ALL_LANES, *(const volatile double *) &tile.shared->least, 0);
}

__device__ double
get_distance (const PairsSpan &span, PairsLine line, uint32_t k)
{
  return pairs_distance (line, __ldg (span.x + k), __ldg (span.y + k));
}

__device__ PairsLine
get_line_of (const Tile &tile, int lane)
{
  return { __shfl_sync (ALL_LANES, tile.line.slope, lane),
           __shfl_sync (ALL_LANES, tile.line.intercept, lane) };
}

/* A bit for each lane that is `asked` and whose line may have h points within `radius`. */
__device__ uint32_t
filter_lines (const Tile &tile, bool asked, double radius)
{
  const PairsSpan &span = tile.span;
  const PairsFilter filter = pairs_make_filter (&span.sketch, tile.line, radius);
  const uint32_t quads = pairs_pad (span.n) / 4;
  const float4 *xs = reinterpret_cast<const float4 *> (span.sketch.values), *ys = xs + quads;
  int spare = asked ? (int) (span.n - span.h) : -1; /* The points that it may still miss. */

  for (uint32_t k = 0; k < quads && __any_sync (ALL_LANES, spare >= 0); k += PAIRS_STRETCH / 4)
#pragma unroll
    for (uint32_t i = 0; i < PAIRS_STRETCH / 4; i++)
      {
        const float4 x = __ldg (xs + k + i), y = __ldg (ys + k + i);

        spare -= pairs_surely_misses (filter, x.x, y.x) + pairs_surely_misses (filter, x.y, y.y);
        spare -= pairs_surely_misses (filter, x.z, y.z) + pairs_surely_misses (filter, x.w, y.w);
      }
  return __ballot_sync (ALL_LANES, spare >= 0);
}

/* Whether one line has h points within `radius`, by the whole warp. */
__device__ bool
covers (const PairsSpan &span, PairsLine line, double radius)
{
  uint32_t misses = 0;

  for (uint32_t k = threadIdx.x; k < span.n; k += PAIRS_TILE)
    misses += get_distance (span, line, k) > radius;
  return add_lanes (misses) <= span.n - span.h;
}

/* The warp looks at one line, and narrows the range of its radius to the side of `pivot` where it
 * lies. The end that moves lands on a distance. */
__device__ void
narrow (const PairsSpan &span, PairsLine line, Bits pivot, Bits &low, Bits &high)
{
  Bits below = 0, above = ~0ULL;
  uint32_t within = 0;

  for (uint32_t k = threadIdx.x; k < span.n; k += PAIRS_TILE)
    {
      const Bits distance = __double_as_longlong (get_distance (span, line, k));

      within += distance <= pivot;
      if (distance <= pivot)
        below = max (below, distance);
      else
        above = min (above, distance);
    }
  for (int step = PAIRS_TILE / 2; step > 0; step /= 2)
    {
      within += __shfl_xor_sync (ALL_LANES, within, step);
      below = max (below, __shfl_xor_sync (ALL_LANES, below, step));
      above = min (above, __shfl_xor_sync (ALL_LANES, above, step));
    }
  if (within >= span.h)
    high = below;
  else
    low = above;
}

/* Lowers the span's least radius to that of one lane's line. A line that only ties takes one pass.
 */
__device__ void
offer (const Tile &tile, int lane)
{
  const PairsLine line = get_line_of (tile, lane);
  const Bits least = __double_as_longlong (get_least (tile));
  const Bits noise = __double_as_longlong (tile.span.noise);
  Bits low = noise, high = least;

  if (low < high)
    narrow (tile.span, line, high - 1, low, high);
  while (low < high)
    narrow (tile.span, line, low + (high - low) / 2, low, high);
  if (threadIdx.x == 0 && high < least)
    atomicMin (reinterpret_cast<Bits *> (&tile.shared->least), max (high, noise));
}

/* A warp for each TILES_PER_SAMPLE tiles. */
__global__ void
sample (PairsParcel parcel)
{
  if (get_warp () * TILES_PER_SAMPLE >= parcel.n_tiles)
    return;

  const Tile tile = get_tile (parcel, get_warp () * TILES_PER_SAMPLE);
  const uint32_t lines = __ballot_sync (ALL_LANES, tile.has_line);

  if (lines != 0)
    offer (tile, __ffs (lines) - 1);
}

__global__ void
scan (PairsParcel parcel)
{
  if (get_warp () >= parcel.n_tiles)
    return;

  const Tile tile = get_tile (parcel, get_warp ());
  uint32_t contenders = filter_lines (tile, tile.has_line, pairs_tie_limit (get_least (tile)));

  if (threadIdx.x == 0)
    parcel.contenders[get_warp ()] = contenders;
  for (; contenders != 0; contenders &= contenders - 1)
    offer (tile, __ffs (contenders) - 1);
}

__global__ void
choose (PairsParcel parcel)
{
  if (get_warp () >= parcel.n_tiles || parcel.contenders[get_warp ()] == 0)
    return;

  const Tile tile = get_tile (parcel, get_warp ());
  const double limit = pairs_tie_limit (tile.span.least);
  const uint32_t leader = __shfl_sync (ALL_LANES, tile.span.chosen, 0);
  PairsLine best = leader != PAIRS_NO_LINE ? pairs_get_line (&tile.span, leader)
                                           : PairsLine{ INFINITY, INFINITY };
  const bool asked =
      (parcel.contenders[get_warp ()] >> threadIdx.x & 1) && pairs_precedes (tile.line, best);
  uint32_t first = PAIRS_TILE;

  for (uint32_t lanes = filter_lines (tile, asked, limit); lanes != 0; lanes &= lanes - 1)
    {
      const PairsLine line = get_line_of (tile, __ffs (lanes) - 1);

      if (pairs_precedes (line, best) && covers (tile.span, line, limit))
        {
          best = line;
          first = __ffs (lanes) - 1;
        }
    }
  if (threadIdx.x != first)
    return;

  uint32_t rival = PAIRS_NO_LINE, expected;
  do
    {
      expected = rival;
      rival = atomicCAS (&tile.shared->chosen, expected, tile.number);
    }
  while (rival != expected && pairs_precedes (tile.line, pairs_get_line (&tile.span, rival)));
}

}

int
pairs_launch (const PairsParcel *parcel, void *opaque_stream)
{
  const cudaStream_t stream = static_cast<cudaStream_t> (opaque_stream);
  const uint32_t blocks = divide_up (parcel->n_tiles, WARPS);
  const dim3 threads (PAIRS_TILE, WARPS);

  sample<<<blocks / TILES_PER_SAMPLE + 1, threads, 0, stream>>> (*parcel);
  scan<<<blocks, threads, 0, stream>>> (*parcel);
  choose<<<blocks, threads, 0, stream>>> (*parcel);
  return cudaGetLastError ();
}
