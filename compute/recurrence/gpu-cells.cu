/* From a tile's vectors to its bits, or to the bins of a search. */
#include "recurrence/gpu.h"

namespace
{

constexpr uint32_t THREADS = 128;

/* A thread measures this many columns against half a word of rows at a time, so that each value it
 * loads serves many cells. */
constexpr uint32_t COLUMNS = 4;

constexpr uint32_t WORDS_PER_BLOCK = 32;
constexpr uint32_t SHARED_BYTES = 32 << 10;

/* A thread for each vector of either side. Those beyond the tile's edge count as missing. */
__global__ void
stage (const RecurrenceBatch batch, uint32_t test_index)
{
  const RecurrenceTask &task = batch.task;
  const uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;

  if (index >= task.width + task.height)
    return;

  const RecurrenceTile &tile = batch.tiles[blockIdx.y];
  const RecurrenceTest &test = tile.tests[test_index];
  const size_t components = recurrence_components (&task.embedding);
  const bool is_x = index < task.width;
  const RecurrenceSide side = is_x ? test.x : test.y;
  const uint32_t v = is_x ? index : index - task.width;
  const uint32_t kind =
      v < (is_x ? tile.width : tile.height) ? side.kinds[v] : RECURRENCE_VECTOR_MISSING;
  float *out = is_x ? batch.x + blockIdx.y * components * task.width + v
                    : batch.y + ((size_t) blockIdx.y * task.height + v / 32 * 32) * components
                          + v % 2 * 16 + v % 32 / 2;

  for (uint32_t m = 0; m < task.embedding.dimension; m++)
    for (uint32_t c = 0; c < task.embedding.columns; c++, out += is_x ? task.width : 32)
      *out = kind == RECURRENCE_VECTOR_PLAIN
                 ? recurrence_test_component (&task.embedding, &test, &side, v, m, c)
                 : 0;

  const uint32_t present = __brev (__ballot_sync (ALL, kind != RECURRENCE_VECTOR_MISSING));
  const uint32_t wild = __brev (__ballot_sync (ALL, kind == RECURRENCE_VECTOR_WILD));
  if (index % 32 == 0)
    {
      batch.present[get_mask_offset (task, blockIdx.y) + index / 32] = present;
      batch.wild[get_mask_offset (task, blockIdx.y) + index / 32] = wild;
    }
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

/* Applies the float filter to 16 rows. Each leaves its top two bits, "below" and "certain". */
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
        verdicts[c] = __funnelshift_l (
            __float_as_uint (NORM == RECURRENCE_MAXIMUM ? measures[c][r] - offset : measures[c][r]),
            verdicts[c], 2);
    }
}

/* One word of rows in a thread's columns. */
struct Cells
{
  uint32_t i, word;
  uint32_t below[COLUMNS], doubtful[COLUMNS];

  /* Calls `visit (column, bit, measure)` for each doubtful cell. One loop serves all columns, so a
   * warp goes round only as often as its busiest thread needs. */
  template <typename Visit>
  __device__ inline void
  measure_doubtful (const RecurrenceEmbedding &embedding, const RecurrenceTest &test, Visit visit)
  {
    while (doubtful[0] | doubtful[1] | doubtful[2] | doubtful[3])
      {
        uint32_t column = 0, bits = 0;

#pragma unroll
        for (int c = 0; c < COLUMNS; c++)
          if (doubtful[c])
            {
              column = c;
              bits = doubtful[c];
            }

        const uint32_t row = __clz (bits), bit = 0x80000000U >> row;
#pragma unroll
        for (int c = 0; c < COLUMNS; c++)
          doubtful[c] ^= c == column ? bit : 0;
        visit (column, bit,
               recurrence_test_measure (&embedding, &test, i + column, word * 32 + row));
      }
  }
};

/* Where cells go when counting: into the tile's bits. */
struct BitSink
{
  const RecurrenceBatch &batch;
  const RecurrenceTest &test;
  const bool first_test;

  __device__ inline BitSink (const RecurrenceBatch &of, const RecurrenceTile &tile, uint32_t index)
      : batch (of), test (tile.tests[index]), first_test (index == 0)
  {
  }

  __device__ inline void
  take (Cells &cells)
  {
    cells.measure_doubtful (batch.task.embedding, test,
                            [&] (uint32_t column, uint32_t bit, double measure) {
#pragma unroll
                              for (int c = 0; c < COLUMNS; c++)
                                cells.below[c] |= c == column && measure <= test.high ? bit : 0;
                            });

    uint4 *out = reinterpret_cast<uint4 *> (get_bits (batch, blockIdx.z)
                                            + (size_t) cells.word * batch.task.width + cells.i);
    const uint4 before = first_test ? make_uint4 (ALL, ALL, ALL, ALL) : *out;
    *out = make_uint4 (before.x & cells.below[0], before.y & cells.below[1],
                       before.z & cells.below[2], before.w & cells.below[3]);
  }

  __device__ inline void
  finish ()
  {
  }
};

/* Where cells go when searching: into bins. Ties would queue up on a few counters in global memory,
 * so the block first counts in a small table of its own. */
struct BinSink
{
  const RecurrenceTask &task;
  const RecurrenceTile &tile;
  RecurrenceBin *const bins;
  uint32_t *table; /* A bin and its count for each thread; bin 0 marks a free slot. */
  uint32_t shift, below = 0;

  __device__ inline BinSink (const RecurrenceBatch &batch, const RecurrenceTile &of, uint32_t index)
      : task (batch.task), tile (of),
        bins (get_part<RecurrenceBin> (batch, blockIdx.z, batch.task.bins_at))
  {
    __shared__ uint32_t shared_table[2 * THREADS];

    table = shared_table;
    table[threadIdx.x] = table[THREADS + threadIdx.x] = 0;
    shift = recurrence_bin_shift (&tile.tests[0], task.bins);
  }

  __device__ inline void
  add (unsigned long long key)
  {
    const uint32_t bin = 1 + ((key - recurrence_key (tile.tests[0].low)) >> shift);
    const uint32_t owner = atomicCAS (&table[bin % THREADS], 0, bin);

    if (owner == 0 || owner == bin)
      atomicAdd (&table[THREADS + bin % THREADS], 1);
    else
      atomicAdd (&bins[bin].count, 1);

    /* These only ever grow, so a stale reading costs an atomic and no more. */
    if (~key > bins[bin].not_least)
      atomicMax (&bins[bin].not_least, ~key);
    if (key > bins[bin].greatest)
      atomicMax (&bins[bin].greatest, key);
  }

  __device__ inline void
  take (Cells &cells)
  {
    const RecurrenceTest &test = tile.tests[0];
    const bool banded = touches_band (task, tile);

#pragma unroll
    for (int c = 0; c < COLUMNS; c++)
      {
        const uint32_t band =
            banded ? get_band (cells.i + c - tile.lag - cells.word * 32, task.band) : 0;

        below += __popc (cells.below[c] & ~band);
        cells.doubtful[c] &= ~band;
      }
    cells.measure_doubtful (task.embedding, test, [&] (uint32_t, uint32_t, double measure) {
      if (measure < test.low)
        below++;
      else if (measure <= test.high)
        add (recurrence_key (measure));
    });
  }

  __device__ inline void
  finish ()
  {
    for (int lanes = 16; lanes > 0; lanes /= 2)
      below += __shfl_xor_sync (ALL, below, lanes);
    if (threadIdx.x % 32 == 0 && below > 0)
      atomicAdd (&bins[0].count, below);

    __syncthreads ();
    if (table[threadIdx.x] != 0)
      atomicAdd (&bins[table[threadIdx.x]].count, table[THREADS + threadIdx.x]);
  }
};

/* A block takes THREADS × COLUMNS columns through `words` words of rows, which it first copies to
 * shared memory if they fit. */
template <RecurrenceNorm NORM, bool SHARED, typename Sink>
__global__ void
__launch_bounds__ (THREADS, 4)
    filter (const __grid_constant__ RecurrenceBatch batch, uint32_t test_index, uint32_t words)
{
  extern __shared__ float4 shared_rows[];
  const RecurrenceTask &task = batch.task;
  const RecurrenceTile &tile = batch.tiles[blockIdx.z];
  const uint32_t components = recurrence_components (&task.embedding);
  const uint32_t first_word = blockIdx.y * words;
  const uint32_t end_word = min (first_word + words, (tile.height + 31) / 32);
  const uint32_t i = (blockIdx.x * THREADS + threadIdx.x) * COLUMNS;

  if (first_word >= end_word || blockIdx.x * THREADS * COLUMNS >= tile.width)
    return;

  const float4 *x = reinterpret_cast<const float4 *> (
      batch.x + (size_t) blockIdx.z * components * task.width + i);
  const float4 *y = reinterpret_cast<const float4 *> (
      batch.y + ((size_t) blockIdx.z * task.height + first_word * 32) * components);
  const uint32_t *present = batch.present + get_mask_offset (task, blockIdx.z);
  const uint32_t *wild = batch.wild + get_mask_offset (task, blockIdx.z);
  const float offset = tile.tests[test_index].offset;
  Sink sink (batch, tile, test_index);

  if (SHARED)
    {
      for (uint32_t f = threadIdx.x; f < (end_word - first_word) * components * 8; f += THREADS)
        shared_rows[f] = y[f];
      y = shared_rows;
    }
  __syncthreads ();

  if (i < task.width)
    {
      const uint32_t present_x = present[i / 32] << i % 32, wild_x = wild[i / 32] << i % 32;

      for (uint32_t word = first_word; word < end_word; word++, y += components * 8)
        {
          const uint32_t present_y = present[task.width / 32 + word];
          const uint32_t wild_y = wild[task.width / 32 + word];
          uint32_t even[COLUMNS], odd[COLUMNS];
          Cells cells = { i, word };

          filter_half<NORM> (even, offset, components, x, task.width / 4, y);
          filter_half<NORM> (odd, offset, components, x, task.width / 4, y + 4);
#pragma unroll
          for (int c = 0; c < COLUMNS; c++)
            {
              const uint32_t below = (even[c] & 0xAAAAAAAA) | (odd[c] >> 1 & 0x55555555);
              const uint32_t certain = (even[c] << 1 & 0xAAAAAAAA) | (odd[c] & 0x55555555);
              const uint32_t counted = present_y & (int) (present_x << c) >> 31;

              cells.doubtful[c] = counted & (~certain | wild_y | (int) (wild_x << c) >> 31);
              cells.below[c] = counted & below & ~cells.doubtful[c];
            }
          sink.take (cells);
        }
    }
  sink.finish ();
}

template <RecurrenceNorm NORM, typename Sink>
void
launch_filter (const RecurrenceBatch &batch, uint32_t test, cudaStream_t stream)
{
  const RecurrenceTask &task = batch.task;
  const uint32_t word_bytes = recurrence_components (&task.embedding) * 32 * sizeof (float);
  const uint32_t words = max (min (WORDS_PER_BLOCK, SHARED_BYTES / word_bytes), 1);
  const dim3 grid (divide_up (task.width, THREADS * COLUMNS), divide_up (task.height / 32, words),
                   batch.n_tiles);

  if (word_bytes <= SHARED_BYTES)
    filter<NORM, true, Sink><<<grid, THREADS, words * word_bytes, stream>>> (batch, test, words);
  else
    filter<NORM, false, Sink><<<grid, THREADS, 0, stream>>> (batch, test, words);
}

template <typename Sink>
void
launch_filter_by_norm (const RecurrenceBatch &batch, uint32_t test, cudaStream_t stream)
{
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
  const dim3 vectors (divide_up (task.width + task.height, THREADS), batch->n_tiles);
  cudaError_t status =
      cudaMemsetAsync (batch->partials, 0, batch->n_tiles * task.partial_size, stream);

  for (uint32_t test = 0; test < task.n_tests && status == cudaSuccess; test++)
    {
      stage<<<vectors, THREADS, 0, stream>>> (*batch, test);
      if (task.bins > 0)
        launch_filter_by_norm<BinSink> (*batch, test, stream);
      else
        launch_filter_by_norm<BitSink> (*batch, test, stream);
      status = cudaGetLastError ();
    }
  return status;
}
