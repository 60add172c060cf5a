/* Exact statistics of columns, each without its missing cells. The columns may still be in their
 * file: they are read in a few sweeps and never copied whole. There is no GPU path: the work on a
 * value is slight beside that of moving it. Ranks divide the rows, or each has a share of them, and
 * all get the bits that one would. */
#pragma once

#include "data/column.h"
#include "engine/job.h"

typedef struct
{
  const double *probabilities;
  gsize n_probabilities;
  gsize bins;       /* 0 for Sturges's rule. */
  double low, high; /* Of the histograms; NaN for each column's least and greatest value. */
} SummaryRequest;

/* What is undefined is NaN. */
typedef struct
{
  gsize count;
  double sum, min, max, mean, variance, sd;
  double *quantiles; /* One for each probability. */

  gsize bins;
  double *edges; /* [bins + 1] */
  guint64 *counts;
  guint64 below, above;
} SummaryColumn;

typedef struct
{
  gsize d;
  SummaryColumn *columns;
  gsize rows; /* Of all ranks. */
} Summary;

Summary *summary_compute (AssayJob *job, const AssayColumn *const *columns, gsize d,
                          const SummaryRequest *request, GError **error);
void summary_free (Summary *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Summary, summary_free)
