/* The distinct values of rounded series. Their distances tie in masses, and a tie on the threshold
 * is one that no float filter can decide. Knowing the levels avoids the commonest of those. */
#pragma once

#include "recurrence/series.h"
#include "recurrence/tile.h"

typedef struct RecurrenceLevels RecurrenceLevels;

/* Of all columns of both series, or NULL if there are too many. Free it with g_free(). */
RecurrenceLevels *recurrence_levels_new (const RecurrenceSeries *x, const RecurrenceSeries *y);

/* No measure lies between 0 and this. */
double recurrence_levels_get_least_measure (const RecurrenceLevels *self, RecurrenceNorm norm);

/* Moves each level to a whole number, such that two lie less than `*radius` apart exactly if their
 * own difference measures at most `limit`. Gives NULL if no difference comes near that limit, so
 * that nothing would be gained. */
double *recurrence_levels_untie (const RecurrenceLevels *self, RecurrenceNorm norm, double limit,
                                 double *radius);

/* One of the two series, with its levels in the `places` that recurrence_levels_untie() gave. */
RecurrenceSeries *recurrence_levels_move (const RecurrenceLevels *self, const double *places,
                                          const RecurrenceSeries *series, GError **error);
