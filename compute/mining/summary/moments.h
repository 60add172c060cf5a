/* The count, extremes, sum, mean and variance of a column, in two sweeps. */
#pragma once

#include "mining/summary/summary.h"

/* A sum with what rounding took from it. Long doubles also have the range for any square. */
typedef struct
{
  long double value, lost;
} SummarySum;

/* Of a block or of a whole column. */
typedef struct
{
  gsize count;
  double min, max;
  SummarySum sum;
} SummaryTotals;

#define SUMMARY_NO_TOTALS ((SummaryTotals){ 0, INFINITY, -INFINITY })

/* About the mean, likewise. */
typedef struct
{
  SummarySum deviations, squares;
} SummarySpread;

/* This and its like below write one result for each `block` values, with any alignment. */
void summary_totals_measure (const double *values, gsize n, gsize block, gpointer totals);
void summary_totals_merge (SummaryTotals *self, const SummaryTotals *more);
void summary_totals_finish (const SummaryTotals *self, SummaryColumn *column);

/* `column` has its totals. */
void summary_spread_measure (const SummaryColumn *column, const double *values, gsize n,
                             gsize block, gpointer spreads);
void summary_spread_merge (SummarySpread *self, const SummarySpread *more);
void summary_spread_finish (const SummarySpread *self, SummaryColumn *column);
