/* The measures of recurrence quantification, from a plot's counts. */
#pragma once

#include "recurrence/plot.h"

/* All are NaN where undefined. The counts among them stay far below 2^53. */
typedef struct
{
  double share;   /* Of the points in lines, those in long ones. */
  double count;   /* Of long lines. */
  double mean;    /* Their mean length. */
  double longest; /* Whatever the minimum. */
  double entropy;
} RecurrenceLineMeasures;

typedef struct
{
  double cells, points, rate, trend, divergence;
  RecurrenceLineMeasures lines[RECURRENCE_N_LINE_KINDS];
} RecurrenceMeasures;

/* `minima` holds the shortest long line of each kind. */
RecurrenceMeasures recurrence_measures (const RecurrenceShape *shape,
                                        const RecurrenceCounts *counts, const gint64 *minima);

/* NaN for a lag without cells. */
double recurrence_rate_at (const RecurrenceCounts *counts, gsize index);
