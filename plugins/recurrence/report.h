/* A study's values, tables, notes and warnings. */
#pragma once

#include "study.h"

/* Of one plot. */
void report_measures (const Study *study, const Outcome *outcome);
gboolean report_distributions (const Study *study, const RecurrenceCounts *counts, GError **error);

/* Of windows `step` vectors apart or, if that is 0, of a sweep. */
gboolean report_scan (const Study *study, const Outcome *outcomes, gsize n, gsize step,
                      GError **error);

/* What every run has: the embedding, how it was chosen, and the conventions in force. */
void report_embedding (const Study *study, const GArray *delay_scan, const GArray *dimension_scan);
