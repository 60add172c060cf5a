/* A batch from start to end. Counts are integers, so the order of their atomics cannot change them.
 * Each warp keeps its own sums of weights, which are then added in order. */
#include "correlation/gpu-warp.h"

constexpr uint32_t THREADS = 128;

__global__ static void
add_warp_sums (const CorrelationBatch batch)
{
  const uint32_t unit = blockIdx.x, cell = blockIdx.y * THREADS + threadIdx.x;
  double sum = 0;

  if (cell >= batch.task.cells)
    return;
  for (uint32_t warp = 0; warp < correlation_warps_per_unit (batch.strip); warp++)
    sum += get_warp_sums (batch, unit, warp)[cell];
  reinterpret_cast<double *> (get_counts (batch, unit) + batch.task.cells)[cell] = sum;
}

int
correlation_launch (const CorrelationBatch *batch, void *stream_pointer)
{
  const CorrelationTask *task = &batch->task;
  const cudaStream_t stream = static_cast<cudaStream_t> (stream_pointer);
  const size_t warps = (size_t) batch->n_units * correlation_warps_per_unit (batch->strip);
  int status = cudaMemsetAsync (batch->partials, 0,
                                batch->n_units * correlation_partial_size (task), stream);

  if (status == cudaSuccess && task->weighted)
    status = cudaMemsetAsync (batch->warp_sums, 0, warps * task->cells * sizeof (double), stream);
  if (status == cudaSuccess)
    status = task->corners == 2 ? correlation_launch_pairs (batch, stream)
                                : correlation_launch_triangles (batch, stream);
  if (status != cudaSuccess || !task->weighted)
    return status;

  add_warp_sums<<<dim3 (batch->n_units, (task->cells + THREADS - 1) / THREADS), THREADS, 0,
                  stream>>> (*batch);
  return cudaGetLastError ();
}
