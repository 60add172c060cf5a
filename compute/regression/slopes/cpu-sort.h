/* The merge sort of a step (step.h) on the CPU. It moves only the items where two runs overlap, so
 * a cut near the base costs little. */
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
} SlopesSort;

/* Two sorted runs of the items, side by side. */
typedef struct
{
  gsize first, middle, end;
} SlopesRuns;

void slopes_sort_range (SlopesSort *sort, gsize first, gsize end);

/* Leaves out the items at either end that a merge would not move. */
SlopesRuns slopes_trim_runs (const SlopesSort *sort, SlopesRuns runs);

/* Writes the places from `first` to `end` of the runs' merge, to the spare items. */
void slopes_merge_part (SlopesSort *sort, SlopesRuns runs, gsize first, gsize end);
