/* What the kernels share. A block does one task on every so many groups, a thread for each row.
 * Neighbouring blocks do different tasks on the same rows, which then come from the cache. */
#pragma once

#include <algorithm>

#include "engine/gpu-kernel.h"
#include "mining/cluster/gpu-kernels.h"

constexpr uint32_t QUAD = 4;

/* Its size is the launch's choice. */
extern __shared__ __align__ (16) unsigned char dynamic_space[];

__device__ inline uint32_t
get_lane ()
{
  return threadIdx.x % CLUSTER_WARP;
}

__device__ inline const ClusterTask &
get_task (const ClusterLaunch &launch)
{
  return cluster_get_tasks (launch.inputs, launch.frame.d)[launch.first_task + blockIdx.x];
}

template <typename T>
__device__ inline const T *
get_input (const ClusterLaunch &launch, size_t at)
{
  return reinterpret_cast<const T *> (launch.inputs + at);
}

__host__ __device__ inline uint32_t
count_groups (const ClusterLaunch &launch)
{
  return (launch.rows + CLUSTER_GROUP - 1) / CLUSTER_GROUP;
}

/* The thread's row in a group. */
struct Row
{
  const double *cells;
  size_t stride, index;
  bool real; /* Not padding. */

  __device__
  Row (const ClusterLaunch &launch, uint32_t group)
  {
    const uint32_t slab = group / uint32_t (launch.slab_rows / CLUSTER_GROUP);

    stride = launch.slab_rows;
    index = size_t (group) * CLUSTER_GROUP + threadIdx.x;
    cells = launch.cells + slab * stride * (launch.frame.d - 1) + index;
    real = index < launch.rows;
  }

  template <typename T>
  __device__ T &
  state (const ClusterLaunch &launch, const ClusterTask &task) const
  {
    return reinterpret_cast<T *> (launch.state + task.slot * launch.slot_bytes)[index];
  }
};

/* A value for each row. */
using Line = double[CLUSTER_TABLE_LINE];

/* A task's results. They are gathered in the dynamic space first, if they fit in `room` words. */
class Tally
{
  unsigned long long *results;
  uint32_t staged;

public:
  __device__
  Tally (int64_t *sums, size_t words, size_t room)
      : results (reinterpret_cast<unsigned long long *> (sums)), staged (words <= room ? words : 0)
  {
    for (uint32_t i = threadIdx.x; i < staged; i += CLUSTER_GROUP)
      reinterpret_cast<uint64_t *> (dynamic_space)[i] = 0;
    __syncthreads ();
  }

  __device__ void
  add_digit (size_t word, int64_t digit) const
  {
    if (staged == 0)
      {
        atomicAdd (results + word, digit);
        return;
      }

    /* Shared memory adds only 32 bits without a loop of retries. */
    uint32_t *halves = reinterpret_cast<uint32_t *> (dynamic_space) + 2 * word;
    const uint32_t low = digit, carry = atomicAdd (halves, low) + low < low;

    atomicAdd (halves + 1, uint32_t (digit >> 32) + carry);
  }

  __device__ void
  add (ClusterGrid grid, size_t word, size_t stride, double x) const
  {
    for (uint32_t limb = 0; x != 0 && limb < grid.limbs; limb++)
      if (const int64_t digit = cluster_take_digit (&x, cluster_grid_rounder (grid, limb)))
        add_digit (word + limb * stride, digit);
  }

  /* For a whole warp. */
  __device__ void
  add_warp (ClusterGrid grid, size_t word, double x) const
  {
    x = add_lanes (x);
    if (get_lane () == 0)
      add (grid, word, 1, x);
  }

  __device__ void
  finish () const
  {
    __syncthreads ();
    for (uint32_t i = threadIdx.x; i < staged; i += CLUSTER_GROUP)
      if (const uint64_t sum = reinterpret_cast<uint64_t *> (dynamic_space)[i])
        atomicAdd (results + i, sum);
  }
};

/* Starts enough blocks to fill the device `fills` times: once keeps the staged tallies few, and
 * more even out unequal work. */
template <typename... Arguments>
inline int
launch_blocks (void (*kernel) (ClusterLaunch, Arguments...), const ClusterLaunch &launch,
               size_t space, void *stream, Arguments... arguments)
{
  const uint32_t fills = launch.n_tasks > 1 || space == 0 ? 8 : 1;
  int resident = 0;

  if (const int status =
          cudaOccupancyMaxActiveBlocksPerMultiprocessor (&resident, kernel, CLUSTER_GROUP, space))
    return status;

  const uint32_t stripes = std::clamp (resident * launch.multiprocessors * fills / launch.n_tasks,
                                       1U, count_groups (launch));

  kernel<<<dim3 (launch.n_tasks, stripes), CLUSTER_GROUP, space, cudaStream_t (stream)>>> (
      launch, arguments...);
  return cudaGetLastError ();
}
