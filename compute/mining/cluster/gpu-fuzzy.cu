/* A pass of fuzzy c-means. A thread finds the weights of its row, and the block then multiplies
 * them with the rows. Both lie in shared memory, a batch of centres and some columns at a time. If
 * there are several batches, each step is a kernel, with a table in the device's memory between. */
#include "mining/cluster/gpu-block.h"

namespace
{

/* Together they fill the 48 KiB that any device gives a block. */
constexpr uint32_t MOST_CENTRES = CLUSTER_FUZZY_BATCH, MOST_COLUMNS = 18;

/* Adds so many columns from `first` to the row's D in the table. The cells stay in registers while
 * the centres pass, four at a time. Those past the last repeat it. */
template <uint32_t COLUMNS>
__device__ void
measure_columns (const Row &row, const double *centres, uint32_t k, uint32_t d, uint32_t first,
                 Line *table)
{
  double z[COLUMNS];

#pragma unroll
  for (uint32_t j = 0; j < COLUMNS; j++)
    z[j] = __ldcg (row.cells + (first + j) * row.stride);
#pragma unroll 1
  for (uint32_t c = 0; c < k; c += QUAD)
    {
      const double *from[QUAD];
      double sums[QUAD];

      for (uint32_t q = 0; q < QUAD; q++)
        {
          from[q] = centres + size_t (min (c + q, k - 1)) * d + first;
          sums[q] = first == 0 ? 0 : table[c + q][threadIdx.x];
        }
#pragma unroll
      for (uint32_t j = 0; j < COLUMNS; j++)
        for (uint32_t q = 0; q < QUAD; q++)
          {
            const double step = z[j] - __ldg (from[q] + j);

            sums[q] += step * step;
          }
      for (uint32_t q = 0; q < QUAD; q++)
        table[c + q][threadIdx.x] = sums[q];
    }
}

/* Puts the row's D to each centre in a line of the table, which has whole quads of them. */
__device__ void
tabulate (const Row &row, const double *centres, uint32_t k, uint32_t d, Line *table)
{
  uint32_t first = 0;

  for (; first + 16 <= d; first += 16)
    measure_columns<16> (row, centres, k, d, first, table);
  for (; first + 4 <= d; first += 4)
    measure_columns<4> (row, centres, k, d, first, table);
  for (; first < d; first++)
    measure_columns<1> (row, centres, k, d, first, table);
}

/* Turns a table's D into weights, but for the row's own factor, which it gives. In the last pass
 * it adds the row to the measures. */
__device__ double
weigh (const ClusterFrame &frame, const ClusterTask &task, const Row &row, Line *table,
       const Tally &tally)
{
  const uint32_t k = task.k, last = task.last;
  double least = INFINITY, closeness = 0, squares = 0, objective = 0;

  for (uint32_t first = 0; first < k; first += 2 * QUAD)
    for (uint32_t q = 0; q < 2 * QUAD; q++)
      least = fmin (least, table[min (first + q, k - 1)][threadIdx.x]);
  for (uint32_t first = 0; first < k; first += QUAD)
    {
      double distances[QUAD];

      for (uint32_t q = 0; q < QUAD; q++)
        distances[q] = table[min (first + q, k - 1)][threadIdx.x];
#pragma unroll
      for (uint32_t q = 0; q < QUAD; q++)
        if (first + q < k)
          {
            const double ratio = cluster_ratio (least, distances[q]);
            const double w = cluster_closeness (ratio, frame.fuzziness);

            table[first + q][threadIdx.x] = w * ratio;
            closeness += w;
            if (last)
              {
                squares += w * w;
                objective += w * ratio * distances[q];
              }
          }
    }

  const double share = row.real ? 1 / closeness : 0;
  const double factor = cluster_weigh_share (share, frame.fuzziness);

  if (last)
    {
      tally.add_warp (frame.measures, 0, objective * factor);
      tally.add_warp (frame.measures, frame.measures.limbs, squares * (share * share));
    }
  return factor;
}

/* Sets the row's value in `count` lines. All are fetched before the first is waited for. */
template <uint32_t MOST, typename Fetch>
__device__ void
fill_lines (Line *lines, uint32_t count, Fetch fetch)
{
  double values[MOST];

#pragma unroll
  for (uint32_t i = 0; i < MOST; i++)
    values[i] = fetch (min (i, count - 1));
#pragma unroll
  for (uint32_t i = 0; i < MOST; i++)
    if (i < count)
      lines[i][threadIdx.x] = values[i];
}

/* So many centres from `first`. */
struct Batch
{
  const ClusterLaunch &launch;
  const ClusterTask &task;
  const Row &row;
  Line *table;
  uint32_t first, size;

  __device__ uint32_t
  count () const
  {
    return min (task.k - first, size);
  }

  __device__ void
  measure () const
  {
    const uint32_t d = launch.frame.d;

    tabulate (row, get_input<double> (launch, task.centres) + size_t (first) * d, count (), d,
              table);
  }

  /* A thread has one chain of one column for four centres. */
  __device__ void
  multiply (const Line *columns, uint32_t first_column, uint32_t n_columns,
            const Tally &tally) const
  {
    const ClusterFrame &frame = launch.frame;
    const uint32_t items = (count () + QUAD - 1) / QUAD * n_columns;
    const uint32_t chain = threadIdx.x % CLUSTER_CHAINS;
    const uint32_t team = 0xF << (threadIdx.x % CLUSTER_WARP - chain);

    for (uint32_t item = threadIdx.x / CLUSTER_CHAINS; item < items;
         item += CLUSTER_GROUP / CLUSTER_CHAINS)
      {
        const uint32_t c = item / n_columns * QUAD, j = item % n_columns;
        double sums[QUAD] = {};

#pragma unroll 8
        for (uint32_t r = 0; r < CLUSTER_GROUP; r += CLUSTER_CHAINS)
          for (uint32_t q = 0; q < QUAD; q++)
            sums[q] += table[c + q][r + chain] * columns[j][r + chain];

        /* Each exchange halves the centres that a thread keeps, until it has number `chain`. */
        const bool upper = chain & 2, odd = chain & 1;
        const double a =
            (upper ? sums[2] : sums[0]) + __shfl_xor_sync (team, upper ? sums[0] : sums[2], 2);
        const double b =
            (upper ? sums[3] : sums[1]) + __shfl_xor_sync (team, upper ? sums[1] : sums[3], 2);
        const double sum = (odd ? b : a) + __shfl_xor_sync (team, odd ? a : b, 1);
        const uint32_t centre = first + c + chain;

        if (centre < task.k)
          tally.add (frame.weighted, centre * cluster_fuzzy_words (&frame) + first_column + j,
                     frame.d + 1, sum * get_input<double> (launch, task.other)[centre]);
      }
  }

  /* A last column of ones gives the sum of the weights. */
  __device__ void
  add_weighted (const Line *weights, double factor, const Tally &tally) const
  {
    Line *columns = table + size;
    const uint32_t d = launch.frame.d;

    fill_lines<MOST_CENTRES> (table, count (),
                              [&] (uint32_t c) { return weights[c][threadIdx.x] * factor; });
    for (uint32_t column = 0; column <= d; column += MOST_COLUMNS)
      {
        const uint32_t n_columns = min (d + 1 - column, MOST_COLUMNS);

        fill_lines<MOST_COLUMNS> (columns, n_columns, [&] (uint32_t j) {
          return column + j < d ? __ldcg (row.cells + (column + j) * row.stride) : 1;
        });
        __syncthreads ();
        multiply (columns, column, n_columns, tally);
        __syncthreads ();
      }
  }
};

__global__ void
__launch_bounds__ (CLUSTER_GROUP, 5) iterate (const ClusterLaunch launch, const uint32_t size)
{
  const ClusterFrame &frame = launch.frame;
  const ClusterTask &task = get_task (launch);
  const Tally tally (launch.sums + task.sums, 1, 0);
  Line *table = reinterpret_cast<Line *> (dynamic_space);

  for (uint32_t group = blockIdx.y; group < count_groups (launch); group += gridDim.y)
    {
      const Row row (launch, group);
      const Batch batch = { launch, task, row, table, 0, size };

      batch.measure ();

      const double factor = weigh (frame, task, row, table, tally);

      if (!task.last)
        batch.add_weighted (table, factor, tally);
    }
}

/* The block's part of the device's table: the rows' factors, and then a line for each centre. */
__device__ Line *
get_lines (const ClusterLaunch &launch)
{
  return reinterpret_cast<Line *> (launch.table
                                   + (blockIdx.y * gridDim.x + blockIdx.x)
                                         * cluster_fuzzy_table_size (launch.most_k));
}

__global__ void
__launch_bounds__ (CLUSTER_GROUP, 5)
    measure_batches (const ClusterLaunch launch, const uint32_t first_group, const uint32_t size)
{
  const ClusterTask &task = get_task (launch);
  const Row row (launch, first_group + blockIdx.y);
  const Batch batch = {
    launch, task, row, reinterpret_cast<Line *> (dynamic_space), blockIdx.z * size, size
  };
  Line *lines = get_lines (launch) + 1 + batch.first;

  if (batch.first >= task.k)
    return;
  batch.measure ();
  for (uint32_t c = 0; c < batch.count (); c++)
    lines[c][threadIdx.x] = batch.table[c][threadIdx.x];
}

__global__ void
__launch_bounds__ (CLUSTER_GROUP)
    weigh_batches (const ClusterLaunch launch, const uint32_t first_group)
{
  const ClusterTask &task = get_task (launch);
  const Tally tally (launch.sums + task.sums, 1, 0);
  Line *lines = get_lines (launch);

  lines[0][threadIdx.x] =
      weigh (launch.frame, task, Row (launch, first_group + blockIdx.y), lines + 1, tally);
}

__global__ void
__launch_bounds__ (CLUSTER_GROUP, 5)
    add_batches (const ClusterLaunch launch, const uint32_t first_group, const uint32_t size)
{
  const ClusterTask &task = get_task (launch);
  const Tally tally (launch.sums + task.sums, 1, 0);
  const Row row (launch, first_group + blockIdx.y);
  const Batch batch = {
    launch, task, row, reinterpret_cast<Line *> (dynamic_space), blockIdx.z * size, size
  };
  const Line *lines = get_lines (launch);

  if (batch.first < task.k && !task.last)
    batch.add_weighted (lines + 1 + batch.first, lines[0][threadIdx.x], tally);
}

int
launch_batches (const ClusterLaunch &launch, uint32_t batches, uint32_t size, size_t space,
                cudaStream_t stream)
{
  constexpr size_t MOST_BLOCKS = 65535;
  const uint32_t step = std::min (
      launch.table_bytes / launch.n_tasks / cluster_fuzzy_table_size (launch.most_k), MOST_BLOCKS);

  for (uint32_t first = 0; first < count_groups (launch); first += step)
    {
      const dim3 grid (launch.n_tasks, std::min (step, count_groups (launch) - first), batches);

      measure_batches<<<grid, CLUSTER_GROUP, size * sizeof (Line), stream>>> (launch, first, size);
      weigh_batches<<<dim3 (grid.x, grid.y), CLUSTER_GROUP, 0, stream>>> (launch, first);
      add_batches<<<grid, CLUSTER_GROUP, space, stream>>> (launch, first, size);
    }
  return cudaGetLastError ();
}

}

int
cluster_launch_fuzzy (const ClusterLaunch *launch, void *stream)
{
  const uint32_t batches = (launch->most_k - 1) / MOST_CENTRES + 1;
  const uint32_t size = ((launch->most_k - 1) / batches / QUAD + 1) * QUAD;
  const size_t space =
      (size + std::min<size_t> (launch->frame.d + 1, MOST_COLUMNS)) * sizeof (Line);

  return batches > 1 ? launch_batches (*launch, batches, size, space, cudaStream_t (stream))
                     : launch_blocks (iterate, *launch, space, stream, size);
}
