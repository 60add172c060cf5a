/* The host must keep up with a GPU, and colours come at random. So a stretch of lines is first
 * joined without branches, in vectors, and the runs that this closes are counted afterwards. */
#include "recurrence/join.h"

#include "base/simd.h"

#define STRETCH 256

/* Drops the zeros, and gives how many are left. */
ASSAY_BODY gsize
squeeze (const uint32_t *restrict all, gsize n, uint32_t *restrict kept)
{
  gsize n_kept = 0;

#pragma GCC unroll 4
  for (gsize i = 0; i < n; i++)
    {
      kept[n_kept] = all[i];
      n_kept += all[i] != 0;
    }
  return n_kept;
}

ASSAY_BODY void
count_line (const RecurrenceTally *tally, RecurrenceLines kind, gsize length, guint weight)
{
  if (length <= tally->most_own)
    tally->own[kind][length] += weight;
  else
    __atomic_fetch_add (&tally->counts->lines[kind][length], weight, __ATOMIC_RELAXED);
}

/* A finished run if it is a line, or else 0. */
ASSAY_BODY RecurrenceRun
keep_line (RecurrenceRun run, uint32_t after, uint32_t inner)
{
  return run
         & -recurrence_is_line (recurrence_run_colour (run), recurrence_run_neighbour (run), after,
                                inner);
}

ASSAY_BODY void
join_columns (const RecurrenceTally *tally, uint32_t inner, RecurrenceRun *restrict open,
              const RecurrenceEnds *restrict ends, gsize n)
{
  RecurrenceRun closed[2 * STRETCH], kept[2 * STRETCH];

  for (gsize i = 0; i < n; i++)
    {
      const RecurrenceRun last = open[i], head = ends[i].head, tail = ends[i].tail;
      const uint32_t colour = recurrence_run_colour (head), length = recurrence_run_length (head);
      const uint32_t extends = -(uint32_t) (recurrence_run_colour (last) == colour);
      const uint32_t goes_on = -(uint32_t) (tail == 0);
      const RecurrenceRun joined =
          recurrence_run (length, 0, 0)
          + ((last & extends)
             | (recurrence_run (0, colour, recurrence_run_colour (last)) & ~extends));

      closed[i] = keep_line (last, colour, inner) & ~extends;
      closed[n + i] = keep_line (joined, recurrence_run_neighbour (head), inner) & ~goes_on;
      open[i] = tail | (joined & goes_on);
    }

  for (gsize i = 0, end = squeeze (closed, 2 * n, kept); i < end; i++)
    count_line (tally, recurrence_run_colour (kept[i]), recurrence_run_length (kept[i]), 1);
}

/* The length of a run of 1s, or else 0. */
ASSAY_BODY uint32_t
get_black_length (RecurrenceRun run)
{
  return recurrence_run_length (run)
         & -(uint32_t) (recurrence_run_colour (run) == RECURRENCE_BLACK);
}

/* Diagonals in the band arrive with no 1s at their ends. */
ASSAY_BODY void
join_diagonals (const RecurrenceTally *tally, guint weight, guint32 *restrict open,
                guint32 *restrict points, guint32 *restrict cells,
                const RecurrenceDiagonal *restrict diagonals, gsize n)
{
  uint32_t closed[STRETCH], kept[STRETCH];

  for (gsize k = 0; k < n; k++)
    {
      const RecurrenceRun head = diagonals[k].ends.head, tail = diagonals[k].ends.tail;
      const uint32_t length = open[k] + get_black_length (head);
      const uint32_t goes_on =
          -(uint32_t) (recurrence_run_colour (head) == RECURRENCE_BLACK) & -(uint32_t) (tail == 0);

      closed[k] = length & ~goes_on;
      open[k] = (length & goes_on) | get_black_length (tail);
      points[k] += diagonals[k].points;
      cells[k] += diagonals[k].cells;
    }

  for (gsize k = 0, end = squeeze (closed, n, kept); k < end; k++)
    count_line (tally, RECURRENCE_DIAGONAL_LINES, kept[k], weight);
}

ASSAY_AVX2 static void
join_columns_avx2 (const RecurrenceTally *tally, uint32_t inner, RecurrenceRun *restrict open,
                   const RecurrenceEnds *restrict ends, gsize n)
{
  join_columns (tally, inner, open, ends, n);
}

ASSAY_AVX2 static void
join_diagonals_avx2 (const RecurrenceTally *tally, guint weight, guint32 *restrict open,
                     guint32 *restrict points, guint32 *restrict cells,
                     const RecurrenceDiagonal *restrict diagonals, gsize n)
{
  join_diagonals (tally, weight, open, points, cells, diagonals, n);
}

void
recurrence_join_columns (const RecurrenceTally *tally, bool inner, RecurrenceRun *open,
                         const RecurrenceEnds *ends, gsize n)
{
  for (gsize i = 0; i < n; i += STRETCH)
    if (tally->simd == ASSAY_SIMD_AVX2)
      join_columns_avx2 (tally, inner, open + i, ends + i, MIN (n - i, STRETCH));
    else
      join_columns (tally, inner, open + i, ends + i, MIN (n - i, STRETCH));
}

void
recurrence_join_diagonals (const RecurrenceTally *tally, guint weight, guint32 *open, gsize first,
                           const RecurrenceDiagonal *diagonals, gsize n)
{
  const RecurrenceCounts *counts = tally->counts;

  for (gsize k = 0; k < n; k += STRETCH)
    {
      guint32 *points = counts->lag_points + first + k, *cells = counts->lag_cells + first + k;
      const gsize some = MIN (n - k, STRETCH);

      if (tally->simd == ASSAY_SIMD_AVX2)
        join_diagonals_avx2 (tally, weight, open + first + k, points, cells, diagonals + k, some);
      else
        join_diagonals (tally, weight, open + first + k, points, cells, diagonals + k, some);
    }
}

/* Most lengths do not occur, and their counters are then not even touched. */
void
recurrence_join_histogram (guint64 *restrict lines, const uint32_t *restrict histogram,
                           gsize longest, guint shift)
{
  for (gsize first = 1; first <= longest; first += STRETCH)
    {
      const gsize end = MIN (first + STRETCH, longest + 1);
      uint32_t any = 0;

      for (gsize length = first; length < end; length++)
        any |= histogram[length];
      for (gsize length = first; any != 0 && length < end; length++)
        lines[length] += (guint64) histogram[length] << shift;
    }
}
