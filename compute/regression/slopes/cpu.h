/* The parts of a step (step.h) that one CPU thread does. */
#pragma once

#include <glib.h>
#include <stdatomic.h>

#include "regression/slopes/step.h"

/* What the threads of one sort share. */
typedef struct
{
  const SlopesStep *step;
  const SlopesStream *streams;
  SlopesColumns columns;
  SlopesItem *items, *spare;

  /* In a draw of pairs, each call below numbers its slopes on its own, and adds those it takes to
   * the values. Their number is exact if all are taken, and otherwise near the stream's. */
  SlopesValue *values;
  gsize capacity;
  atomic_size_t drawn;

  gboolean avx2;
} SlopesSort;

/* Two sorted runs of the items, side by side. */
typedef struct
{
  gsize first, middle, end;
} SlopesRuns;

/* Fills these places from the order of the base. `chosen` has a bit for each point. */
void slopes_load_items (const SlopesSort *sort, const guint32 *base, const guint8 *chosen,
                        gsize first, gsize end);

void slopes_sort_range (SlopesSort *sort, gsize first, gsize end);

/* Leaves out the items at either end that a merge would not move. */
SlopesRuns slopes_trim_runs (const SlopesSort *sort, SlopesRuns runs);

/* Writes the places from `first` to `end` of the runs' merge, to the spare items. */
void slopes_merge_part (SlopesSort *sort, SlopesRuns runs, gsize first, gsize end);

/* Turns drawn pairs into their slopes, or writes the residuals. */
void slopes_make_values (const SlopesSort *sort, gsize first, gsize end);

/* Answers picks that share a range, which it rearranges. Their ranks are scaled to the `count` that
 * the range came to hold. */
void slopes_pick (SlopesValue *values, gsize count, const SlopesPick *picks, gsize n,
                  double *picked);
