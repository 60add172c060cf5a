/* Counts are integers and verdicts are minima and maxima, so no order of threads shows in them. The
 * order within a list does vary, and nothing depends on it. */
#include "engine/gpu-kernel.h"
#include "regression/lms/bound.h"
#include "regression/lms/gpu-kernels.h"
#include "regression/lms/leaf.h"

namespace
{

constexpr uint32_t THREADS = 256;

constexpr uint32_t TURNS = LMS_CHUNK_ENTRIES / THREADS;

/* Entries that a thread loads together, so that it waits for memory once. */
constexpr uint32_t TOGETHER = 4;

constexpr uint32_t LEAF_WARPS = 4;

/* A warp for each histogram of a box. */
constexpr uint32_t JUDGE_WARPS = 2 * LMS_N_VALUES;

__device__ void
load (const LmsArrays &arrays, uint32_t index, LmsSketch &sketch)
{
  const float2 both = __ldg (reinterpret_cast<const float2 *> (arrays.sketches) + index);

  sketch = { both.x, both.y };
}

__device__ void
load (const LmsArrays &arrays, uint32_t index, LmsPoint &point)
{
  const double2 both = __ldg (reinterpret_cast<const double2 *> (arrays.points) + index);

  point = { both.x, both.y };
}

/* Calls visit (turn, index, item) for this thread's entries of a chunk. */
template <typename Item, typename Visit>
__device__ void
visit_chunk (const LmsTask &task, LmsChunk chunk, Visit visit)
{
  const LmsList list = task.lists[chunk.edge % 2];
  const LmsArrays arrays = task.arrays;
  const uint32_t first = chunk.first + threadIdx.x;

  for (uint32_t turn = 0; turn < TURNS && first + turn * THREADS < list.size; turn += TOGETHER)
    {
      uint32_t indices[TOGETHER];
      Item items[TOGETHER];

#pragma unroll
      for (uint32_t i = 0; i < TOGETHER; i++)
        indices[i] = lms_get_index (&list, min (first + (turn + i) * THREADS, list.size - 1));
#pragma unroll
      for (uint32_t i = 0; i < TOGETHER; i++)
        load (arrays, indices[i], items[i]);
#pragma unroll
      for (uint32_t i = 0; i < TOGETHER; i++)
        if (first + (turn + i) * THREADS < list.size)
          visit (turn + i, indices[i], items[i]);
    }
}

/* A block for each chunk. */
__global__ void
count_points (const LmsSifting sifting)
{
  __shared__ uint32_t own[LMS_N_VALUES * LMS_MOST_BINS];
  const LmsChunk chunk = sifting.chunks[blockIdx.x];
  const LmsTask &task = sifting.tasks[chunk.edge / 2];
  const LmsRuler ruler = task.rulers[chunk.edge % 2];
  const LmsSpan slopes = task.box.slopes;
  const double pivot = task.box.pivot;
  const uint32_t *weights = task.arrays.weights;
  uint32_t *counts = sifting.counts + sifting.rooms[chunk.edge].counts_at;
  uint32_t at[LMS_N_VALUES];

  /* The card adds the ones of a warp in one go, even where they all meet in an end bin. */
  const auto add = [&] (uint32_t index) {
    for (int value = 0; value < LMS_N_VALUES; value++)
      if (weights == nullptr)
        atomicAdd (&own[at[value]], 1);
      else
        atomicAdd (&own[at[value]], __ldg (weights + index));
  };

  for (uint32_t bin = threadIdx.x; bin < LMS_N_VALUES * ruler.bins; bin += THREADS)
    own[bin] = 0;
  __syncthreads ();

  if (ruler.sketchy)
    visit_chunk<LmsSketch> (task, chunk, [&] (uint32_t, uint32_t index, LmsSketch sketch) {
      lms_find_sketch_bins (&ruler, sketch, at);
      add (index);
    });
  else
    visit_chunk<LmsPoint> (task, chunk, [&] (uint32_t, uint32_t index, LmsPoint point) {
      lms_find_bins (&ruler, slopes, pivot, point, at);
      add (index);
    });
  __syncthreads ();

  for (uint32_t bin = threadIdx.x; bin < LMS_N_VALUES * ruler.bins; bin += THREADS)
    if (own[bin] != 0)
      atomicAdd (&counts[bin], own[bin]);
}

/* By one warp. */
__device__ void
accumulate (uint32_t *counts, uint32_t bins)
{
  const uint32_t lane = threadIdx.x % WARP;
  uint32_t carried = 0;

  for (uint32_t first = 0; first < bins; first += WARP)
    {
      const uint32_t sum = scan_warp (first + lane < bins ? counts[first + lane] : 0);

      if (first + lane < bins)
        counts[first + lane] = carried + sum;
      carried += __shfl_sync (ALL_LANES, sum, WARP - 1);
    }
}

__device__ void
combine (LmsVerdict &verdict, double least, double reached, uint32_t first, uint32_t last)
{
  verdict.least = lms_min (verdict.least, least);
  verdict.reached = lms_min (verdict.reached, reached);
  verdict.box.first = min (verdict.box.first, first);
  verdict.box.last = max (verdict.box.last, last);
}

/* A block for each box. */
__global__ void
judge_boxes (const LmsSifting sifting)
{
  __shared__ LmsVerdict of_warps[JUDGE_WARPS];
  __shared__ uint32_t counts[2][LMS_N_VALUES * LMS_MOST_BINS];
  const LmsTask *task = &sifting.tasks[blockIdx.x];
  const LmsRoom *rooms = sifting.rooms + 2 * (size_t) blockIdx.x;
  const uint32_t warp = threadIdx.x / 32, edge = warp / LMS_N_VALUES;
  const uint32_t bins = task->rulers[edge].bins, first = warp % LMS_N_VALUES * bins;
  const uint32_t *counted = sifting.counts + rooms[edge].counts_at;

#pragma unroll 8
  for (uint32_t bin = first + threadIdx.x % WARP; bin < first + bins; bin += 32)
    counts[edge][bin] = __ldg (counted + bin);
  accumulate (counts[edge] + first, bins);
  __syncthreads ();

  const LmsHistogram edges[] = { lms_get_histogram (task, LMS_LOWER, counts[LMS_LOWER]),
                                 lms_get_histogram (task, LMS_UPPER, counts[LMS_UPPER]) };
  LmsVerdict verdict = lms_begin_verdict (task);

  for (uint32_t bin = threadIdx.x; bin < edges[LMS_LOWER].ruler.bins; bin += blockDim.x)
    lms_judge_bin (task, edges, bin, &verdict);
  for (int distance = 16; distance > 0; distance /= 2)
    combine (verdict, __shfl_xor_sync (ALL_LANES, verdict.least, distance),
             __shfl_xor_sync (ALL_LANES, verdict.reached, distance),
             __shfl_xor_sync (ALL_LANES, verdict.box.first, distance),
             __shfl_xor_sync (ALL_LANES, verdict.box.last, distance));
  if (threadIdx.x % WARP == 0)
    of_warps[warp] = verdict;
  __syncthreads ();

  if (threadIdx.x == 0)
    {
      for (const LmsVerdict &other : of_warps)
        combine (verdict, other.least, other.reached, other.box.first, other.box.last);
      lms_end_verdict (task, edges, &verdict);
      for (int side = LMS_LOWER; side <= LMS_UPPER; side++)
        verdict.lists[side] = { rooms[side].indices, 0, edges[side].below, UINT32_MAX, 0 };
      sifting.verdicts[blockIdx.x] = verdict;
    }
}

/* A thread remembers its verdicts as bits, so that a warp claims its place in the new list once. */
__device__ void
filter_chunk (const LmsSifting &sifting, LmsChunk chunk)
{
  static_assert (TURNS <= 32 && TURNS % TOGETHER == 0, "a thread's verdicts must fit one word");
  __shared__ LmsSieve shared_sieve;
  const LmsTask &task = sifting.tasks[chunk.edge / 2];
  LmsVerdict *verdict = &sifting.verdicts[chunk.edge / 2];
  const uint32_t edge = chunk.edge % 2, lane = threadIdx.x % WARP;

  if (!lms_has_windows (verdict))
    return;
  if (threadIdx.x == 0)
    shared_sieve = lms_get_sieve (&task, verdict, edge);
  __syncthreads ();

  const LmsSieve sieve = shared_sieve;
  const LmsRuler ruler = task.rulers[edge];
  const uint32_t *weights = task.arrays.weights;
  uint32_t kept = 0, below = 0, leftmost = UINT32_MAX, rightmost = 0;
  const auto note = [&] (uint32_t turn, uint32_t index, int side) {
    if (side < 0)
      below += lms_get_weight (weights, index);
    if (side != 0)
      return;
    kept |= 1U << turn;
    leftmost = min (leftmost, index);
    rightmost = max (rightmost, index);
  };

  if (ruler.sketchy)
    visit_chunk<LmsSketch> (task, chunk, [&] (uint32_t turn, uint32_t index, LmsSketch sketch) {
      note (turn, index, lms_sift_sketch (&sieve, &ruler, sketch));
    });
  else
    visit_chunk<LmsPoint> (task, chunk, [&] (uint32_t turn, uint32_t index, LmsPoint point) {
      note (turn, index, lms_sift_point (&sieve, point));
    });

  LmsList *out = &verdict->lists[edge];
  uint32_t size = __popc (kept), at = 0;
  for (int distance = 16; distance > 0; distance /= 2)
    {
      size += __shfl_xor_sync (ALL_LANES, size, distance);
      below += __shfl_xor_sync (ALL_LANES, below, distance);
      leftmost = min (leftmost, __shfl_xor_sync (ALL_LANES, leftmost, distance));
      rightmost = max (rightmost, __shfl_xor_sync (ALL_LANES, rightmost, distance));
    }
  if (lane == 0 && (size | below) != 0)
    {
      at = atomicAdd (&out->size, size);
      atomicAdd (&out->below, below);
      atomicMin (&out->leftmost, leftmost);
      atomicMax (&out->rightmost, rightmost);
    }
  at = __shfl_sync (ALL_LANES, at, 0);

  const LmsList list = task.lists[edge];
  uint32_t *indices = out->indices;
  for (uint32_t position = chunk.first + threadIdx.x; __any_sync (ALL_LANES, kept != 0);
       position += THREADS, kept >>= 1)
    {
      const uint32_t keepers = __ballot_sync (ALL_LANES, kept & 1);

      if (kept & 1)
        indices[at + __popc (keepers & ((1U << lane) - 1))] = lms_get_index (&list, position);
      at += __popc (keepers);
    }
}

/* A block for each chunk, and then for each move. */
__global__ void
write_lists (const LmsSifting sifting)
{
  if (blockIdx.x < sifting.n_chunks)
    return filter_chunk (sifting, sifting.chunks[blockIdx.x]);

  const LmsMove move = sifting.moves[blockIdx.x - sifting.n_chunks];
#pragma unroll 4
  for (uint32_t i = threadIdx.x; i < move.size; i += THREADS)
    move.to[i] = __ldg (move.from + i);
}

/* This lane's share of a pass, and whether it met a line that is in the running. Pair p of an
 * edge's n points joins point p % n to one that is p / n + 1 further around a circle. */
__device__ bool
try_pairs (const LmsTask *task, const LmsLeaf *leaf, int pass, LmsTie *tie)
{
  bool any = false;

  for (int edge = LMS_LOWER; edge <= LMS_UPPER; edge++)
    {
      const uint32_t first = leaf->starts[edge], n = leaf->starts[edge + 1] - first;

      for (uint32_t p = threadIdx.x; p < n * (n - 1) / 2; p += 32)
        {
          const LmsLine line = lms_try_pair (task, leaf, edge, first + p % n,
                                             first + (p + p / n + 1) % n, tie->widest);

          any |= line.width <= tie->widest;
          lms_offer (tie, pass, line);
        }
    }
  return any;
}

/* A warp for each leaf. */
__global__ void
solve_leaves (const LmsTask *tasks, uint32_t n, LmsLine *lines)
{
  __shared__ LmsLeaf leaves[LEAF_WARPS];
  const uint32_t t = blockIdx.x * LEAF_WARPS + threadIdx.y;

  if (t >= n)
    return;

  LmsTie tie = lms_begin_tie (tasks[t].limit, tasks[t].slack);
  lms_load_leaf (&tasks[t], &leaves[threadIdx.y], threadIdx.x, 32);
  __syncwarp ();

  for (int pass = 0; pass < LMS_TIE_PASSES; pass++)
    {
      if (!__any_sync (ALL_LANES, try_pairs (&tasks[t], &leaves[threadIdx.y], pass, &tie)))
        break;
      for (int distance = 16; distance > 0; distance /= 2)
        {
          tie.widest = lms_min (tie.widest, __shfl_xor_sync (ALL_LANES, tie.widest, distance));
          tie.steepest =
              lms_min (tie.steepest, __shfl_xor_sync (ALL_LANES, tie.steepest, distance));
          lms_offer (&tie, pass,
                     { __shfl_xor_sync (ALL_LANES, tie.best.slope, distance),
                       __shfl_xor_sync (ALL_LANES, tie.best.intercept, distance),
                       __shfl_xor_sync (ALL_LANES, tie.best.width, distance) });
        }
    }
  if (threadIdx.x == 0)
    lines[t] = tie.best;
}

}

int
lms_launch_sift (const LmsSifting *sifting, void *opaque_stream)
{
  const cudaStream_t stream = static_cast<cudaStream_t> (opaque_stream);
  const cudaError_t status =
      cudaMemsetAsync (sifting->counts, 0, sifting->n_counts * sizeof (uint32_t), stream);

  if (status != cudaSuccess)
    return status;
  count_points<<<sifting->n_chunks, THREADS, 0, stream>>> (*sifting);
  judge_boxes<<<sifting->n_tasks, JUDGE_WARPS * 32, 0, stream>>> (*sifting);
  write_lists<<<sifting->n_chunks + sifting->n_moves, THREADS, 0, stream>>> (*sifting);
  return cudaGetLastError ();
}

int
lms_launch_solve (const LmsTask *tasks, uint32_t n, LmsLine *lines, void *opaque_stream)
{
  solve_leaves<<<divide_up (n, LEAF_WARPS), dim3 (WARP, LEAF_WARPS), 0,
                 static_cast<cudaStream_t> (opaque_stream)>>> (tasks, n, lines);
  return cudaGetLastError ();
}
