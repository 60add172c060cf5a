/* The filter for any norm, which takes the differences of a tile's vectors in floats. */
#include "recurrence/gpu-sinks.h"

namespace
{

constexpr uint32_t WORDS_PER_BLOCK = 32;
constexpr uint32_t SHARED_BYTES = 32 << 10;

/* Lays x out as [components][width], and y as [height / 32][components][32] with the even rows of a
 * word first. */
__global__ void
stage (const RecurrenceBatch batch, uint32_t test_index)
{
  const RecurrenceTask &task = batch.task;
  const StagedVector vector (batch, test_index);
  const size_t components = recurrence_components (&task.embedding), tile = blockIdx.y;
  const uint32_t v = vector.index;
  float *out = vector.is_x ? static_cast<float *> (batch.x) + tile * components * task.width + v
                           : static_cast<float *> (batch.y)
                                 + (tile * task.height + v / 32 * 32) * components + v % 2 * 16
                                 + v % 32 / 2;

  for (uint32_t m = 0; m < task.embedding.dimension; m++)
    for (uint32_t c = 0; c < task.embedding.columns; c++, out += vector.is_x ? task.width : 32)
      *out = vector.plain
                 ? recurrence_test_component (&task.embedding, &vector.test, &vector.side, v, m, c)
                 : 0;
}

template <RecurrenceNorm NORM, bool FIRST>
__device__ inline void
add_component (float (&measures)[COLUMNS][16], float offset, const float4 *x, const float4 *y)
{
  const float4 four = *x;
  const float xs[COLUMNS] = { four.x, four.y, four.z, four.w };

#pragma unroll
  for (int quarter = 0; quarter < 4; quarter++)
    {
      const float4 rows = y[quarter];
      const float ys[4] = { rows.x, rows.y, rows.z, rows.w };

#pragma unroll
      for (int c = 0; c < COLUMNS; c++)
#pragma unroll
        for (int r = 0; r < 4; r++)
          {
            const float e = xs[c] - ys[r];
            float &measure = measures[c][quarter * 4 + r];

            if (NORM == RECURRENCE_EUCLIDEAN)
              measure = fmaf (e, e, FIRST ? -offset : measure);
            else if (NORM == RECURRENCE_MANHATTAN)
              measure = (FIRST ? -offset : measure) + fabsf (e);
            else
              measure = FIRST ? fabsf (e) : fmaxf (measure, fabsf (e));
          }
    }
}

/* Applies the filter to 16 rows of all its columns, so that each value loaded serves many cells. */
template <RecurrenceNorm NORM>
__device__ inline void
filter_half (uint32_t (&verdicts)[COLUMNS], float offset, uint32_t components, const float4 *x,
             uint32_t x_stride, const float4 *y)
{
  float measures[COLUMNS][16];

  add_component<NORM, true> (measures, offset, x, y);
#pragma unroll 1
  for (uint32_t k = 1; k < components; k++)
    add_component<NORM, false> (measures, offset, x += x_stride, y += 8);

#pragma unroll
  for (int c = 0; c < COLUMNS; c++)
    {
      verdicts[c] = 0;
#pragma unroll
      for (int r = 0; r < 16; r++)
        verdicts[c] = append_verdict (
            verdicts[c], NORM == RECURRENCE_MAXIMUM ? measures[c][r] - offset : measures[c][r]);
    }
}

/* A block takes FILTER_THREADS × COLUMNS columns through `words` words of rows, which it first
 * copies to shared memory if they fit. */
template <RecurrenceNorm NORM, bool SHARED, typename Sink>
__global__ void
__launch_bounds__ (FILTER_THREADS, 4)
    filter (const __grid_constant__ RecurrenceBatch batch, uint32_t test_index, uint32_t words)
{
  extern __shared__ float4 shared_rows[];
  const RecurrenceTask &task = batch.task;
  const RecurrenceTile &tile = batch.tiles[blockIdx.z];
  const uint32_t components = recurrence_components (&task.embedding);
  const uint32_t first_word = blockIdx.y * words;
  const uint32_t end_word = min (first_word + words, (tile.height + 31) / 32);
  const uint32_t i = (blockIdx.x * FILTER_THREADS + threadIdx.x) * COLUMNS;

  if (first_word >= end_word || blockIdx.x * FILTER_THREADS * COLUMNS >= tile.width)
    return;

  const float4 *x = reinterpret_cast<const float4 *> (
      static_cast<const float *> (batch.x) + (size_t) blockIdx.z * components * task.width + i);
  const float4 *y = reinterpret_cast<const float4 *> (
      static_cast<const float *> (batch.y)
      + ((size_t) blockIdx.z * task.height + first_word * 32) * components);
  const float offset = tile.tests[test_index].offset;
  Sink sink (batch, tile, test_index);

  if (SHARED)
    {
      for (uint32_t f = threadIdx.x; f < (end_word - first_word) * components * 8;
           f += FILTER_THREADS)
        shared_rows[f] = y[f];
      y = shared_rows;
    }
  __syncthreads ();

  if (i < task.width)
    {
      const Kinds x_kinds (batch, i);

      for (uint32_t word = first_word; word < end_word; word++, y += components * 8)
        {
          const Kinds y_kinds (batch, task.width + word * 32);
          uint32_t even[COLUMNS], odd[COLUMNS];

          filter_half<NORM> (even, offset, components, x, task.width / 4, y);
          filter_half<NORM> (odd, offset, components, x, task.width / 4, y + 4);
          sink.take (Cells (i, word, even, odd, x_kinds, y_kinds));
        }
    }
  sink.finish ();
}

template <RecurrenceNorm NORM, template <RecurrenceNorm> class Sink>
void
launch_filter (const RecurrenceBatch &batch, uint32_t test, cudaStream_t stream)
{
  const RecurrenceTask &task = batch.task;
  const uint32_t word_bytes = recurrence_components (&task.embedding) * 32 * sizeof (float);
  const uint32_t words = max (min (WORDS_PER_BLOCK, SHARED_BYTES / word_bytes), 1);
  const dim3 grid (divide_up (task.width, FILTER_THREADS * COLUMNS),
                   divide_up (task.height / 32, words), batch.n_tiles);

  if (word_bytes <= SHARED_BYTES)
    filter<NORM, true, Sink<NORM>>
        <<<grid, FILTER_THREADS, words * word_bytes, stream>>> (batch, test, words);
  else
    filter<NORM, false, Sink<NORM>><<<grid, FILTER_THREADS, 0, stream>>> (batch, test, words);
}

template <template <RecurrenceNorm> class Sink>
void
launch_filter_by_norm (const RecurrenceBatch &batch, uint32_t test, cudaStream_t stream)
{
  stage<<<get_staging_grid (batch), RECURRENCE_GRAIN, 0, stream>>> (batch, test);
  if (batch.task.embedding.norm == RECURRENCE_EUCLIDEAN)
    launch_filter<RECURRENCE_EUCLIDEAN, Sink> (batch, test, stream);
  else if (batch.task.embedding.norm == RECURRENCE_MAXIMUM)
    launch_filter<RECURRENCE_MAXIMUM, Sink> (batch, test, stream);
  else
    launch_filter<RECURRENCE_MANHATTAN, Sink> (batch, test, stream);
}

}

int
recurrence_launch_cells (const RecurrenceBatch *batch, void *opaque_stream)
{
  const cudaStream_t stream = static_cast<cudaStream_t> (opaque_stream);
  const RecurrenceTask &task = batch->task;
  cudaError_t status =
      cudaMemsetAsync (batch->partials, 0, batch->n_tiles * task.partial_size, stream);

  for (uint32_t test = 0; test < task.n_tests && status == cudaSuccess; test++)
    {
      if (batch->by_products[test])
        recurrence_launch_products (*batch, test, stream);
      else if (task.bins > 0)
        launch_filter_by_norm<BinSink> (*batch, test, stream);
      else
        launch_filter_by_norm<BitSink> (*batch, test, stream);
      status = cudaGetLastError ();
    }
  return status;
}
