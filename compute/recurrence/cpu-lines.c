/* Reads lines off a tile's bits. Columns, rows and diagonals are each gathered 64 at a time into
 * plain bit strings; the work on those then follows the number of runs, not of cells. */
#include "recurrence/cpu.h"

#include <string.h>

typedef uint16_t Positions __attribute__ ((vector_size (16)));

static Positions bits_of_byte[256];
static uint8_t count_of_byte[256];

__attribute__ ((constructor)) static void
fill_tables (void)
{
  for (int byte = 0; byte < 256; byte++)
    for (int bit = 0; bit < 8; bit++)
      if (byte >> bit & 1)
        bits_of_byte[byte][count_of_byte[byte]++] = bit;
}

/* One line: the bits from `begin` up to `end`. */
typedef struct
{
  const uint64_t *bits;
  const uint64_t *present; /* NULL if it has no gaps. */
  uint32_t begin, end;
} Line;

ASSAY_BODY uint32_t
count_words (uint32_t bits)
{
  return (bits + 63) / 64;
}

ASSAY_BODY uint32_t
get_bit (const uint64_t *words, uint32_t position)
{
  return words[position / 64] >> position % 64 & 1;
}

ASSAY_BODY uint32_t
get_colour (const Line *line, uint32_t position)
{
  return line->present != NULL && !get_bit (line->present, position)
             ? RECURRENCE_GAP
             : get_bit (line->bits, position);
}

ASSAY_BODY uint32_t *
get_histogram (const RecurrenceCpuTile *self, RecurrenceLines kind)
{
  return (uint32_t *) (self->partial + self->task->histograms_at)
         + (size_t) kind * (self->task->longest + 1);
}

/* Transposes `n` squares of 64 × 64 bits that stand side by side, all at once. */
ASSAY_BODY void
transpose (uint64_t *lines, size_t n)
{
  uint64_t low_halves = G_MAXUINT32;

#pragma GCC unroll 6
  for (size_t half = 32; half > 0; half /= 2, low_halves ^= low_halves << half)
    for (size_t r = 0; r < 64; r = (r + half + 1) & ~half)
      {
        uint64_t *restrict a = lines + r * n, *restrict b = lines + (r + half) * n;

        for (size_t w = 0; w < n; w++)
          {
            const uint64_t swapped = (a[w] >> half ^ b[w]) & low_halves;

            a[w] ^= swapped << half;
            b[w] ^= swapped;
          }
      }
}

/* Finds the words in which the colour changes, with a bit for each change inside the line. */
ASSAY_BODY uint32_t
find_busy_words (const Line *line, uint64_t *restrict changes, uint16_t *restrict busy)
{
  const uint32_t first = line->begin / 64, last = (line->end - 1) / 64;
  const uint64_t *restrict bits = line->bits, *restrict present = line->present;
  uint32_t n = 0;

  changes[first] = bits[first] ^ bits[first] << 1;
  for (size_t w = first + 1; w <= last; w++)
    changes[w] = bits[w] ^ (bits[w] << 1 | bits[w - 1] >> 63);
  for (size_t w = first; present != NULL && w <= last; w++)
    changes[w] |= present[w] ^ (present[w] << 1 | (w > 0 ? present[w - 1] >> 63 : 0));
  changes[first] &= G_MAXUINT64 << line->begin % 64 << 1;
  changes[last] &= G_MAXUINT64 >> (63 - (line->end - 1) % 64);

  for (uint32_t w = first; w <= last; w++)
    {
      busy[n] = w;
      n += changes[w] != 0;
    }
  return n;
}

/* Lists the positions inside the line at which the colour changes. They come at random, so this
 * has no branch on them: each byte writes eight positions, and the next overwrites the surplus. */
ASSAY_BODY uint32_t
find_changes (const Line *line, uint16_t *positions)
{
  uint64_t changes[RECURRENCE_CPU_LARGEST_SIDE / 64];
  uint16_t busy[RECURRENCE_CPU_LARGEST_SIDE / 64];
  const uint32_t n = find_busy_words (line, changes, busy);
  uint16_t *out = positions;

  for (uint32_t b = 0; b < n; b++)
    {
      const uint64_t word = changes[busy[b]];
      Positions base = (Positions){ 0 } + (uint16_t) (busy[b] * 64);

#pragma GCC unroll 8
      for (int shift = 0; shift < 64; shift += 8, base += 8)
        {
          const uint8_t byte = word >> shift;
          const Positions found = bits_of_byte[byte] + base;

          memcpy (out, &found, sizeof found);
          out += count_of_byte[byte];
        }
    }
  return out - positions;
}

ASSAY_BODY uint32_t
count_points (const Line *line)
{
  uint32_t points = 0;

  for (uint32_t w = line->begin / 64; w < count_words (line->end); w++)
    points += __builtin_popcountll (line->bits[w]);
  return points;
}

/* Counts and clears the runs of one or two 1s inside the words of a diagonal. They are most of its
 * runs, and the 0s around them are not counted. */
ASSAY_BODY void
take_shortest (uint64_t *bits, const Line *line, uint32_t *histogram)
{
  uint32_t ones = 0, twos = 0;

  for (size_t w = line->begin / 64 + 1, end = (line->end - 1) / 64; w < end; w++)
    {
      const uint64_t word = bits[w], zeros = ~word, ends = word & zeros << 1;
      const uint64_t one = ends & zeros >> 1, two = ends & word >> 1 & zeros >> 2;

      ones += __builtin_popcountll (one);
      twos += __builtin_popcountll (two);
      bits[w] = word ^ (one + two * 3);
    }
  histogram[1] += ones;
  histogram[2] += twos;
}

/* Counts the runs between the first change and the last, and gives the two outside those. `white`
 * may be NULL. */
ASSAY_BODY RecurrenceEnds
scan_line (const RecurrenceCpuTile *self, const Line *line, uint32_t *black, uint32_t *white)
{
  const uint16_t *changes = self->changes;
  const uint32_t n = find_changes (line, self->changes);
  const uint32_t colour = get_colour (line, line->begin);

  if (n == 0)
    return (RecurrenceEnds){ recurrence_run (line->end - line->begin, colour, RECURRENCE_GAP) };

  if (line->present == NULL && white == NULL)
    for (size_t c = colour == RECURRENCE_BLACK; c + 1 < n; c += 2)
      black[changes[c + 1] - changes[c]]++;
  else if (line->present == NULL)
    {
      uint32_t *second = colour == RECURRENCE_BLACK ? white : black;
      uint32_t *third = colour == RECURRENCE_BLACK ? black : white;

      for (size_t c = 0; c + 2 < n; c += 2)
        {
          second[changes[c + 1] - changes[c]]++;
          third[changes[c + 2] - changes[c + 1]]++;
        }
      if (n % 2 == 0)
        second[changes[n - 1] - changes[n - 2]]++;
    }
  else
    for (uint32_t c = 0, before = colour, now = get_colour (line, changes[0]); c + 1 < n; c++)
      {
        const uint32_t after = get_colour (line, changes[c + 1]);

        (now == RECURRENCE_BLACK ? black : white)[changes[c + 1] - changes[c]] +=
            recurrence_is_line (now, before, after, self->task->inner);
        before = now;
        now = after;
      }

  const uint32_t last = changes[n - 1];
  return (RecurrenceEnds){
    recurrence_run (changes[0] - line->begin, colour, get_colour (line, changes[0])),
    recurrence_run (line->end - last, get_colour (line, last), get_colour (line, last - 1)),
  };
}

/* Scans the 64 gathered lines from `first` on, of `n` in all, each `length` long. */
ASSAY_BODY void
scan_gathered (const RecurrenceCpuTile *self, uint32_t first, uint32_t n, uint32_t length,
               const uint64_t *present_across, const uint64_t *present_along, RecurrenceEnds *ends)
{
  uint32_t *black = get_histogram (self, RECURRENCE_VERTICAL_LINES);
  uint32_t *white = get_histogram (self, RECURRENCE_WHITE_LINES);

  for (uint32_t index = first; index < MIN (first + 64, n); index++)
    {
      const uint64_t *bits = self->lines + (size_t) (index - first) * count_words (length);

      if (!self->tile->has_gaps)
        ends[index] = scan_line (self, &(Line){ bits, NULL, 0, length }, black, white);
      else if (get_bit (present_across, index))
        ends[index] = scan_line (self, &(Line){ bits, present_along, 0, length }, black, white);
      else
        ends[index].head = recurrence_run (length, RECURRENCE_GAP, RECURRENCE_GAP);
    }
}

ASSAY_BODY void
scan_columns (const RecurrenceCpuTile *self)
{
  const uint32_t width = self->tile->width, height = self->tile->height;
  const size_t pitch = self->task->width, across = count_words (width), up = count_words (height);
  uint64_t *restrict lines = self->lines;
  const uint64_t *restrict bits = self->bits;

  for (uint32_t i = 0; i < width; i += 64)
    {
      for (size_t w = 0; w < up; w++)
        for (size_t r = 0; r < 64; r++)
          lines[r * up + w] = bits[w * pitch + i + r];
      scan_gathered (self, i, width, height, self->present_x, self->present_y,
                     (RecurrenceEnds *) (self->partial + self->task->columns_at));
    }

  for (uint32_t j = 0; self->tile->mirrored && j < height; j += 64)
    {
      for (size_t b = 0; b < across; b++)
        for (size_t r = 0; r < 64; r++)
          lines[r * across + b] = bits[j / 64 * pitch + b * 64 + r];
      transpose (lines, across);
      scan_gathered (self, j, height, width, self->present_y, self->present_x,
                     (RecurrenceEnds *) (self->partial + self->task->rows_at));
    }
}

/* The 64 bits from `shift` on in two words. */
ASSAY_BODY uint64_t
funnel (uint64_t low, uint64_t high, uint32_t shift)
{
  return low >> shift | high << 1 << (63 - shift);
}

/* The cells that are not missing on diagonal 64 × `up` + `shift`. */
ASSAY_BODY uint32_t
count_present (const RecurrenceCpuTile *self, int up, uint32_t shift, int first, int end)
{
  const int words = (int) count_words (self->tile->height);
  uint32_t cells = 0;

  for (int b = first; b < end; b++)
    cells += __builtin_popcountll (self->present_x[b]
                                   & funnel (b + up >= 0 ? self->present_y[b + up] : 0,
                                             b + up + 1 < words ? self->present_y[b + up + 1] : 0,
                                             shift));
  return cells;
}

/* Diagonals 64 × `up` and the next 63, over the blocks of columns from `first` up to `end`.
 * Shifting each column down by its own index turns diagonals into rows. */
ASSAY_BODY void
gather_diagonals (const RecurrenceCpuTile *self, int up, int first, int end)
{
  static const uint64_t nothing[64];
  const size_t pitch = self->task->width, n = end - first;
  uint64_t *restrict lines = self->lines;

  for (int b = first; b < end; b++)
    {
      const int word = b + up;
      const uint64_t *block = self->bits + (size_t) b * 64;
      const uint64_t *low = word >= 0 ? block + word * pitch : nothing;
      const uint64_t *high =
          word + 1 < (int) count_words (self->tile->height) ? block + (word + 1) * pitch : nothing;

      for (size_t r = 0; r < 64; r++)
        lines[r * n + b - first] = funnel (low[r], high[r], r);
    }
  transpose (lines, n);
}

ASSAY_BODY void
scan_diagonals (const RecurrenceCpuTile *self)
{
  const int width = (int) self->tile->width, height = (int) self->tile->height;
  const int across = (int) count_words (width), words = (int) count_words (height);
  uint32_t *histogram = get_histogram (self, RECURRENCE_DIAGONAL_LINES);
  RecurrenceDiagonal *diagonals =
      (RecurrenceDiagonal *) (self->partial + self->task->diagonals_at) + self->task->width;

  for (int up = -across; up < words; up++)
    {
      const int first = MAX (0, -up - 1), end = MIN (across, words - up);

      gather_diagonals (self, up, first, end);
      for (int k = MAX (up * 64, 1 - width); k < MIN (up * 64 + 64, height); k++)
        {
          uint64_t *bits = self->lines + (size_t) (k - up * 64) * (end - first);
          const Line line = { bits, NULL, MAX (0, -k) - first * 64,
                              MIN (width, height - k) - first * 64 };

          diagonals[k].points = count_points (&line);
          if ((uint32_t) ABS (self->tile->lag + k) >= self->task->theiler)
            {
              take_shortest (bits, &line, histogram);
              diagonals[k].ends = scan_line (self, &line, histogram, NULL);
            }
          diagonals[k].cells = self->tile->has_gaps
                                   ? count_present (self, up, k - up * 64, first, end)
                                   : line.end - line.begin;
        }
    }
}

ASSAY_AVX2 static void
scan_columns_avx2 (const RecurrenceCpuTile *self)
{
  scan_columns (self);
}

ASSAY_AVX2 static void
scan_diagonals_avx2 (const RecurrenceCpuTile *self)
{
  scan_diagonals (self);
}

void
recurrence_cpu_scan_columns (const RecurrenceCpuTile *self)
{
  if (self->simd == ASSAY_SIMD_AVX2)
    scan_columns_avx2 (self);
  else
    scan_columns (self);
}

void
recurrence_cpu_scan_diagonals (const RecurrenceCpuTile *self)
{
  if (self->simd == ASSAY_SIMD_AVX2)
    scan_diagonals_avx2 (self);
  else
    scan_diagonals (self);
}
