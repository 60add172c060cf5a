/* The definition, slow and plain, that the CPU and the GPU paths are held to. */
#pragma once

#include "recurrence/plot.h"

/* Of `plot` only the first vectors are used. `counts` comes from recurrence_counts_init(). */
void recurrence_count_reference (const RecurrenceShape *shape, const RecurrenceWanted *wanted,
                                 const RecurrencePlot *plot, const double *thresholds,
                                 gboolean strict, RecurrenceCounts *counts);

double recurrence_select_reference (const RecurrenceShape *shape, const RecurrencePlot *plot,
                                    double rate);
