/* A pass of k-means++. Its results are made of D itself, so there is no filter. */
#include "base/random.h"
#include "mining/cluster/gpu-block.h"

namespace
{

__device__ void
join_pool (int64_t *pool, size_t row, double distance)
{
  const size_t at = atomicAdd (reinterpret_cast<unsigned long long *> (pool), 1);

  if (at < CLUSTER_POOL)
    {
      pool[1 + 2 * at] = row;
      pool[2 + 2 * at] = cluster_to_bits (distance);
    }
}

__global__ void
__launch_bounds__ (CLUSTER_GROUP) seed (const ClusterLaunch launch)
{
  const ClusterFrame &frame = launch.frame;
  const ClusterTask &task = get_task (launch);
  const uint32_t limbs = frame.measures.limbs, trials = task.trials;
  int64_t *pool = launch.sums + task.sums;
  const Tally tally (pool + CLUSTER_POOL_WORDS, trials * limbs, trials * limbs);

  for (uint32_t group = blockIdx.y; group < count_groups (launch); group += gridDim.y)
    {
      const Row row (launch, group);
      const size_t index = frame.first_row + launch.first_row + row.index;
      double least = !row.real ? 0 : task.fresh ? INFINITY : row.state<double> (launch, task);
      double distances[QUAD];

      for (uint32_t c = 0; c < task.k; c++)
        least = fmin (least, cluster_distance (
                                 row.cells, row.stride,
                                 get_input<double> (launch, task.centres) + c * frame.d, frame.d));
      if (frame.keeps_state && row.real)
        row.state<double> (launch, task) = least;
      if (assay_random_uniform (task.key, index) < least * task.horizon)
        join_pool (pool, index, least);

      for (uint32_t first = 0; first < trials; first += QUAD)
        {
          measure_quad (row, get_input<double> (launch, task.other), first, trials, frame.d,
                        distances);
#pragma unroll
          for (uint32_t q = 0; q < QUAD; q++)
            if (first + q < trials)
              tally.add_warp (frame.measures, (first + q) * limbs, fmin (least, distances[q]));
        }
    }
  tally.finish ();
}

}

int
cluster_launch_seed (const ClusterLaunch *launch, void *stream)
{
  return launch_blocks (seed, *launch, (launch->most_words - CLUSTER_POOL_WORDS) * sizeof (int64_t),
                        stream);
}
