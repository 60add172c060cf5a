/* Makes the halves of rows and of centres. */
#include <cuda_fp16.h>

#include "mining/cluster/gpu-halves.h"

namespace
{

/* Of two neighbouring columns. */
struct Split
{
  uint32_t high, low;

  __device__
  Split (float a, float b)
  {
    const half2 highs = __floats2half2_rn (a, b);
    const half2 lows = __floats2half2_rn (a - __low2float (highs), b - __high2float (highs));

    memcpy (&high, &highs, sizeof high);
    memcpy (&low, &lows, sizeof low);
  }
};

__global__ void
__launch_bounds__ (CLUSTER_GROUP) split_rows (const ClusterLaunch launch)
{
  const uint32_t d = launch.frame.d;
  const double *origin = get_input<double> (launch, 0), scale = launch.frame.scale;
  const Row row (launch, blockIdx.x);
  const RowHalves halves (launch, row);
  const float norm = cluster_distance (row.cells, row.stride, origin, d) * scale * scale;
  const double factor = scale * (1 / get_unit (norm));
  const uint32_t columns = norm < CLUSTER_GREATEST_NORM ? d : 0;

  halves.norms ()[get_lane ()] = norm;
  for (uint32_t first = 0; first < d; first += CLUSTER_STEP)
    {
      float x[CLUSTER_STEP];

      for (uint32_t i = 0, j = first; i < CLUSTER_STEP; i++, j++)
        x[i] = j < columns ? (__ldg (row.cells + j * row.stride) - __ldg (origin + j)) * factor : 0;
      for (uint32_t t = 0; t < QUAD; t++)
        {
          const Split split (x[2 * t], x[2 * t + 1]);

          halves.word (first + 2 * t, false) = split.high;
          halves.word (first + 2 * t, true) = split.low;
        }
    }
}

/* A warp does one chunk of one panel at a time. */
__global__ void
__launch_bounds__ (CLUSTER_GROUP) split_centres (const ClusterLaunch launch)
{
  const ClusterTask &task = get_task (launch);
  const uint32_t d = launch.frame.d, lane = get_lane (), turn = 1 - blockIdx.z;
  const CentreHalves halves (launch, task, turn);
  const ClusterModel &model = halves.model;

  if (turn == 0 && task.fresh)
    return;
  for (size_t item = (blockIdx.y * CLUSTER_GROUP + threadIdx.x) / CLUSTER_WARP;
       item < halves.panels * cluster_count_chunks (d);
       item += gridDim.y * CLUSTER_GROUP / CLUSTER_WARP)
    {
      const uint32_t chunk = item / halves.panels, panel = item % halves.panels;
      const uint32_t c = panel * CLUSTER_PANEL + lane / QUAD;
      const uint32_t first = chunk * CLUSTER_CHUNK + lane % QUAD * 2;
      const bool real = c < model.k;

      /* The bias is the norm less half the slack. */
      const float unit = get_unit (real ? model.biases[c] + model.slacks[c] / 2 : 0);
      const auto get = [&] (uint32_t j) {
        const size_t at = (size_t (panel) * d + j) * CLUSTER_PANEL + lane / QUAD;

        return real && j < d ? model.weights[at] / unit : 0;
      };
      const Split a (get (first), get (first + 1));
      const Split b (get (first + CLUSTER_STEP), get (first + CLUSTER_STEP + 1));

      halves.chunk (chunk, panel)[lane] = { a.high, b.high, a.low, b.low };
      if (first == 0)
        halves.terms[c] = { unit, real ? model.biases[c] : INFINITY };
    }
}

}

int
cluster_launch_split_rows (const ClusterLaunch *launch, void *stream)
{
  split_rows<<<count_groups (*launch), CLUSTER_GROUP, 0, cudaStream_t (stream)>>> (*launch);
  return cudaGetLastError ();
}

int
cluster_launch_split_centres (const ClusterLaunch *launch, int recalls, void *stream)
{
  const size_t items = cluster_pad_panels (launch->most_k) * cluster_count_chunks (launch->frame.d);
  const uint32_t blocks =
      std::min<size_t> (items * CLUSTER_WARP / CLUSTER_GROUP + 1, 16 * launch->multiprocessors);

  split_centres<<<dim3 (launch->n_tasks, blocks, recalls ? 2 : 1), CLUSTER_GROUP, 0,
                  cudaStream_t (stream)>>> (*launch);
  return cudaGetLastError ();
}
