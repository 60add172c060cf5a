/* The Euclidean filter on tensor cores. products.h has the method and its proof. */
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#include "recurrence/gpu-sinks.h"
#include "recurrence/products.h"

namespace
{

/* A warp multiplies 16 columns by 8 rows at a time. It keeps the factors of 64 columns in its
 * registers, and in 16 turns each thread gets one word of a group of 128 rows. */
constexpr uint32_t WARP_COLUMNS = 64, GROUP = 128, TURNS = 16;
constexpr uint32_t BLOCK_COLUMNS = FILTER_THREADS / 32 * WARP_COLUMNS, BLOCK_GROUPS = 16;

/* The factors of the y side are multiplied by these and those of the x side divided, which brings
 * both into the range of a half. The first is for w times the root of K, the second for |w|². */
constexpr double COMPONENT_GAIN = 4096, SQUARE_GAIN = 4096, CONSTANT_GAIN = 256;

/* Writes the factors of one vector, 16 to a step. */
struct FactorWriter
{
  uint2 *out;
  uint32_t step_stride; /* In fours. */
  uint32_t n = 0;
  unsigned long long four = 0;

  __device__ inline void
  put (__half factor)
  {
    four = four >> 16 | (unsigned long long) __half_as_ushort (factor) << 48;
    if (n % 4 == 3)
      out[n / 16 * step_stride + n % 16 / 4] = make_uint2 (four, four >> 32);
    n++;
  }

  /* Gives the high half. */
  __device__ inline __half
  put_halves (double factor, bool low_first = false)
  {
    const __half high = __double2half (factor), low = __double2half (factor - __half2float (high));

    put (low_first ? low : high);
    put (low_first ? high : low);
    return high;
  }

  __device__ inline void
  put_twice (double factor)
  {
    put (__double2half (factor));
    put (__double2half (factor));
  }
};

__global__ void
stage (const RecurrenceBatch batch, uint32_t test_index, uint32_t steps)
{
  const RecurrenceEmbedding &embedding = batch.task.embedding;
  const StagedVector vector (batch, test_index);
  const RecurrenceTest &test = vector.test;
  const uint32_t v = vector.index, turn = v % 32 / 2, place = v % GROUP / 32 * 2 + v % 2;
  const size_t x_at = ((size_t) blockIdx.y * batch.task.width + v) * steps;
  const size_t y_at =
      ((size_t) blockIdx.y * batch.task.height + v / GROUP * GROUP + turn * 8) * steps + place;
  FactorWriter writer = { vector.is_x ? static_cast<uint2 *> (batch.x) + x_at * 4
                                      : static_cast<uint2 *> (batch.y) + y_at * 4,
                          vector.is_x ? 4U : 32U };

  if (vector.plain)
    {
      const double square = recurrence_product_square (&embedding, &test, &vector.side, v);
      double gain = COMPONENT_GAIN / sqrt ((double) recurrence_components (&embedding));

      if (vector.is_x)
        {
          const float most = 1.7 / recurrence_product_margin (&embedding, &test, square);
          const double scale = __half2float (__float2half_rd (most / SQUARE_GAIN)) * SQUARE_GAIN;

          writer.put_twice (scale / SQUARE_GAIN);
          writer.put_halves (scale * (square - recurrence_product_middle (&test)) / CONSTANT_GAIN);
          gain = -2 * scale / gain;
        }
      else
        {
          writer.put_halves (square * SQUARE_GAIN);
          writer.put_twice (CONSTANT_GAIN);
        }

      /* Low by high, high by low, and high by high. */
      for (uint32_t m = 0; m < embedding.dimension; m++)
        for (uint32_t c = 0; c < embedding.columns; c++)
          writer.put (writer.put_halves (
              recurrence_test_deviation (&embedding, &test, &vector.side, v, m, c) * test.unit
                  * gain,
              vector.is_x));
    }
  while (writer.n < steps * 16)
    writer.put (__ushort_as_half (0));
}

/* One step for two of a thread's columns. It gets an even and an odd row of each. */
__device__ inline void
multiply (float (&sums)[4], uint2 first, uint2 second, uint2 rows)
{
  multiply_halves (sums, { first.x, second.x, first.y, second.y }, rows);
}

template <uint32_t STEPS>
__device__ inline void
filter_group (uint32_t (&even)[2 * COLUMNS], uint32_t (&odd)[2 * COLUMNS],
              const uint2 (&x)[2 * COLUMNS][STEPS], const uint2 *y)
{
#pragma unroll(STEPS <= 2 ? TURNS : 2)
  for (uint32_t turn = 0; turn < TURNS; turn++)
    {
      float sums[COLUMNS][4] = {};

#pragma unroll
      for (uint32_t step = 0; step < STEPS; step++)
        {
          const uint2 rows = y[(turn * STEPS + step) * 32];

#pragma unroll
          for (uint32_t pair = 0; pair < COLUMNS; pair++)
            multiply (sums[pair], x[2 * pair][step], x[2 * pair + 1][step], rows);
        }
#pragma unroll
      for (uint32_t c = 0; c < 2 * COLUMNS; c++)
        {
          even[c] = append_verdict (even[c], sums[c / 2][c % 2 * 2]);
          odd[c] = append_verdict (odd[c], sums[c / 2][c % 2 * 2 + 1]);
        }
    }
}

/* A thread has two runs of COLUMNS columns, 32 apart. */
template <uint32_t STEPS, typename Sink>
__global__ void
__launch_bounds__ (FILTER_THREADS, STEPS <= 3   ? 4
                                   : STEPS <= 4 ? 3
                                                : 2)
    multiply_vectors (const __grid_constant__ RecurrenceBatch batch, uint32_t test_index)
{
  /* Short groups are held several at a time, so that the warps meet less often. */
  constexpr uint32_t GROUP_SIZE = GROUP * STEPS * 2, HELD = STEPS <= 2 ? 4 / STEPS : 1;
  __shared__ uint4 rows[HELD * GROUP_SIZE];
  const RecurrenceTask &task = batch.task;
  const RecurrenceTile &tile = batch.tiles[blockIdx.z];
  const uint32_t first_group = blockIdx.y * BLOCK_GROUPS;
  const uint32_t end_group = min (first_group + BLOCK_GROUPS, (tile.height + GROUP - 1) / GROUP);
  const uint32_t warp_column = blockIdx.x * BLOCK_COLUMNS + threadIdx.x / 32 * WARP_COLUMNS;
  const bool busy = warp_column < tile.width;
  const uint32_t lane = threadIdx.x % 32, i = busy ? warp_column + lane / 4 * COLUMNS : 0;

  if (first_group >= end_group || blockIdx.x * BLOCK_COLUMNS >= tile.width)
    return;

  const uint2 *columns =
      static_cast<const uint2 *> (batch.x) + ((size_t) blockIdx.z * task.width + i) * STEPS * 4;
  const uint4 *y = static_cast<const uint4 *> (batch.y)
                   + ((size_t) blockIdx.z * task.height / GROUP + first_group) * GROUP_SIZE;
  const Kinds x_kinds[] = { { batch, i }, { batch, i + 32 } };
  Sink sink (batch, tile, test_index);
  uint2 x[2 * COLUMNS][STEPS];

#pragma unroll
  for (uint32_t c = 0; c < 2 * COLUMNS; c++)
#pragma unroll
    for (uint32_t step = 0; step < STEPS; step++)
      x[c][step] = columns[((c / COLUMNS * 32 + c % COLUMNS) * STEPS + step) * 4 + lane % 4];

  for (uint32_t group = first_group; group < end_group; group++, y += GROUP_SIZE)
    {
      const uint32_t word = group * (GROUP / 32) + lane % 4;
      const Kinds y_kinds (batch, task.width + word * 32);
      uint32_t even[2 * COLUMNS] = {}, odd[2 * COLUMNS] = {};
      const uint32_t held = (group - first_group) % HELD;

      if (held == 0)
        {
          const uint32_t size = min (HELD, end_group - group) * GROUP_SIZE;

          __syncthreads ();
#pragma unroll
          for (uint32_t part = 0; part < HELD * GROUP_SIZE; part += FILTER_THREADS)
            if (part < size)
              __pipeline_memcpy_async (&rows[part + threadIdx.x], &y[part + threadIdx.x],
                                       sizeof (uint4));
          __pipeline_commit ();
          __pipeline_wait_prior (0);
          __syncthreads ();
        }
      if (!busy)
        continue;

      filter_group (even, odd, x,
                    reinterpret_cast<const uint2 *> (rows + held * GROUP_SIZE) + lane);
      sink.take (Cells (i, word, even, odd, x_kinds[0], y_kinds));
      sink.take (Cells (i + 32, word, even + COLUMNS, odd + COLUMNS, x_kinds[1], y_kinds));
    }
  sink.finish ();
}

template <uint32_t STEPS = 1>
void
launch (const RecurrenceBatch &batch, uint32_t test, uint32_t steps, cudaStream_t stream)
{
  const dim3 grid (divide_up (batch.task.width, BLOCK_COLUMNS),
                   divide_up (batch.task.height / GROUP, BLOCK_GROUPS), batch.n_tiles);

  if constexpr (STEPS < RECURRENCE_MOST_STEPS)
    if (steps > STEPS)
      return launch<STEPS + (STEPS < 4 ? 1 : 2)> (batch, test, steps, stream);

  if (batch.task.bins > 0)
    multiply_vectors<STEPS, BinSink<RECURRENCE_EUCLIDEAN>>
        <<<grid, FILTER_THREADS, 0, stream>>> (batch, test);
  else
    multiply_vectors<STEPS, BitSink<RECURRENCE_EUCLIDEAN>>
        <<<grid, FILTER_THREADS, 0, stream>>> (batch, test);
}

}

void
recurrence_launch_products (const RecurrenceBatch &batch, uint32_t test, cudaStream_t stream)
{
  const uint32_t steps = recurrence_product_steps (&batch.task.embedding);

  stage<<<get_staging_grid (batch), RECURRENCE_GRAIN, 0, stream>>> (batch, test, steps);
  launch (batch, test, steps, stream);
}
