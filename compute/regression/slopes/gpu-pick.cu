/* The values of a step, and the picks from them. A block takes a pick, and narrows a range of codes
 * around it by histograms until the values in that range are equal, or few enough to compare. */
#include <cuda_runtime.h>

#include "regression/slopes/gpu-kernels.h"

constexpr uint32_t THREADS = 256, MOST_THREADS = 1024, FEW = 128;
constexpr uint32_t BIN_BITS = 11, BINS = 1 << BIN_BITS;

/* Loads in flight for each thread: a block has only one multiprocessor's share of the memory. */
constexpr uint32_t LOADS = 8;

/* The pick is the value of this rank among the `count` whose codes lie from `low` to `high`. */
struct Range
{
  long long low, high;
  uint32_t count, rank;
};

__global__ static void
make_values (const SlopesLaunch launch)
{
  const SlopesTask &task = launch.tasks[blockIdx.y];
  const uint64_t at = (uint64_t) blockIdx.x * THREADS + threadIdx.x;

  if (at >= task.step.n_values)
    return;

  const SlopesColumns columns = get_columns (launch, task);
  SlopesValue &slot = launch.values[task.first_value + at];

  if (task.step.kind == SLOPES_RESIDUALS)
    slot.value = columns.y[at] - task.step.cut.slope * columns.x[at];
  else
    slot.value = slopes_get_slope (slopes_get_point (columns, slot.pair[0]),
                                   slopes_get_point (columns, slot.pair[1]));
}

/* Shares the values among the block's threads, and visits the codes from `low` to `high`. */
template <typename Visit>
__device__ static inline void
visit_codes (const SlopesValue *values, uint64_t n, long long low, long long high, Visit visit)
{
  for (uint64_t first = threadIdx.x; first < n; first += LOADS * blockDim.x)
    {
      double loaded[LOADS];

#pragma unroll
      for (uint32_t k = 0; k < LOADS; k++)
        loaded[k] = first + k * blockDim.x < n ? values[first + k * blockDim.x].value : 0;
#pragma unroll
      for (uint32_t k = 0; k < LOADS; k++)
        {
          const long long code = slopes_encode (loaded[k]);

          if (first + k * blockDim.x < n && code >= low && code <= high)
            visit (code);
        }
    }
}

__device__ static inline void
find_extremes (const SlopesValue *values, uint64_t n, Range &range)
{
  long long low = SLOPES_TOP, high = -SLOPES_TOP;

  visit_codes (values, n, -SLOPES_TOP, SLOPES_TOP, [&] (long long code) {
    low = min (low, code);
    high = max (high, code);
  });
  for (uint32_t reach = 1; reach < WARP; reach *= 2)
    {
      low = min (low, __shfl_xor_sync (ALL_LANES, low, reach));
      high = max (high, __shfl_xor_sync (ALL_LANES, high, reach));
    }
  if (threadIdx.x % WARP == 0)
    {
      atomicMin (&range.low, low);
      atomicMax (&range.high, high);
    }
}

/* For the first warp: narrows the range to the bin that holds its rank. */
__device__ static inline void
choose_bin (const uint32_t *bins, uint32_t shift, const Range old, Range &range)
{
  constexpr uint32_t SHARE = BINS / WARP;
  uint32_t bin = threadIdx.x * SHARE, sum = 0;

  /* Each lane starts elsewhere in its share, to keep to a bank of its own. */
  for (uint32_t k = 0; k < SHARE; k++)
    sum += bins[bin + (k + threadIdx.x) % SHARE];

  uint32_t before = scan_warp (sum) - sum;
  if (old.rank < before || old.rank - before >= sum)
    return;
  while (old.rank - before >= bins[bin])
    before += bins[bin++];

  const uint64_t low = (uint64_t) old.low + ((uint64_t) bin << shift);
  const uint64_t width = min ((uint64_t) old.high - low, ((uint64_t) 1 << shift) - 1);
  range = { (long long) low, (long long) (low + width), bins[bin], old.rank - before };
}

__global__ static void
__launch_bounds__ (MOST_THREADS) pick_values (const SlopesLaunch launch)
{
  __shared__ uint32_t bins[BINS], n_few;
  __shared__ long long few[FEW];
  __shared__ Range range;
  const SlopesPick pick = launch.picks[blockIdx.x];
  const SlopesValue *values = launch.values + pick.first;

  if (threadIdx.x == 0)
    {
      const long long low = pick.count > FEW ? SLOPES_TOP : -SLOPES_TOP;

      range = { low, -low, (uint32_t) pick.count, (uint32_t) pick.rank };
      n_few = 0;
    }
  __syncthreads ();
  if (pick.count > FEW)
    find_extremes (values, pick.count, range);
  __syncthreads ();

  Range now = range;
  for (; now.count > FEW && now.low < now.high; now = range)
    {
      const int bits = 64 - __clzll ((long long) ((uint64_t) now.high - (uint64_t) now.low));
      const uint32_t shift = max (bits - (int) BIN_BITS, 0);

      for (uint32_t bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        bins[bin] = 0;
      __syncthreads ();
      visit_codes (values, pick.count, now.low, now.high, [&] (long long code) {
        atomicAdd (&bins[((uint64_t) code - (uint64_t) now.low) >> shift], 1);
      });
      __syncthreads ();
      if (threadIdx.x < WARP)
        choose_bin (bins, shift, now, range);
      __syncthreads ();
    }

  if (now.low == now.high)
    {
      if (threadIdx.x == 0)
        launch.picked[blockIdx.x] = slopes_decode (now.low);
      return;
    }

  visit_codes (values, pick.count, now.low, now.high,
               [&] (long long code) { few[atomicAdd (&n_few, 1)] = code; });
  __syncthreads ();
  if (threadIdx.x < now.count)
    {
      const long long mine = few[threadIdx.x];
      uint32_t rank = 0;

      for (uint32_t k = 0; k < now.count; k++)
        rank += few[k] < mine || (few[k] == mine && k < threadIdx.x);
      if (rank == now.rank)
        launch.picked[blockIdx.x] = slopes_decode (mine);
    }
}

int
slopes_launch_pick (const SlopesLaunch *launch, void *stream_pointer)
{
  const cudaStream_t stream = static_cast<cudaStream_t> (stream_pointer);
  const dim3 blocks (divide_up (launch->most_values, THREADS), launch->n_tasks);
  const bool few_picks = launch->n_picks <= 256;

  if (launch->n_picks == 0)
    return cudaSuccess;
  make_values<<<blocks, THREADS, 0, stream>>> (*launch);
  pick_values<<<launch->n_picks, few_picks ? MOST_THREADS : FEW, 0, stream>>> (*launch);
  return cudaGetLastError ();
}
