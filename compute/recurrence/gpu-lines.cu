/* Reads lines and the picture off a tile's bits. Each thread follows one column, row or diagonal; a
 * warp turns squares of 32 × 32 bits so that every thread gets its own line's. */
#include <type_traits>

#include "recurrence/gpu-scanner.h"

namespace
{

constexpr uint32_t THREADS = 128;

/* Scanning waits on latencies, so it wants as many threads on a multiprocessor as can be had. */
constexpr uint32_t SCAN_BLOCKS = fit_blocks (THREADS, 10);

/* Takes the words of a line from `word` up to `end`, of which EDGE at either end may reach beyond
 * it. The others are fetched four at a time. A tile's bits are too many for the cache, so the warp
 * meanwhile asks for the next four: word w lies at `words` + w × `stride`. */
template <int EDGE, typename Fetch, typename Take>
__device__ inline void
follow (int word, int end, const uint32_t *words, int stride, Fetch fetch, Take take)
{
  for (const int inner = word + EDGE; word < end; word++)
    {
#pragma unroll 1
      for (; word >= inner && word + 4 + EDGE <= end; word += 4)
        {
          const int ahead = word + 4 + threadIdx.x % 4;
          decltype (fetch (std::false_type (), 0)) fetched[4];

#pragma unroll
          for (int k = 0; k < 4; k++)
            fetched[k] = fetch (std::false_type (), word + k);
          if (ahead < end - EDGE)
            asm volatile("prefetch.global.L2 [%0];" ::"l"(words + ahead * stride));
#pragma unroll
          for (int k = 0; k < 4; k++)
            take (std::false_type (), word + k, fetched[k]);
        }
      take (std::true_type (), word, fetch (std::true_type (), word));
    }
}

/* A column, or a row, which is a column of the mirror image. PLAIN tiles have no gaps and no band.
 */
template <bool PLAIN, bool ROW>
__device__ inline void
scan_upright (const RecurrenceBatch &batch, const RecurrenceTile &tile, const Tally &tally,
              int line)
{
  const RecurrenceTask &task = batch.task;
  const int lines = ROW ? tile.height : tile.width, length = ROW ? tile.width : tile.height;
  const int lane = threadIdx.x % 32, last = (length - 1) / 32;

  if (line - lane >= lines)
    return;

  const uint32_t *present = batch.present + get_mask_offset (task, blockIdx.y);
  const uint32_t *across = present + (ROW ? task.width / 32 : 0);
  const uint32_t *along = present + (ROW ? 0 : task.width / 32);
  const uint32_t *bits =
      pin (get_bits (batch, blockIdx.y) + (ROW ? line / 32 * task.width + lane : line));
  const int stride = ROW ? 32 : task.width;
  const int on_diagonal = ROW ? line + tile.lag : line - tile.lag;
  const uint32_t line_present = (int) (across[line / 32] << lane) >> 31;
  const Transposer transpose;
  Scanner<!PLAIN> scanner = { tally, 0, length };

  auto take = [&] (auto edge, int word, uint32_t fetched) {
    const uint32_t cells = ROW ? transpose (fetched) : fetched;

    scanner.template take<edge.value> (
        word * 32, PLAIN ? cells : cells & ~get_band (on_diagonal - word * 32, task.band),
        PLAIN ? ALL_LANES : along[word] & line_present);
  };

  follow<1> (
      0, last + 1, bits, stride, [&] (auto, int word) { return __ldg (&bits[word * stride]); },
      take);
  get_part<RecurrenceEnds> (batch, blockIdx.y, ROW ? task.rows_at : task.columns_at)[line] =
      scanner.finish ((last + 1) * 32);
}

/* Counts and clears the runs of one or two 1s inside a word. They are most of the runs, and along a
 * diagonal the 0s around them are not counted. */
__device__ inline uint32_t
take_shortest (uint32_t bits, uint32_t &ones, uint32_t &twos)
{
  const uint32_t zeros = ~bits, ends = bits & zeros << 1;
  const uint32_t one = ends & zeros >> 1, two = ends & bits >> 1 & zeros >> 2;

  ones += __popc (one);
  twos += __popc (two);
  return bits ^ (one + two * 3);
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

  const uint32_t *bits = pin (get_bits (batch, blockIdx.y) + lane);
  const int pitch = task.width;
  const uint32_t counted = abs (tile.lag + k) >= task.theiler ? ALL_LANES : 0;
  const Transposer transpose;
  Scanner<false> scanner = { tally, max (0, -k), min (width, height - k) };
  uint32_t points = 0, cells = max (scanner.end - scanner.begin, 0), ones = 0, twos = 0;

  auto fetch = [&] (auto edge, int block) {
    const int word = block + up, at = word * pitch + block * 32;

    return make_uint2 (!edge.value || word >= 0 ? __ldg (&bits[at]) : 0,
                       !edge.value || word + 1 < words ? __ldg (&bits[at + pitch]) : 0);
  };
  auto take = [&] (auto edge, int block, uint2 fetched) {
    const uint32_t line = transpose (__funnelshift_l (fetched.y, fetched.x, lane));

    points += __popc (line);
    scanner.take<edge.value> (
        block * 32, edge.value ? line & counted : take_shortest (line & counted, ones, twos),
        ALL_LANES);
  };

  /* A warp's lines all begin in its first two blocks, and end in its last two. */
  follow<2> (first, end, bits + (up + 1) * pitch, pitch + 32, fetch, take);
  tally.add_short (tally.get_counters (RECURRENCE_BLACK), 1, ones);
  tally.add_short (tally.get_counters (RECURRENCE_BLACK), 2, twos);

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
  get_part<RecurrenceDiagonal> (batch, blockIdx.y, task.diagonals_at)[(int) task.width + k] = {
    scanner.finish (end * 32), points, cells
  };
}

/* The blocks of a tile take its diagonals, then its rows, then its columns: the dearest first. */
__global__ void
__launch_bounds__ (THREADS, SCAN_BLOCKS) scan_lines (const __grid_constant__ RecurrenceBatch batch,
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
  const bool plain = !tile.has_gaps && !touches_band (task, tile);
  uint32_t *histograms = get_part<uint32_t> (batch, blockIdx.y, task.histograms_at);
  const Tally tally = {
    pin (__cvta_generic_to_shared (counts)),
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
  else if (rows && plain)
    scan_upright<true, true> (batch, tile, tally, line);
  else if (rows)
    scan_upright<false, true> (batch, tile, tally, line);
  else if (plain)
    scan_upright<true, false> (batch, tile, tally, line);
  else
    scan_upright<false, false> (batch, tile, tally, line);
  __syncthreads ();

  for (int length = 1 + threadIdx.x; length < SHORT; length += THREADS)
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
        points += __shfl_xor_sync (ALL_LANES, points, distance);
      if (i % lanes == 0 && points > 0)
        atomicAdd (&pixels[(j >> task.shift_y) * task.picture_width], points);
      points = 0;
    }
}

/* The same for pixels of whole words, which those of a large plot are: a thread takes four columns
 * through one row of pixels. */
__global__ void
draw_coarse_picture (const __grid_constant__ RecurrenceBatch batch)
{
  const RecurrenceTask &task = batch.task;
  const RecurrenceTile &tile = batch.tiles[blockIdx.z];
  const uint32_t i = (blockIdx.x * THREADS + threadIdx.x) * 4;
  const uint32_t *bits = get_bits (batch, blockIdx.z) + i;
  const uint32_t first = blockIdx.y << (task.shift_y - 5);
  const uint32_t end = min (first + (1U << (task.shift_y - 5)), (tile.height + 31) / 32);
  const uint32_t lanes = 1U << min (task.shift_x - 2, 5);
  const bool banded = touches_band (task, tile);
  uint32_t points = 0;

#pragma unroll 4
  for (uint32_t word = i < tile.width ? first : end; word < end; word++)
    {
      const uint4 four = *reinterpret_cast<const uint4 *> (bits + word * task.width);
      const uint32_t columns[] = { four.x, four.y, four.z, four.w };

#pragma unroll
      for (int c = 0; c < 4; c++)
        points += __popc (banded ? columns[c] & ~get_band (i + c - tile.lag - word * 32, task.band)
                                 : columns[c]);
    }

  for (uint32_t distance = 1; distance < lanes; distance *= 2)
    points += __shfl_xor_sync (ALL_LANES, points, distance);
  if (threadIdx.x % lanes == 0 && points > 0)
    atomicAdd (get_part<uint32_t> (batch, blockIdx.z, task.picture_at)
                   + blockIdx.y * task.picture_width + (i >> task.shift_x),
               points);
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
  if (task.picture && task.shift_x >= 2 && task.shift_y >= 5)
    draw_coarse_picture<<<dim3 (divide_up (task.width, THREADS * 4), task.picture_height,
                                batch->n_tiles),
                          THREADS, 0, stream>>> (*batch);
  else if (task.picture)
    draw_picture<<<dim3 (column_blocks, divide_up (task.height / 32, picture_words),
                         batch->n_tiles),
                   THREADS, 0, stream>>> (*batch, picture_words);
  return cudaGetLastError ();
}
