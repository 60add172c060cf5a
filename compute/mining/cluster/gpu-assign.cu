/* The passes that assign rows: Lloyd's, and describing. */
#include "mining/cluster/gpu-nearest.h"

namespace
{

constexpr uint32_t MOST_NARROW_K = 64;

/* Of the dynamic space: for the tally, and after it for the narrow filter's weights. */
constexpr size_t TALLY_BYTES = 16 << 10, WEIGHT_BYTES = 12 << 10;

struct Room
{
  uint32_t words, weights;
};

/* Call before the tally is made, whose barrier completes the copy. */
__device__ ClusterModel
stage_model (const ClusterLaunch &launch, const ClusterTask &task, Room room)
{
  ClusterModel model = cluster_get_model (launch.inputs + task.centres, task.k, launch.frame.d);
  const size_t count = launch.frame.d * model.panels * CLUSTER_PANEL;
  float *staged = reinterpret_cast<float *> (dynamic_space + room.words * sizeof (int64_t));

  if (count <= room.weights)
    {
      for (uint32_t i = threadIdx.x; i < count; i += CLUSTER_GROUP)
        staged[i] = model.weights[i];
      model.weights = staged;
    }
  return model;
}

__device__ void
move_cell (const ClusterFrame &frame, double z, uint32_t column, uint32_t from, uint32_t to,
           const Tally &tally)
{
  const size_t words = cluster_lloyd_words (&frame);

#pragma unroll 1
  for (uint32_t limb = 0; z != 0 && limb < frame.cells.limbs; limb++)
    if (const int64_t digit = cluster_take_digit (&z, cluster_grid_rounder (frame.cells, limb)))
      {
        const size_t word = 1 + limb * frame.d + column;

        tally.add_digit (to * words + word, digit);
        if (from != ALL)
          tally.add_digit (from * words + word, -digit);
      }
}

/* Cells that a lane has in flight. */
constexpr uint32_t AT_ONCE = 4;

/* For a whole warp, whose lanes share the cells of the rows that change cluster. */
__device__ void
move_rows (const ClusterFrame &frame, const Row &row, uint32_t from, uint32_t to,
           const Tally &tally)
{
  __shared__ uint8_t movers[CLUSTER_GROUP];
  const uint32_t lane = threadIdx.x % CLUSTER_WARP, d = frame.d;
  const bool moves = row.real && from != to;
  const uint32_t mask = __ballot_sync (ALL, moves), cells = __popc (mask) * d;
  const size_t words = cluster_lloyd_words (&frame);
  uint8_t *list = movers + threadIdx.x - lane;

  if (moves)
    {
      list[__popc (mask & ((1U << lane) - 1))] = lane;
      tally.add_digit (to * words, 1);
      if (from != ALL)
        tally.add_digit (from * words, -1);
    }
  __syncwarp ();

  for (uint32_t first = 0; first < cells; first += AT_ONCE * CLUSTER_WARP)
    {
      uint32_t owners[AT_ONCE], columns[AT_ONCE];
      double z[AT_ONCE];

#pragma unroll
      for (uint32_t i = 0; i < AT_ONCE; i++)
        {
          const uint32_t cell = first + i * CLUSTER_WARP + lane;

          z[i] = owners[i] = columns[i] = 0;
          if (cell < cells)
            {
              owners[i] = list[cell / d];
              columns[i] = cell % d;
              z[i] = __ldg (row.cells - lane + owners[i] + columns[i] * row.stride);
            }
        }
#pragma unroll
      for (uint32_t i = 0; i < AT_ONCE && first + i * CLUSTER_WARP < cells; i++)
        move_cell (frame, z[i], columns[i], __shfl_sync (ALL, from, owners[i]),
                   __shfl_sync (ALL, to, owners[i]), tally);
    }
  __syncwarp ();
}

__device__ double
measure (const Row &row, const double *centres, uint32_t label, size_t d)
{
  return row.real ? cluster_distance (row.cells, row.stride, centres + label * d, d) : 0;
}

template <typename Filter>
__global__ void
__launch_bounds__ (CLUSTER_GROUP, Filter::BLOCKS)
    iterate (const ClusterLaunch launch, const Room room)
{
  const ClusterFrame &frame = launch.frame;
  const ClusterTask task = get_task (launch);
  const ClusterModel model = stage_model (launch, task, room);
  const size_t words = cluster_task_words (&frame, CLUSTER_PASS_LLOYD, &task);
  const Tally tally (launch.sums + task.sums, words, room.words);
  const bool recalls = !task.fresh && frame.recalls;

  for (uint32_t group = blockIdx.y; group < count_groups (launch); group += gridDim.y)
    {
      const Row row (launch, group);
      uint32_t from = ALL, to = ALL;

      if (group + gridDim.y < count_groups (launch))
        Row (launch, group + gridDim.y).prefetch (0, frame.d);
      if (!frame.recalls && !task.fresh && row.real)
        to = row.state<uint32_t> (launch, task);
#pragma unroll 1
      for (uint32_t turn = !recalls; turn < 2; turn++)
        {
          from = to;
          to = Filter::find (
              launch, row,
              turn == 1 ? model : cluster_get_model (launch.inputs + task.other, task.k, frame.d));
        }
      if (frame.keeps_state && row.real && (recalls || from != to))
        row.state<uint32_t> (launch, task) = to;

      move_rows (frame, row, from, to, tally);
      if (task.last)
        tally.add_warp (frame.measures, words - frame.measures.limbs,
                        measure (row, model.centres, to, frame.d));
    }
  tally.finish ();
}

template <typename Filter>
__global__ void
__launch_bounds__ (CLUSTER_GROUP, Filter::BLOCKS)
    describe (const ClusterLaunch launch, const Room room)
{
  const ClusterFrame &frame = launch.frame;
  const ClusterTask task = get_task (launch);
  const ClusterModel model = stage_model (launch, task, room);
  const Tally tally (launch.sums + task.sums,
                     cluster_task_words (&frame, CLUSTER_PASS_DESCRIBE, &task), room.words);

  for (uint32_t group = blockIdx.y; group < count_groups (launch); group += gridDim.y)
    {
      const Row row (launch, group);
      const uint32_t label = Filter::find (launch, row, model);

      if (!row.real)
        continue;

      const double distance = measure (row, model.centres, label, frame.d);
      const double square = measure (row, get_input<double> (launch, task.other), label, frame.d);
      const double measures[CLUSTER_MEASURES] = { distance, square, sqrt (square) };

      launch.labels[row.index] = label;
      launch.distances[row.index] = task.last ? sqrt (distance) : distance;
      for (size_t m = 0; m < CLUSTER_MEASURES; m++)
        tally.add (frame.measures, (size_t (label) * CLUSTER_MEASURES + m) * frame.measures.limbs,
                   1, measures[m]);
    }
  tally.finish ();
}

using Kernel = void (*) (ClusterLaunch, Room);

int
launch_filter (Kernel narrow, Kernel wide, const ClusterLaunch &launch, void *stream)
{
  const bool is_narrow = launch.most_k <= MOST_NARROW_K;
  const size_t tally = std::min (cluster_align (launch.most_words * sizeof (int64_t)), TALLY_BYTES);
  const size_t padded = (launch.most_k + CLUSTER_PANEL - 1) / CLUSTER_PANEL * CLUSTER_PANEL;
  const size_t weights =
      is_narrow ? std::min (padded * launch.frame.d * sizeof (float), WEIGHT_BYTES) : 0;
  const Room room = { uint32_t (tally / sizeof (int64_t)), uint32_t (weights / sizeof (float)) };

  return launch_blocks (is_narrow ? narrow : wide, launch, tally + weights, stream, room);
}

}

int
cluster_launch (const ClusterLaunch *launch, ClusterPassKind kind, void *stream)
{
  switch (kind)
    {
    case CLUSTER_PASS_SEED:
      return cluster_launch_seed (launch, stream);
    case CLUSTER_PASS_FUZZY:
      return cluster_launch_fuzzy (launch, stream);
    case CLUSTER_PASS_LLOYD:
      return launch_filter (iterate<Narrow>, iterate<Wide>, *launch, stream);
    default:
      return launch_filter (describe<Narrow>, describe<Wide>, *launch, stream);
    }
}

int
cluster_launch_clear (void *device, size_t bytes, void *stream)
{
  return cudaMemsetAsync (device, 0, bytes, cudaStream_t (stream));
}
