/* The merge sort of a step. Each item has a thread, which searches the other run for the items that
 * it passes; their number is how far it moves. The first merges stay in shared memory. */
#include <cuda_runtime.h>

#include "regression/slopes/gpu-kernels.h"

constexpr uint32_t TILE = 512, THREADS = 256;

/* A thread with more than this to draw has its warp's help. */
constexpr uint32_t MOST_DRAWN_ALONE = 8;

typedef unsigned long long Count;

__device__ static inline bool
sorts (const SlopesTask &task)
{
  return task.step.kind != SLOPES_DONE && task.step.kind != SLOPES_RESIDUALS;
}

__device__ static inline Count
add_atomically (uint64_t *sum, Count value)
{
  return atomicAdd (reinterpret_cast<Count *> (sum), value);
}

/* Where the items are once sorted in runs of this length. */
__device__ static inline SlopesItem *
get_items (const SlopesLaunch &launch, const SlopesTask &task, uint32_t run)
{
  const uint32_t merges = run <= TILE ? 0 : 32 - __clz ((run - 1) / TILE);

  return (merges % 2 == 0 ? launch.items[0] : launch.items[1]) + task.first_point;
}

/* How many of the `most` items on the other side of `middle` this one passes. Near the base that is
 * mostly none, which the first test finds. */
__device__ static inline uint32_t
count_passed (const SlopesCut *cut, const SlopesColumns &columns, const SlopesItem &item,
              bool on_right, const SlopesItem *middle, uint32_t most)
{
  uint32_t low = 0, high = most;

  for (uint32_t k = 0; low < high; k = (low + high) / 2)
    {
      const SlopesItem other = on_right ? *(middle - 1 - k) : middle[k];
      const SlopesItem later = on_right ? item : other, earlier = on_right ? other : item;

      if (slopes_overtakes (cut, &columns, &later, &earlier))
        low = k + 1;
      else
        high = k;
    }
  return low;
}

/* For a whole warp. In a draw of pairs, the slopes are numbered in the order that warps arrive. */
__device__ static inline void
draw (const SlopesLaunch &launch, const SlopesTask &task, SlopesPassing passing, bool on_right)
{
  const bool of_pairs = task.step.kind == SLOPES_DRAW_PAIRS;
  const SlopesStream *streams = launch.streams + task.first_stream;
  SlopesValue *values = launch.values + task.first_value;
  const uint32_t lane = threadIdx.x % WARP;
  uint32_t stream = 0;

  if (of_pairs ? !on_right : (passing.point & SLOPES_CHOSEN) == 0)
    passing.count = 0;
  if (!__any_sync (ALL_LANES, passing.count > 0))
    return;

  if (of_pairs)
    {
      const Count through = scan_warp<Count> (passing.count);
      const Count before =
          lane == WARP - 1 ? add_atomically (&launch.tallies[blockIdx.y].passes, through) : 0;

      passing.seen = __shfl_sync (ALL_LANES, before, WARP - 1) + through - passing.count;
    }
  else if (passing.count > 0)
    stream = slopes_find_stream (streams, task.step.n_streams, passing.point);

  const bool many = (Count) passing.count >> streams[stream].shift > MOST_DRAWN_ALONE;
  if (passing.count > 0 && !many)
    slopes_draw (&streams[stream], task.step.seed, passing, 0, 1, values);

  for (uint32_t waiting = __ballot_sync (ALL_LANES, many); waiting != 0; waiting &= waiting - 1)
    {
      const int owner = __ffs (waiting) - 1;
      const SlopesPassing theirs = {
        (const SlopesItem *) __shfl_sync (ALL_LANES, (Count) passing.partners, owner),
        __shfl_sync (ALL_LANES, (Count) passing.seen, owner),
        __shfl_sync (ALL_LANES, passing.point, owner),
        __shfl_sync (ALL_LANES, passing.count, owner),
      };

      slopes_draw (&streams[__shfl_sync (ALL_LANES, stream, owner)], task.step.seed, theirs, lane,
                   WARP, values);
    }
}

/* Gives the new place of the item at `at` when runs of this length merge. For a whole warp, in
 * which the threads from `n` on have no item. */
__device__ static inline uint32_t
merge_item (const SlopesLaunch &launch, const SlopesTask &task, const SlopesItem *items, uint32_t n,
            uint32_t run, uint32_t at, SlopesItem &item)
{
  const uint32_t middle = (at | run) & ~(run - 1);
  const bool on_right = at >= middle;
  const uint32_t most = at >= n || middle >= n ? 0 : on_right ? run : min (run, n - middle);
  const uint32_t count = count_passed (&task.step.cut, get_columns (launch, task), item, on_right,
                                       items + middle, most);

  if (task.step.kind == SLOPES_DRAW_PAIRS || task.step.kind == SLOPES_DRAW_POINTS)
    draw (launch, task, { items + middle - (on_right ? count : 0), item.passed, item.point, count },
          on_right);
  item.passed += count;
  return on_right ? at - count : at + count;
}

__device__ static inline SlopesItem
load_item (const SlopesLaunch &launch, const SlopesTask &task, uint32_t at)
{
  const SlopesStep &step = task.step;
  const uint64_t slot = task.first_point + at;
  uint32_t point = at;

  if (step.rebase)
    point = launch.base[slot] = launch.order[slot];
  else if (step.kind != SLOPES_SORT)
    point = launch.base[slot];

  if (step.kind == SLOPES_DRAW_POINTS)
    {
      const SlopesStream *streams = launch.streams + task.first_stream;
      const uint32_t stream = slopes_find_stream (streams, step.n_streams, point);

      if (stream < step.n_streams && streams[stream].point == point)
        point |= SLOPES_CHOSEN;
    }
  return { slopes_get_key (&step.cut, slopes_get_point (get_columns (launch, task), point)), point,
           0 };
}

__global__ static void
__launch_bounds__ (TILE, 2) sort_tiles (const SlopesLaunch launch)
{
  __shared__ SlopesItem tiles[2][TILE];
  const SlopesTask &task = launch.tasks[blockIdx.y];
  const uint32_t first = blockIdx.x * TILE, at = threadIdx.x;

  if (!sorts (task) || first >= task.n)
    return;

  const uint32_t n = min (TILE, task.n - first);
  SlopesItem item = at < n ? load_item (launch, task, first + at) : SlopesItem{};
  uint32_t side = 0;

  tiles[0][at] = item;
  __syncthreads ();
  for (uint32_t run = 1; run < n; run *= 2, side ^= 1)
    {
      const uint32_t place = merge_item (launch, task, tiles[side], n, run, at, item);

      tiles[side ^ 1][place] = item;
      __syncthreads ();
      item = tiles[side ^ 1][at];
    }
  if (at < n)
    get_items (launch, task, TILE)[first + at] = item;
}

__global__ static void
__launch_bounds__ (THREADS, 4) merge_runs (const SlopesLaunch launch, uint32_t run)
{
  const SlopesTask &task = launch.tasks[blockIdx.y];
  const uint32_t at = blockIdx.x * THREADS + threadIdx.x;

  if (!sorts (task) || run >= task.n || blockIdx.x * THREADS >= task.n)
    return;

  const SlopesItem *items = get_items (launch, task, run);
  SlopesItem item = at < task.n ? items[at] : SlopesItem{};
  const uint32_t place = merge_item (launch, task, items, task.n, run, at, item);

  if (at < task.n)
    get_items (launch, task, 2 * run)[place] = item;
}

/* The first item of a run of equal keys tallies it. */
__device__ static inline void
tally_run (const SlopesItem *items, uint32_t n, uint32_t at, SlopesTally *tally)
{
  const SlopesCode key = items[at].key;
  uint32_t low = at + 2, high = n;

  if ((at > 0 && items[at - 1].key == key) || at + 1 == n || items[at + 1].key != key)
    return;
  while (low < high)
    {
      const uint32_t middle = (low + high) / 2;

      if (items[middle].key == key)
        low = middle + 1;
      else
        high = middle;
    }

  const Count length = low - at;
  const unsigned __int128 weight = slopes_weigh_run (length);
  const Count before = add_atomically (&tally->ties[0], (Count) weight);
  const Count carried = (Count) ((weight + before) >> 64);

  if (carried > 0)
    add_atomically (&tally->ties[1], carried);
  add_atomically (&tally->tied, length * (length - 1) / 2);
}

__global__ static void
store_order (const SlopesLaunch launch)
{
  const SlopesTask &task = launch.tasks[blockIdx.y];
  const uint32_t at = blockIdx.x * THREADS + threadIdx.x;

  if (task.step.kind != SLOPES_SORT && task.step.kind != SLOPES_COUNT)
    return;

  const SlopesItem *items = get_items (launch, task, task.n);
  const SlopesItem item = at < task.n ? items[at] : SlopesItem{};
  const Count passes = scan_warp<Count> (item.passed);

  if (threadIdx.x % WARP == WARP - 1 && passes > 0)
    add_atomically (&launch.tallies[blockIdx.y].passes, passes);
  if (at >= task.n)
    return;

  launch.order[task.first_point + at] = item.point;
  if (launch.passed != nullptr)
    launch.passed[task.first_point + item.point] = item.passed;
  if (task.step.kind == SLOPES_SORT)
    tally_run (items, task.n, at, &launch.tallies[blockIdx.y]);
}

int
slopes_launch_sort (const SlopesLaunch *launch, void *stream_pointer)
{
  const cudaStream_t stream = static_cast<cudaStream_t> (stream_pointer);
  const uint32_t n = launch->most_sorted;
  const dim3 tiles (divide_up (n, TILE), launch->n_tasks);
  const dim3 blocks (divide_up (n, THREADS), launch->n_tasks);
  const cudaError_t status =
      cudaMemsetAsync (launch->tallies, 0, launch->n_tasks * sizeof (SlopesTally), stream);

  if (status != cudaSuccess || n == 0)
    return status;
  sort_tiles<<<tiles, TILE, 0, stream>>> (*launch);
  for (uint32_t run = TILE; run < n; run *= 2)
    merge_runs<<<blocks, THREADS, 0, stream>>> (*launch, run);
  store_order<<<blocks, THREADS, 0, stream>>> (*launch);
  return cudaGetLastError ();
}
