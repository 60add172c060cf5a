/* Reads lines and the picture off a tile's bits. Each thread follows one column, row or diagonal; a
 * warp turns squares of 32 × 32 bits so that every thread gets its own line's. */
#include "recurrence/gpu.h"

namespace
{

constexpr uint32_t THREADS = 256;

/* Shorter runs are counted in shared memory. Longer ones are rare by their very length. */
constexpr int SHORT = 1024;

/* From the white counters to the black ones, which puts equal lengths in different banks. */
constexpr int TO_BLACK = SHORT + 16;

/* Where the head of a line seems to start: so far back that it takes the path of long runs. */
constexpr int LONG_AGO = 1 << 29;

/* Thread m gets cell m of every thread's word. */
__device__ inline uint32_t
transpose (uint32_t word)
{
  uint32_t second_halves = 0x0000FFFF;

#pragma unroll
  for (uint32_t half = 16; half > 0; half /= 2, second_halves ^= second_halves << half)
    {
      const bool second = threadIdx.x & half;
      const uint32_t other = __shfl_xor_sync (ALL, word, half);
      const uint32_t kept = second ? second_halves : ~second_halves;

      word = (word & kept) | (__funnelshift_l (other, other, second ? half : 32 - half) & ~kept);
    }
  return word;
}

/* The counters of a block. */
struct Tally
{
  uint32_t *shared;
  uint32_t *white, *black; /* In global memory; `white` is null for diagonals. */
  bool inner;

  __device__ inline void
  add_long (uint32_t colour, int length) const
  {
    if (colour == RECURRENCE_BLACK)
      atomicAdd (&black[length], 1);
    else if (white != nullptr)
      atomicAdd (&white[length], 1);
  }
};

/* Follows the cells of one line from `begin` up to `end`, a word at a time. */
template <bool GAPS> struct Scanner
{
  const Tally &tally;
  const int begin, end;
  int start = LONG_AGO; /* The bit at which the open run began, counted in the word in hand. */
  int colour_offset = 0;
  uint32_t colour = 0, before = 0; /* Kept only with gaps; without, colours just alternate. */
  uint32_t last_bits = 0, last_present = 0;
  RecurrenceRun head = {};

  __device__ inline uint32_t
  get_colour () const
  {
    return GAPS ? colour : colour_offset != 0;
  }

  __device__ static inline uint32_t
  colour_at (int bit, uint32_t bits, uint32_t present)
  {
    return GAPS && !(present >> bit & 1) ? RECURRENCE_GAP : bits >> bit & 1;
  }

  /* Closes the open run at the first of `changes`. Only a word's first can be long. */
  template <bool FIRST>
  __device__ inline void
  close_run (uint32_t &changes, int position, uint32_t bits, uint32_t present)
  {
    const int bit = 31 - __clz (changes);
    const int length = start - bit;
    const uint32_t after = GAPS ? colour_at (bit, bits, present) : colour_offset == 0;
    const bool is_line = !GAPS || recurrence_is_line (colour, before, after, tally.inner);

    if (!FIRST || length < SHORT)
      {
        if (is_line)
          atomicAdd (&tally.shared[colour_offset + length], 1);
      }
    else if (length >= LONG_AGO / 2)
      head = recurrence_run (position + 31 - bit - begin, get_colour (), after);
    else if (is_line)
      tally.add_long (get_colour (), length);

    changes ^= 1U << bit;
    start = bit;
    colour_offset = GAPS ? (after & 1) * TO_BLACK : colour_offset ^ TO_BLACK;
    before = colour;
    colour = after;
  }

  /* `position` is that of the word's first cell. EDGE words may reach beyond the line's ends. */
  template <bool EDGE>
  __device__ inline void
  take (int position, uint32_t bits, uint32_t present)
  {
    uint32_t changes = bits ^ __funnelshift_r (bits, last_bits, 1);

    if (GAPS)
      changes |= present ^ __funnelshift_r (present, last_present, 1);
    last_bits = bits;
    last_present = present;

    if (EDGE)
      {
        changes &= get_span (begin + 1 - position, end - position);
        if (position <= begin && begin < position + 32)
          {
            colour = colour_at (31 - (begin - position), bits, present);
            colour_offset = (colour & 1) * TO_BLACK;
          }
      }

    if (changes != 0)
      {
        close_run<true> (changes, position, bits, present);
        while (changes != 0)
          close_run<false> (changes, position, bits, present);
      }
    start += 32;
  }

  /* `position` is that of the word after the last. */
  __device__ inline RecurrenceEnds
  finish (int position) const
  {
    const uint32_t now = get_colour ();

    if (head.length == 0)
      return { recurrence_run (end - begin, now, RECURRENCE_GAP), {} };
    return { head, recurrence_run (end - (position + 31 - start), now, GAPS ? before : !now) };
  }
};

/* Feeds a scanner the words from `first` up to `end`, of which `edges` at either end may reach
 * beyond the line. Each is fetched a turn before it is shaped and used. */
template <bool GAPS, typename Fetch, typename Shape>
__device__ inline RecurrenceEnds
scan (Scanner<GAPS> &scanner, int first, int end, int edges, const uint32_t *present, Fetch fetch,
      Shape shape)
{
  auto next = fetch (first);
  auto step = [&] (int word) {
    const uint32_t bits = shape (word, next);

    if (word + 1 < end)
      next = fetch (word + 1);
    return bits;
  };

  for (int word = first; word < end;)
    {
      scanner.template take<true> (word * 32, step (word), GAPS ? present[word] : ALL);
      if (++word >= first + edges)
        for (; word < end - edges; word++)
          scanner.template take<false> (word * 32, step (word), GAPS ? present[word] : ALL);
    }
  return scanner.finish (end * 32);
}

/* A column, or a row, which is a column of the mirror image. */
template <bool GAPS, bool ROW>
__device__ inline void
scan_upright (const RecurrenceBatch &batch, const RecurrenceTile &tile, const Tally &tally,
              int line)
{
  const RecurrenceTask &task = batch.task;
  const int lines = ROW ? tile.height : tile.width, length = ROW ? tile.width : tile.height;
  const int lane = threadIdx.x % 32;

  if (line - lane >= lines)
    return;

  const uint32_t *present = batch.present + get_mask_offset (task, blockIdx.y);
  const uint32_t *across = present + (ROW ? task.width / 32 : 0);
  const uint32_t *along = present + (ROW ? 0 : task.width / 32);
  const uint32_t *bits =
      get_bits (batch, blockIdx.y) + (ROW ? line / 32 * task.width + lane : line);
  const uint32_t stride = ROW ? 32 : task.width;
  const int on_diagonal = ROW ? line + tile.lag : line - tile.lag;
  const bool banded = touches_band (task, tile);
  const bool missing = !(across[line / 32] >> (31 - lane) & 1);

  /* A missing line is given no cells, and so no changes. */
  Scanner<GAPS> scanner = { tally, 0, missing ? 0 : length };
  const int words = (length + 31) / 32;
  const RecurrenceEnds ends = scan (
      scanner, 0, words, GAPS ? words : 1, along, [&] (int word) { return bits[word * stride]; },
      [&] (int word, uint32_t fetched) {
        const uint32_t cells = ROW ? transpose (fetched) : fetched;

        return banded ? cells & ~get_band (on_diagonal - word * 32, task.band) : cells;
      });

  get_part<RecurrenceEnds> (batch, blockIdx.y, ROW ? task.rows_at : task.columns_at)[line] =
      missing ? RecurrenceEnds{ recurrence_run (length, RECURRENCE_GAP, RECURRENCE_GAP), {} }
              : ends;
}

/* Shifting each column down by its own index turns diagonals into rows. */
__device__ inline void
scan_diagonal (const RecurrenceBatch &batch, const RecurrenceTile &tile, const Tally &tally, int k)
{
  const RecurrenceTask &task = batch.task;
  const int width = tile.width, height = tile.height, words = (height + 31) / 32;
  const int lane = threadIdx.x % 32, up = (k - lane) / 32;
  const int first = max (0, -up - 1), end = min ((width + 31) / 32, words - up);

  if (first >= end)
    return;

  const uint32_t *bits = get_bits (batch, blockIdx.y) + lane;
  const uint32_t pitch = task.width;
  const uint32_t counted = abs (tile.lag + k) >= task.theiler ? ALL : 0;
  Scanner<false> scanner = { tally, max (0, -k), min (width, height - k) };
  uint32_t points = 0, cells = max (scanner.end - scanner.begin, 0);

  const RecurrenceEnds ends = scan (
      scanner, first, end, 2, nullptr,
      [&] (int block) {
        const int word = block + up;

        return make_uint2 (word >= 0 ? bits[word * pitch + block * 32] : 0,
                           word + 1 < words ? bits[(word + 1) * pitch + block * 32] : 0);
      },
      [&] (int, uint2 fetched) {
        const uint32_t line = transpose (__funnelshift_l (fetched.y, fetched.x, lane));

        points += __popc (line);
        return line & counted;
      });

  if (tile.has_gaps)
    {
      const uint32_t *present_x = batch.present + get_mask_offset (task, blockIdx.y);
      const uint32_t *present_y = present_x + task.width / 32;

      cells = 0;
      for (int block = first, word = first + up; block < end; block++, word++)
        cells += __popc (present_x[block]
                         & __funnelshift_l (word + 1 < words ? present_y[word + 1] : 0,
                                            word >= 0 ? present_y[word] : 0, lane));
    }
  get_part<RecurrenceDiagonal> (batch, blockIdx.y,
                                task.diagonals_at)[(int) task.width + k] = { ends, points, cells };
}

/* The blocks of a tile take its diagonals, then its rows, then its columns: the dearest first. */
__global__ void
__launch_bounds__ (THREADS) scan_lines (const __grid_constant__ RecurrenceBatch batch,
                                        uint32_t diagonal_blocks, uint32_t row_blocks)
{
  __shared__ uint32_t counts[TO_BLACK + SHORT];
  const RecurrenceTask &task = batch.task;
  const RecurrenceTile &tile = batch.tiles[blockIdx.y];
  const bool diagonals = blockIdx.x < diagonal_blocks;
  const bool rows = !diagonals && blockIdx.x < diagonal_blocks + row_blocks;
  const int line =
      (blockIdx.x - (diagonals ? 0 : diagonal_blocks + (rows ? 0 : row_blocks))) * THREADS
      + threadIdx.x;
  uint32_t *histograms = get_part<uint32_t> (batch, blockIdx.y, task.histograms_at);
  const Tally tally = {
    counts,
    diagonals ? nullptr : histograms + RECURRENCE_WHITE_LINES * (task.longest + 1),
    histograms
        + (diagonals ? RECURRENCE_DIAGONAL_LINES : RECURRENCE_VERTICAL_LINES) * (task.longest + 1),
    task.inner,
  };

  if (rows && !tile.mirrored)
    return;
  for (int c = threadIdx.x; c < TO_BLACK + SHORT; c += THREADS)
    counts[c] = 0;
  __syncthreads ();

  if (diagonals)
    scan_diagonal (batch, tile, tally, line - (int) task.width);
  else if (rows && tile.has_gaps)
    scan_upright<true, true> (batch, tile, tally, line);
  else if (rows)
    scan_upright<false, true> (batch, tile, tally, line);
  else if (tile.has_gaps)
    scan_upright<true, false> (batch, tile, tally, line);
  else
    scan_upright<false, false> (batch, tile, tally, line);
  __syncthreads ();

  for (int length = threadIdx.x; length < SHORT; length += THREADS)
    {
      if (counts[TO_BLACK + length] > 0)
        atomicAdd (&tally.black[length], counts[TO_BLACK + length]);
      if (counts[length] > 0 && !diagonals)
        atomicAdd (&tally.white[length], counts[length]);
    }
}

/* A thread takes one column through `words` words of rows. */
__global__ void
draw_picture (const __grid_constant__ RecurrenceBatch batch, uint32_t words)
{
  const RecurrenceTask &task = batch.task;
  const RecurrenceTile &tile = batch.tiles[blockIdx.z];
  const uint32_t i = blockIdx.x * THREADS + threadIdx.x;

  if (i / 32 * 32 >= tile.width)
    return;

  const uint32_t *bits = get_bits (batch, blockIdx.z) + i;
  uint32_t *pixels = get_part<uint32_t> (batch, blockIdx.z, task.picture_at) + (i >> task.shift_x);
  const uint32_t step = 1U << min (task.shift_y, 5), lanes = 1U << min (task.shift_x, 5);
  const uint32_t end = min ((blockIdx.y + 1) * words * 32, tile.height);
  uint32_t points = 0;

  for (uint32_t j = blockIdx.y * words * 32; j < end; j += step)
    {
      points += __popc (bits[j / 32 * task.width] & get_span (j % 32, j % 32 + step)
                        & ~get_band (i - tile.lag - j / 32 * 32, task.band));
      if ((j + step) >> task.shift_y == j >> task.shift_y && j + step < end)
        continue;

      for (uint32_t distance = 1; distance < lanes; distance *= 2)
        points += __shfl_xor_sync (ALL, points, distance);
      if (i % lanes == 0 && points > 0)
        atomicAdd (&pixels[(j >> task.shift_y) * task.picture_width], points);
      points = 0;
    }
}

}

int
recurrence_launch_lines (const RecurrenceBatch *batch, void *opaque_stream)
{
  const cudaStream_t stream = static_cast<cudaStream_t> (opaque_stream);
  const RecurrenceTask &task = batch->task;
  const uint32_t diagonal_blocks = divide_up (task.width + task.height, THREADS);
  const uint32_t row_blocks = divide_up (task.height, THREADS);
  const uint32_t column_blocks = divide_up (task.width, THREADS);
  const uint32_t picture_words = 16;

  if (task.lines)
    scan_lines<<<dim3 (diagonal_blocks + row_blocks + column_blocks, batch->n_tiles), THREADS, 0,
                 stream>>> (*batch, diagonal_blocks, row_blocks);
  if (task.picture)
    draw_picture<<<dim3 (column_blocks, divide_up (task.height / 32, picture_words),
                         batch->n_tiles),
                   THREADS, 0, stream>>> (*batch, picture_words);
  return cudaGetLastError ();
}
