/* Counts are integers and verdicts are minima and maxima, so no order of threads shows in them. The
 * order within a list does vary, and nothing depends on it. */
#include "regression/lms/bound.h"
#include "regression/lms/gpu.h"
#include "regression/lms/leaf.h"

namespace
{

constexpr uint32_t ALL = 0xFFFFFFFF;
constexpr uint32_t THREADS = 256;

/* A warp for each histogram of a box. */
constexpr uint32_t JUDGE_WARPS = 2 * LMS_N_VALUES;

/* A block for each chunk. */
__global__ void
count_points (const LmsTask *tasks, const LmsChunk *chunks, const size_t *counts_at,
              uint32_t *all_counts)
{
  __shared__ uint32_t own[LMS_N_VALUES * LMS_MOST_BINS];
  const LmsChunk chunk = chunks[blockIdx.x];
  const LmsTask *task = &tasks[chunk.edge / 2];
  const LmsList list = task->lists[chunk.edge % 2];
  const LmsSpan slopes = task->box.slopes;
  const LmsPoint *points = task->points;
  const uint32_t *weights = task->weights;
  uint32_t *counts = all_counts + counts_at[chunk.edge];
  const LmsHistogram histogram = lms_get_histogram (task, chunk.edge % 2, counts);
  const uint32_t end = min (chunk.first + LMS_CHUNK_ENTRIES, list.size);

  for (uint32_t bin = threadIdx.x; bin < LMS_N_VALUES * histogram.bins; bin += THREADS)
    own[bin] = 0;
  __syncthreads ();

  for (uint32_t position = chunk.first + threadIdx.x; position < end; position += THREADS)
    {
      const uint32_t index = lms_get_index (&list, position), weight = weights[index];
      uint32_t at[LMS_N_VALUES];

      lms_find_bins (&histogram, slopes, points[index], at);
      for (int value = 0; value < LMS_N_VALUES; value++)
        atomicAdd (&own[at[value]], weight);
    }
  __syncthreads ();

  for (uint32_t bin = threadIdx.x; bin < LMS_N_VALUES * histogram.bins; bin += THREADS)
    if (own[bin] != 0)
      atomicAdd (&counts[bin], own[bin]);
}

/* By one warp. */
__device__ void
accumulate (uint32_t *counts, uint32_t bins)
{
  const uint32_t lane = threadIdx.x % 32;
  uint32_t carried = 0;

  for (uint32_t first = 0; first < bins; first += 32)
    {
      uint32_t sum = first + lane < bins ? counts[first + lane] : 0;

      for (uint32_t distance = 1; distance < 32; distance *= 2)
        {
          const uint32_t earlier = __shfl_up_sync (ALL, sum, distance);

          sum += lane >= distance ? earlier : 0;
        }
      if (first + lane < bins)
        counts[first + lane] = carried + sum;
      carried += __shfl_sync (ALL, sum, 31);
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
judge_boxes (const LmsTask *tasks, const size_t *counts_at, uint32_t *counts, LmsVerdict *verdicts)
{
  __shared__ LmsVerdict of_warps[JUDGE_WARPS];
  const LmsTask *task = &tasks[blockIdx.x];
  const size_t *at = counts_at + 2 * (size_t) blockIdx.x;
  const uint32_t warp = threadIdx.x / 32, edge = warp / LMS_N_VALUES;
  const uint32_t bins = lms_count_bins (&task->lists[edge]);

  accumulate (counts + at[edge] + warp % LMS_N_VALUES * bins, bins);
  __syncthreads ();

  const LmsHistogram edges[] = { lms_get_histogram (task, LMS_LOWER, counts + at[LMS_LOWER]),
                                 lms_get_histogram (task, LMS_UPPER, counts + at[LMS_UPPER]) };
  LmsVerdict verdict = lms_begin_verdict (task);

  for (uint32_t bin = threadIdx.x; bin < edges[LMS_LOWER].bins; bin += blockDim.x)
    lms_judge_bin (task, edges, bin, &verdict);
  for (int distance = 16; distance > 0; distance /= 2)
    combine (verdict, __shfl_xor_sync (ALL, verdict.least, distance),
             __shfl_xor_sync (ALL, verdict.reached, distance),
             __shfl_xor_sync (ALL, verdict.box.first, distance),
             __shfl_xor_sync (ALL, verdict.box.last, distance));
  if (threadIdx.x % 32 == 0)
    of_warps[warp] = verdict;
  __syncthreads ();

  if (threadIdx.x == 0)
    {
      for (const LmsVerdict &other : of_warps)
        combine (verdict, other.least, other.reached, other.box.first, other.box.last);
      lms_end_verdict (task, edges, &verdict);
      verdicts[blockIdx.x] = verdict;
    }
}

/* A block for each chunk. A thread remembers its verdicts as bits, so that a warp claims its place
 * in the new list once. */
__global__ void
filter_points (const LmsTask *tasks, const LmsChunk *chunks, LmsList *lists)
{
  static_assert (LMS_CHUNK_ENTRIES / THREADS <= 64, "a thread's verdicts must fit one word");
  const LmsChunk chunk = chunks[blockIdx.x];
  const LmsTask *task = &tasks[chunk.edge / 2];
  const LmsList list = task->lists[chunk.edge % 2];
  const LmsSpan slopes = task->box.slopes, span = task->box.edges[chunk.edge % 2];
  const uint32_t first = chunk.first + threadIdx.x, lane = threadIdx.x % 32;
  const uint32_t end = min (chunk.first + LMS_CHUNK_ENTRIES, list.size);
  LmsList *out = &lists[chunk.edge];
  uint64_t kept = 0;
  uint32_t below = 0;

  for (uint32_t position = first, turn = 0; position < end; position += THREADS, turn++)
    {
      const uint32_t index = lms_get_index (&list, position);
      const int side = lms_compare_with_edge (task->points[index], slopes, span, task->slack);

      kept |= (uint64_t) (side == 0) << turn;
      below += side < 0 ? task->weights[index] : 0;
    }

  uint32_t size = __popcll (kept), at = 0;
  for (int distance = 16; distance > 0; distance /= 2)
    {
      size += __shfl_xor_sync (ALL, size, distance);
      below += __shfl_xor_sync (ALL, below, distance);
    }
  if (lane == 0 && (size | below) != 0)
    {
      at = atomicAdd (&out->size, size);
      atomicAdd (&out->below, below);
    }
  at = __shfl_sync (ALL, at, 0);

  uint32_t *indices = out->indices;
  for (uint32_t position = first; __any_sync (ALL, kept != 0); position += THREADS, kept >>= 1)
    {
      const uint32_t keepers = __ballot_sync (ALL, kept & 1);

      if (kept & 1)
        indices[at + __popc (keepers & ((1U << lane) - 1))] = lms_get_index (&list, position);
      at += __popc (keepers);
    }
}

__global__ void
move_lists (const LmsMove *moves)
{
  const LmsMove move = moves[blockIdx.x];

  for (size_t i = threadIdx.x; i < move.size; i += THREADS)
    move.to[i] = move.from[i];
}

__global__ void
solve_leaves (const LmsTask *tasks, uint32_t n, LmsLine *lines)
{
  const uint32_t t = blockIdx.x * blockDim.x + threadIdx.x;

  if (t < n)
    lines[t] = lms_solve_leaf (&tasks[t]);
}

}

int
lms_launch_bound (const LmsTask *tasks, uint32_t n, const LmsChunk *chunks, uint32_t n_chunks,
                  const size_t *counts_at, uint32_t *counts, size_t counts_bytes,
                  LmsVerdict *verdicts, void *opaque_stream)
{
  const cudaStream_t stream = static_cast<cudaStream_t> (opaque_stream);
  const cudaError_t status = cudaMemsetAsync (counts, 0, counts_bytes, stream);

  if (status != cudaSuccess)
    return status;
  count_points<<<n_chunks, THREADS, 0, stream>>> (tasks, chunks, counts_at, counts);
  judge_boxes<<<n, JUDGE_WARPS * 32, 0, stream>>> (tasks, counts_at, counts, verdicts);
  return cudaGetLastError ();
}

int
lms_launch_filter (const LmsTask *tasks, const LmsChunk *chunks, uint32_t n_chunks, LmsList *lists,
                   const LmsMove *moves, uint32_t n_moves, void *opaque_stream)
{
  const cudaStream_t stream = static_cast<cudaStream_t> (opaque_stream);

  filter_points<<<n_chunks, THREADS, 0, stream>>> (tasks, chunks, lists);
  if (n_moves > 0)
    move_lists<<<n_moves, THREADS, 0, stream>>> (moves);
  return cudaGetLastError ();
}

int
lms_launch_solve (const LmsTask *tasks, uint32_t n, LmsLine *lines, void *opaque_stream)
{
  /* Leaves go their own ways, so a few are best spread over many multiprocessors. */
  const uint32_t threads = n < 4096 ? 4 : 32;

  solve_leaves<<<(n + threads - 1) / threads, threads, 0,
                 static_cast<cudaStream_t> (opaque_stream)>>> (tasks, n, lines);
  return cudaGetLastError ();
}
