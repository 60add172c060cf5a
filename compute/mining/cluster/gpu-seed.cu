/* A pass of k-means++. Its results are made of D itself, but only where that is below a row's least
 * so far, which the filter rules out for most. The task's model has the new centres and then the
 * candidates. */
#include "base/random.h"
#include "mining/cluster/gpu-nearest.h"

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

/* The warp's total of a line, as Tally::add_warp() adds it. Each quad of lanes takes one. */
__device__ double
add_line (const Line &line)
{
  const double *values = line + threadIdx.x - get_lane () + get_lane () % QUAD;
  const auto pair = [&] (uint32_t i) { return values[i] + values[i + 16]; };
  double sum = (pair (0) + pair (8)) + (pair (4) + pair (12));

  sum += __shfl_xor_sync (ALL_LANES, sum, 2);
  return sum + __shfl_xor_sync (ALL_LANES, sum, 1);
}

__global__ void
__launch_bounds__ (CLUSTER_GROUP, 5) seed (const ClusterLaunch launch)
{
  __shared__ Line table[CLUSTER_PANEL];
  const ClusterFrame &frame = launch.frame;
  const ClusterTask &task = get_task (launch);
  const uint32_t limbs = frame.measures.limbs, k = task.k, all = k + task.trials;
  int64_t *pool = launch.sums + task.sums;
  const CentreHalves *centres = share_centres (launch);
  const Tally tally (pool + CLUSTER_POOL_WORDS, (all - k) * limbs, (all - k) * limbs);

  for (uint32_t group = blockIdx.y; group < count_groups (launch); group += gridDim.y)
    {
      const Row row (launch, group);
      const Filter filter (launch, row, centres[1]);
      const size_t index = frame.first_row + launch.first_row + row.index;
      double least = !row.real ? 0 : task.fresh ? INFINITY : row.state<double> (launch, task);
      const double before = least;

      for (uint32_t first = 0; first < all; first += CLUSTER_PANEL)
        {
          uint32_t rivals = filter.find_nearer (first, least * frame.scale * frame.scale);

          for (uint32_t c = 0; c < CLUSTER_PANEL; c++)
            table[c][threadIdx.x] = INFINITY;
          for (; rivals != 0; rivals &= rivals - 1)
            table[__ffs (rivals) - 1][threadIdx.x] =
                filter.measure (row.cells, first + __ffs (rivals) - 1).distance;
          for (uint32_t c = 0; c < min (all - first, CLUSTER_PANEL); c++)
            {
              const double lower = fmin (least, table[c][threadIdx.x]);

              table[c][threadIdx.x] = lower;
              least = first + c < k ? lower : least;
            }
          __syncwarp ();

          const uint32_t c = first + get_lane () / QUAD;
          const double total = add_line (table[c - first]);

          if (get_lane () % QUAD == 0 && c >= k && c < all)
            tally.add (frame.measures, (c - k) * limbs, 1, total);
          __syncwarp ();
        }
      if (frame.keeps_state && row.real && (task.fresh || least < before))
        row.state<double> (launch, task) = least;
      if (assay_random_uniform (task.key, index) < least * task.horizon)
        join_pool (pool, index, least);
    }
  tally.finish ();
}

}

int
cluster_launch_seed (const ClusterLaunch *launch, void *stream)
{
  if (const int status = cluster_launch_split_centres (launch, false, stream))
    return status;
  return launch_blocks (seed, *launch, (launch->most_words - CLUSTER_POOL_WORDS) * sizeof (int64_t),
                        stream);
}
