/* The CPU's passes over the rows in one concentration step. */
#pragma once

#include "engine/job.h"
#include "regression/lts/step.h"

#define LTS_BINS 512

typedef struct
{
  guint32 counts[LTS_BINS];
  gsize first_nearby;
} LtsSlice;

typedef struct
{
  const LtsSet *set;
  gsize p;
  const double *coefficients;
  gboolean avx2;
  gsize slice_rows, n_slices;

  LtsSlice *slices;
  double *algebra, *residuals, *chunk_sums;
  double *nearby;  /* The distances in the bin of the h-th. */
  double *columns; /* A chunk of the kept rows, with zeros for the others, for each thread. */

  gint64 first_bin, bin;
  double threshold;
  gsize tied_rows; /* A row at the threshold is kept if it is among the first so many. */
} LtsStep;

/* Leaves in `algebra` the sums over the h rows nearest the fit. If `shared`, the job's threads
 * share each pass, and it must be called by the thread that drives the job. */
gboolean lts_sum_nearest (LtsStep *self, AssayJob *job, gboolean shared, GError **error);
