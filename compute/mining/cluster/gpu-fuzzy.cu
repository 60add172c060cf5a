/* A pass of fuzzy c-means. A thread finds the weights of its row, and the block then multiplies
 * them with the rows. Both lie in shared memory, some centres and some columns at a time. */
#include "mining/cluster/gpu-block.h"

namespace
{

/* Together they fill the 48 KiB that any device gives a block. */
constexpr uint32_t MOST_CENTRES = 28, MOST_COLUMNS = 18;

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

struct Batch
{
  const ClusterLaunch &launch;
  const ClusterTask &task;
  const Row &row;
  Line *table;

  __device__ uint32_t
  count (uint32_t first) const
  {
    return min (task.k - first, MOST_CENTRES);
  }

  /* Puts D to the centres from `first` in the table, and gives the least. */
  __device__ double
  measure (uint32_t first) const
  {
    const uint32_t d = launch.frame.d;
    double least = INFINITY;

    tabulate (row, get_input<double> (launch, task.centres) + size_t (first) * d, count (first), d,
              table);
#pragma unroll 4
    for (uint32_t c = 0; c < count (first); c++)
      least = fmin (least, table[c][threadIdx.x]);
    return least;
  }

  struct Sums
  {
    double closeness, squares, objective;
  };

  /* Turns the table's D into weights, but for the row's own factor. */
  __device__ void
  weigh (uint32_t first, double least, Sums &sums) const
  {
#pragma unroll 4
    for (uint32_t c = 0; c < count (first); c++)
      {
        const double distance = table[c][threadIdx.x], ratio = cluster_ratio (least, distance);
        const double w = cluster_closeness (ratio, launch.frame.fuzziness);

        table[c][threadIdx.x] = w * ratio;
        sums.closeness += w;
        sums.squares += w * w;
        sums.objective += w * ratio * distance;
      }
  }

  /* A thread has one chain of one column for four centres. */
  __device__ void
  multiply (uint32_t first, const Line *columns, uint32_t first_column, uint32_t n_columns,
            const Tally &tally) const
  {
    const ClusterFrame &frame = launch.frame;
    const uint32_t items = (count (first) + QUAD - 1) / QUAD * n_columns;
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
  add_weighted (uint32_t first, Line *columns, const Tally &tally) const
  {
    const uint32_t d = launch.frame.d;

    for (uint32_t column = 0; column <= d; column += MOST_COLUMNS)
      {
        const uint32_t n_columns = min (d + 1 - column, MOST_COLUMNS);

#pragma unroll 9
        for (uint32_t j = 0; j < n_columns; j++)
          columns[j][threadIdx.x] =
              column + j < d ? __ldcg (row.cells + (column + j) * row.stride) : 1;
        __syncthreads ();
        multiply (first, columns, column, n_columns, tally);
        __syncthreads ();
      }
  }
};

__global__ void
__launch_bounds__ (CLUSTER_GROUP, 5)
    iterate (const ClusterLaunch launch, const uint32_t table_lines, const uint32_t room)
{
  const ClusterFrame &frame = launch.frame;
  const ClusterTask &task = get_task (launch);
  const Tally tally (launch.sums + task.sums,
                     cluster_task_words (&frame, CLUSTER_PASS_FUZZY, &task), room);
  const bool fits = task.k <= MOST_CENTRES; /* If not, D is computed three times. */
  Line *table = reinterpret_cast<Line *> (dynamic_space + room * sizeof (int64_t));

  for (uint32_t group = blockIdx.y; group < count_groups (launch); group += gridDim.y)
    {
      const Row row (launch, group);
      const Batch batch = { launch, task, row, table };
      Batch::Sums sums = {};
      double least = INFINITY;

      for (uint32_t first = 0; first < task.k; first += MOST_CENTRES)
        least = fmin (least, batch.measure (first));
      for (uint32_t first = 0; first < task.k; first += MOST_CENTRES)
        {
          if (!fits)
            batch.measure (first);
          batch.weigh (first, least, sums);
        }

      const double share = row.real ? 1 / sums.closeness : 0;
      const double factor = cluster_weigh_share (share, frame.fuzziness);

      if (task.last)
        {
          tally.add_warp (frame.measures, 0, sums.objective * factor);
          tally.add_warp (frame.measures, frame.measures.limbs, sums.squares * (share * share));
          continue;
        }

      for (uint32_t first = 0; first < task.k; first += MOST_CENTRES)
        {
          if (!fits)
            {
              batch.measure (first);
              batch.weigh (first, least, sums);
            }
          for (uint32_t c = 0; c < batch.count (first); c++)
            table[c][threadIdx.x] *= factor;
          batch.add_weighted (first, table + table_lines, tally);
        }
    }
  tally.finish ();
}

}

int
cluster_launch_fuzzy (const ClusterLaunch *launch, void *stream)
{
  const uint32_t table_lines = std::min ((launch->most_k + QUAD - 1) / QUAD * QUAD, MOST_CENTRES);
  const size_t lines = table_lines + std::min<size_t> (launch->frame.d + 1, MOST_COLUMNS);

  const size_t spare = (MOST_CENTRES + MOST_COLUMNS - lines) * sizeof (Line) / sizeof (int64_t);
  const uint32_t room = launch->most_words <= spare ? launch->most_words : 0;

  return launch_blocks (iterate, *launch, lines * sizeof (Line) + room * sizeof (int64_t), stream,
                        table_lines, room);
}
