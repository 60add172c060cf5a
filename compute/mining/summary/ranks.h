/* Finds the values of some ranks in a column, by sweeps that narrow windows around them. The first
 * counts the values in even cells. Each later one gathers a window that is small enough and selects
 * there, or else counts it in finer cells. These are even in the doubles' bit patterns, so ties and
 * outliers cost a few more sweeps at most. */
#pragma once

#include "mining/summary/pool.h"
#include "mining/summary/summary.h"

typedef struct SummaryRanks SummaryRanks;

/* `column` has its totals and some values. `most_gathered` is for all its windows together. A
 * sweep brings this process at most `own_rows` of the values. If it is the only process and they
 * are in memory, `values` are those, and else NULL. */
SummaryRanks *summary_ranks_new (const SummaryColumn *column, const SummaryRequest *request,
                                 gsize most_gathered, const double *values, gsize own_rows,
                                 GError **error);
void summary_ranks_free (SummaryRanks *self);

/* Whether it needs no more sweeps. */
gboolean summary_ranks_are_found (const SummaryRanks *self);

/* A stretch of the sweep, on several threads at once. */
void summary_ranks_add (SummaryRanks *self, const double *values, gsize n);

/* Where processes divide the rows, they pool what they found before the sweep is ended. */
void summary_ranks_add_to_pool (SummaryRanks *self, SummaryPool *pool);
gboolean summary_ranks_end_sweep (SummaryRanks *self, const AssayJob *job, GError **error);

/* For one of the request's probabilities. */
double summary_ranks_get_quantile (const SummaryRanks *self, double probability);

/* The share `t` of the way from `a` to `b`. */
double summary_interpolate (double a, double b, double t);
