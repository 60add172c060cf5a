/* Joins lines across the edges of tiles. Each column and each diagonal has one open run, which the
 * head of its next tile either extends or closes. */
#pragma once

#include "engine/devices.h"
#include "recurrence/plot.h"

/* Where one thread counts the lines that it closes. The few longer than `most_own` go straight into
 * the plot's counts, which other threads may share. */
typedef struct
{
  RecurrenceCounts *counts;
  guint64 *own[RECURRENCE_N_LINE_KINDS];
  gsize most_own;
  AssaySimd simd;
} RecurrenceTally;

/* Into `n` columns. `inner` is that of the plot's white lines. */
void recurrence_join_columns (const RecurrenceTally *tally, bool inner, RecurrenceRun *open,
                              const RecurrenceEnds *ends, gsize n);

/* Into `n` diagonals from index `first` on, whose lines count `weight` times. Only runs of 1s
 * matter there, so `open` has their length or 0, for every index. */
void recurrence_join_diagonals (const RecurrenceTally *tally, guint weight, guint32 *open,
                                gsize first, const RecurrenceDiagonal *diagonals, gsize n);

/* Adds a tile's histogram of the lengths up to `longest`, times 2^shift. */
void recurrence_join_histogram (guint64 *lines, const uint32_t *histogram, gsize longest,
                                guint shift);
