/* Histograms that count each value against the very doubles that are their edges. */
#pragma once

#include "mining/summary/summary.h"

/* Gives a column that has its totals its edges, and counts of 0. */
gboolean summary_histogram_begin (SummaryColumn *column, const SummaryRequest *request,
                                  GError **error);

/* On several threads at once. */
void summary_histogram_add (SummaryColumn *column, const double *values, gsize n);
