/* Where the verdicts of a filter go: into a tile's bits, or into the bins of a search. Cells that
 * the filter leaves in doubt are measured here by the definition. CUDA only. */
#pragma once

#include "recurrence/gpu-kernels.h"

constexpr uint32_t FILTER_THREADS = 128;

/* A thread hands over one word of rows in this many adjacent columns at a time. */
constexpr uint32_t COLUMNS = 4;

/* Appends the top two bits of a filter's float, "below" and "certain". */
__device__ inline uint32_t
append_verdict (uint32_t verdicts, float value)
{
  return __funnelshift_l (__float_as_uint (value), verdicts, 2);
}

/* Which of a word of vectors are present, and which are wild, from the highest bit down. */
struct Kinds
{
  uint32_t present, wild;

  /* Vectors are counted through the columns and then the rows. */
  __device__ inline Kinds (const RecurrenceBatch &batch, uint32_t first)
      : present (batch.present[get_mask_offset (batch.task, blockIdx.z) + first / 32]
                 << first % 32),
        wild (batch.wild[get_mask_offset (batch.task, blockIdx.z) + first / 32] << first % 32)
  {
  }
};

struct Cells
{
  uint32_t i, word;
  uint32_t below[COLUMNS], doubtful[COLUMNS];

  /* From the verdicts on the even rows and on the odd ones. */
  __device__ inline Cells (uint32_t first_column, uint32_t of_word, const uint32_t *even,
                           const uint32_t *odd, Kinds x, Kinds y)
      : i (first_column), word (of_word)
  {
#pragma unroll
    for (int c = 0; c < COLUMNS; c++)
      {
        doubtful[c] = ~((even[c] << 1 & 0xAAAAAAAA) | (odd[c] & 0x55555555));
        below[c] = ((even[c] & 0xAAAAAAAA) | (odd[c] >> 1 & 0x55555555)) & ~doubtful[c];
      }
    if (!__any_sync (ALL_LANES, (~x.present | x.wild) >> (32 - COLUMNS) | ~y.present | y.wild))
      return;

#pragma unroll
    for (int c = 0; c < COLUMNS; c++)
      {
        const uint32_t counted = y.present & (int) (x.present << c) >> 31;

        doubtful[c] = counted & (doubtful[c] | y.wild | (int) (x.wild << c) >> 31);
        below[c] &= counted & ~doubtful[c];
      }
  }
};

/* The doubtful cells of a warp. They wait until there is one for every thread, since doubles are
 * slow, and cost as much for one thread as for 32. */
struct Doubts
{
  uint2 *words; /* The place of a word, and its cells. */
  uint32_t n = 0;

  __device__ inline Doubts ()
  {
    __shared__ uint2 all[FILTER_THREADS / 32][32 * (COLUMNS + 1)];

    words = all[threadIdx.x / 32];
  }

  __device__ inline void
  push (uint32_t place, uint32_t cells)
  {
    const uint32_t pushing = __ballot_sync (ALL_LANES, cells != 0);

    if (cells != 0)
      words[n + __popc (pushing & ~(ALL_LANES << threadIdx.x % 32))] = make_uint2 (place, cells);
    n += __popc (pushing);
  }

  /* Calls `visit (i, j)` for cells until fewer than `least` words wait. */
  template <typename Visit>
  __device__ inline void
  settle (uint32_t least, Visit visit)
  {
    while (n >= least)
      {
        const uint32_t taken = min (n, 32), lane = threadIdx.x % 32;

        n -= taken;
        __syncwarp ();
        const uint2 word = lane < taken ? words[n + lane] : make_uint2 (0, 0);
        __syncwarp ();

        if (word.y != 0)
          visit (word.x & 0xFFFF, (word.x >> 16) * 32 + __clz (word.y & -word.y));
        push (word.x, word.y & (word.y - 1));
      }
  }

  template <typename Visit>
  __device__ inline void
  add (const Cells &cells, Visit visit)
  {
    if (!__any_sync (ALL_LANES,
                     cells.doubtful[0] | cells.doubtful[1] | cells.doubtful[2] | cells.doubtful[3]))
      return;

#pragma unroll
    for (int c = 0; c < COLUMNS; c++)
      push (cells.word << 16 | (cells.i + c), cells.doubtful[c]);
    settle (32, visit);
  }
};

/* By the definition, with a norm that the compiler knows. */
template <RecurrenceNorm NORM>
__device__ inline double
measure_cell (const RecurrenceTask &task, const RecurrenceTest &test, uint32_t i, uint32_t j)
{
  RecurrenceEmbedding embedding = task.embedding;

  embedding.norm = NORM;
  return recurrence_test_measure (&embedding, &test, i, j);
}

/* For counting. A doubtful cell is first written as a 1, and cleared if it does not recur. */
template <RecurrenceNorm NORM> struct BitSink
{
  const RecurrenceTask &task;
  const RecurrenceTest &test;
  uint32_t *const bits;
  const bool first_test;
  Doubts doubts;

  __device__ inline BitSink (const RecurrenceBatch &batch, const RecurrenceTile &tile,
                             uint32_t index)
      : task (batch.task), test (tile.tests[index]), bits (get_bits (batch, blockIdx.z)),
        first_test (index == 0)
  {
  }

  __device__ inline void
  decide (uint32_t i, uint32_t j) const
  {
    if (measure_cell<NORM> (task, test, i, j) > test.high)
      atomicAnd (&bits[j / 32 * task.width + i], ~(0x80000000U >> j % 32));
  }

  __device__ inline void
  take (Cells cells)
  {
    uint4 *out = reinterpret_cast<uint4 *> (bits + cells.word * task.width + cells.i);
    const uint4 before =
        first_test ? make_uint4 (ALL_LANES, ALL_LANES, ALL_LANES, ALL_LANES) : *out;

    *out = make_uint4 (before.x & (cells.below[0] | cells.doubtful[0]),
                       before.y & (cells.below[1] | cells.doubtful[1]),
                       before.z & (cells.below[2] | cells.doubtful[2]),
                       before.w & (cells.below[3] | cells.doubtful[3]));
    doubts.add (cells, [&] (uint32_t i, uint32_t j) { decide (i, j); });
  }

  __device__ inline void
  finish ()
  {
    doubts.settle (1, [&] (uint32_t i, uint32_t j) { decide (i, j); });
  }
};

/* For searching. Ties would queue up on a few counters in global memory, so the block first counts
 * in a small table of its own. */
template <RecurrenceNorm NORM> struct BinSink
{
  static constexpr uint32_t SLOTS = FILTER_THREADS;

  const RecurrenceTask &task;
  const RecurrenceTile &tile;
  RecurrenceBin *const bins;
  const bool banded;
  uint32_t *table; /* A bin for each slot, then its count; bin 0 marks a free slot. */
  uint32_t below = 0;
  Doubts doubts;

  /* The block must meet at a barrier before it takes any cells. */
  __device__ inline BinSink (const RecurrenceBatch &batch, const RecurrenceTile &of, uint32_t index)
      : task (batch.task), tile (of),
        bins (get_part<RecurrenceBin> (batch, blockIdx.z, batch.task.bins_at)),
        banded (touches_band (batch.task, of))
  {
    __shared__ uint32_t shared_table[2 * SLOTS];

    table = shared_table;
    table[threadIdx.x] = table[SLOTS + threadIdx.x] = 0;
  }

  __device__ inline void
  decide (uint32_t i, uint32_t j)
  {
    const RecurrenceTest &test = tile.tests[0];
    const unsigned long long key = recurrence_key (measure_cell<NORM> (task, test, i, j));

    below += key < recurrence_key (test.low);
    if (key < recurrence_key (test.low) || key > recurrence_key (test.high))
      return;

    const uint32_t bin = 1 + ((key - recurrence_key (test.low)) >> tile.bin_shift);
    uint32_t owner = const_cast<volatile uint32_t *> (table)[bin % SLOTS];

    if (owner == 0)
      owner = atomicCAS (&table[bin % SLOTS], 0, bin);
    if (owner == 0 || owner == bin)
      atomicAdd (&table[SLOTS + bin % SLOTS], 1);
    else
      atomicAdd (&bins[bin].count, 1);

    /* These only ever grow, so a stale reading costs an atomic and no more. */
    if (~key > bins[bin].not_least)
      atomicMax (&bins[bin].not_least, ~key);
    if (key > bins[bin].greatest)
      atomicMax (&bins[bin].greatest, key);
  }

  __device__ inline void
  take (Cells cells)
  {
#pragma unroll
    for (int c = 0; banded && c < COLUMNS; c++)
      {
        const uint32_t band = get_band (cells.i + c - tile.lag - cells.word * 32, task.band);

        cells.below[c] &= ~band;
        cells.doubtful[c] &= ~band;
      }
#pragma unroll
    for (int c = 0; c < COLUMNS; c++)
      below += __popc (cells.below[c]);
    doubts.add (cells, [&] (uint32_t i, uint32_t j) { decide (i, j); });
  }

  __device__ inline void
  finish ()
  {
    doubts.settle (1, [&] (uint32_t i, uint32_t j) { decide (i, j); });
    for (int lanes = 16; lanes > 0; lanes /= 2)
      below += __shfl_xor_sync (ALL_LANES, below, lanes);
    if (threadIdx.x % 32 == 0 && below > 0)
      atomicAdd (&bins[0].count, below);

    __syncthreads ();
    if (table[threadIdx.x] != 0)
      atomicAdd (&bins[table[threadIdx.x]].count, table[SLOTS + threadIdx.x]);
  }
};

/* What one thread of a staging kernel prepares for a filter. The threads of a tile take its columns
 * and then its rows; those beyond the tile's edge count as missing. */
struct StagedVector
{
  const RecurrenceTest &test;
  const bool is_x;
  const uint32_t index; /* Along its side. */
  const RecurrenceSide side;
  bool plain;

  __device__ inline StagedVector (const RecurrenceBatch &batch, uint32_t test_index)
      : test (batch.tiles[blockIdx.y].tests[test_index]),
        is_x (blockIdx.x * blockDim.x < batch.task.width),
        index (blockIdx.x * blockDim.x + threadIdx.x - (is_x ? 0 : batch.task.width)),
        side (is_x ? test.x : test.y)
  {
    const RecurrenceTile &tile = batch.tiles[blockIdx.y];
    const uint32_t kind =
        index < (is_x ? tile.width : tile.height) ? side.kinds[index] : RECURRENCE_VECTOR_MISSING;
    const uint32_t present = __brev (__ballot_sync (ALL_LANES, kind != RECURRENCE_VECTOR_MISSING));
    const uint32_t wild = __brev (__ballot_sync (ALL_LANES, kind == RECURRENCE_VECTOR_WILD));
    const size_t at =
        get_mask_offset (batch.task, blockIdx.y) + (blockIdx.x * blockDim.x + threadIdx.x) / 32;

    plain = kind == RECURRENCE_VECTOR_PLAIN;
    if (threadIdx.x % 32 == 0)
      {
        batch.present[at] = present;
        batch.wild[at] = wild;
      }
  }
};

static inline dim3
get_staging_grid (const RecurrenceBatch &batch)
{
  return dim3 ((batch.task.width + batch.task.height) / RECURRENCE_GRAIN, batch.n_tiles);
}
