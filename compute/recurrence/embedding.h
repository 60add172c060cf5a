/* Choosing the delay and the dimension from a series' first column. These run on the CPU. */
#pragma once

#include "engine/job.h"
#include "recurrence/series.h"

typedef enum
{
  RECURRENCE_DELAY_BY_INFORMATION,
  RECURRENCE_DELAY_BY_AUTOCORRELATION,
} RecurrenceDelayRule;

/* These append to `scan`, an array of doubles, what they measured on the way: the value at each lag
 * from 0, or the share of false neighbours in each dimension from 1. */
gboolean recurrence_choose_delay (AssayJob *job, const RecurrenceSeries *series,
                                  RecurrenceDelayRule rule, GArray *scan, gsize *delay,
                                  GError **error);
gboolean recurrence_choose_dimension (AssayJob *job, const RecurrenceSeries *series, gsize delay,
                                      gsize theiler, GArray *scan, gsize *dimension,
                                      GError **error);

/* A dimension with more false neighbours than this is only the best of a bad lot. */
#define RECURRENCE_ACCEPTABLE_FALSE 0.01

/* The first column with its statistics, or an error naming `flag` if it is constant. */
double *recurrence_dup_first_column (const RecurrenceSeries *series, const char *flag,
                                     RecurrenceStatistics *statistics, GError **error);
