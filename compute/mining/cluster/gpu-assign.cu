/* The passes that assign rows: Lloyd's, and describing. */
#include "mining/cluster/gpu-nearest.h"

namespace
{

/* The most shared memory for a tally. */
constexpr size_t TALLY_BYTES = 16 << 10;

constexpr uint32_t
count_blocks (uint32_t panels)
{
  return panels == 1 ? 5 : 4;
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
        if (from != ALL_LANES)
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
  const uint32_t lane = get_lane (), d = frame.d;
  const bool moves = row.real && from != to;
  const uint32_t mask = __ballot_sync (ALL_LANES, moves), cells = __popc (mask) * d;
  const size_t words = cluster_lloyd_words (&frame);
  uint8_t *list = movers + threadIdx.x - lane;

  if (moves)
    {
      list[__popc (mask & ((1U << lane) - 1))] = lane;
      tally.add_digit (to * words, 1);
      if (from != ALL_LANES)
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
        move_cell (frame, z[i], columns[i], __shfl_sync (ALL_LANES, from, owners[i]),
                   __shfl_sync (ALL_LANES, to, owners[i]), tally);
    }
  __syncwarp ();
}

__device__ double
measure (const Row &row, const double *centres, uint32_t label, size_t d)
{
  return row.real ? cluster_distance (row.cells, row.stride, centres + label * d, d) : 0;
}

template <uint32_t PANELS>
__global__ void
__launch_bounds__ (CLUSTER_GROUP, count_blocks (PANELS))
    iterate (const ClusterLaunch launch, const uint32_t room)
{
  const ClusterFrame &frame = launch.frame;
  const ClusterTask &task = get_task (launch);
  const size_t words = cluster_task_words (&frame, CLUSTER_PASS_LLOYD, &task);
  const CentreHalves *centres = share_centres (launch);
  const Tally tally (launch.sums + task.sums, words, room);
  const bool recalls = !task.fresh && frame.recalls;

  for (uint32_t group = blockIdx.y; group < count_groups (launch); group += gridDim.y)
    {
      const Row row (launch, group);
      uint32_t from = ALL_LANES, to = ALL_LANES;

      if (group + gridDim.y < count_groups (launch))
        RowHalves (launch, Row (launch, group + gridDim.y)).prefetch (0);
      if (!frame.recalls && !task.fresh && row.real)
        to = row.state<uint32_t> (launch, task);
#pragma unroll 1
      for (uint32_t turn = !recalls; turn < 2; turn++)
        {
          from = to;
          to = Filter (launch, row, centres[turn]).find<PANELS> ();
        }
      if (frame.keeps_state && row.real && (recalls || from != to))
        row.state<uint32_t> (launch, task) = to;

      move_rows (frame, row, from, to, tally);
      if (task.last)
        tally.add_warp (frame.measures, words - frame.measures.limbs,
                        measure (row, get_input<double> (launch, task.centres), to, frame.d));
    }
  tally.finish ();
}

template <uint32_t PANELS>
__global__ void
__launch_bounds__ (CLUSTER_GROUP, count_blocks (PANELS))
    describe (const ClusterLaunch launch, const uint32_t room)
{
  const ClusterFrame &frame = launch.frame;
  const ClusterTask &task = get_task (launch);
  const CentreHalves *centres = share_centres (launch);
  const Tally tally (launch.sums + task.sums,
                     cluster_task_words (&frame, CLUSTER_PASS_DESCRIBE, &task), room);

  for (uint32_t group = blockIdx.y; group < count_groups (launch); group += gridDim.y)
    {
      const Row row (launch, group);
      const uint32_t label = Filter (launch, row, centres[1]).find<PANELS> ();

      if (!row.real)
        continue;

      const double distance =
          measure (row, get_input<double> (launch, task.centres), label, frame.d);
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

template <uint32_t PANELS>
int
launch_filter (const ClusterLaunch &launch, bool iterates, void *stream)
{
  const size_t wanted = launch.most_words * sizeof (int64_t);
  const size_t tally = wanted <= TALLY_BYTES ? wanted : launch.n_tasks > 1 ? TALLY_BYTES : 0;

  if (const int status =
          cluster_launch_split_centres (&launch, iterates && launch.frame.recalls, stream))
    return status;
  return launch_blocks (iterates ? iterate<PANELS> : describe<PANELS>, launch, tally, stream,
                        uint32_t (tally / sizeof (int64_t)));
}

}

int
cluster_launch (const ClusterLaunch *launch, ClusterPassKind kind, void *stream)
{
  const uint32_t panels = cluster_pad_panels (launch->most_k);
  const bool iterates = kind == CLUSTER_PASS_LLOYD;

  if (kind == CLUSTER_PASS_SEED)
    return cluster_launch_seed (launch, stream);
  if (kind == CLUSTER_PASS_FUZZY)
    return cluster_launch_fuzzy (launch, stream);
  return panels == 1 ? launch_filter<1> (*launch, iterates, stream)
                     : launch_filter<CLUSTER_SWEEP> (*launch, iterates, stream);
}

int
cluster_launch_clear (void *device, size_t bytes, void *stream)
{
  return cudaMemsetAsync (device, 0, bytes, cudaStream_t (stream));
}
