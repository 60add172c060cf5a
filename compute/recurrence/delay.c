#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/error.h"
#include "base/memory.h"
#include "recurrence/embedding.h"

#define BINS 16

/* Lags that are measured together. Their sums are independent, so they fill vector registers while
 * each keeps its order. */
#define GROUP 16

typedef struct
{
  gsize rows;
  double *centred; /* 0 where missing, and for GROUP rows after the end. */
  double squares;
  guint8 *bins; /* BINS where missing. */
  gsize first_lag;
  double *values; /* From `first_lag` on. */
} Scan;

double *
recurrence_dup_first_column (const RecurrenceSeries *series, const char *flag,
                             RecurrenceStatistics *statistics, GError **error)
{
  *statistics = recurrence_statistics (series->values, series->rows, series->columns);
  if (statistics->min < statistics->max)
    return recurrence_series_dup_column (series, 0, series->rows, error);

  g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
               _ ("The series is constant, so --%s cannot be chosen from it. Give a number."),
               flag);
  return NULL;
}

static gboolean
measure_information (gpointer data, gsize index, guint thread, GError **error)
{
  const Scan *self = data;
  const gsize lag = self->first_lag + index;
  guint32 pairs[BINS + 1][BINS + 1] = { 0 };
  double earlier[BINS] = { 0 }, later[BINS] = { 0 }, n = 0, information = 0;

  for (gsize t = 0; t + lag < self->rows; t++)
    pairs[self->bins[t]][self->bins[t + lag]]++;

  for (int a = 0; a < BINS; a++)
    for (int b = 0; b < BINS; b++)
      {
        earlier[a] += pairs[a][b];
        later[b] += pairs[a][b];
        n += pairs[a][b];
      }
  for (int a = 0; a < BINS; a++)
    for (int b = 0; b < BINS; b++)
      if (pairs[a][b] > 0)
        information += pairs[a][b] / n * log (pairs[a][b] * n / (earlier[a] * later[b]));

  self->values[index] = n > 0 ? information : NAN;
  return TRUE;
}

static gboolean
measure_autocorrelations (gpointer data, gsize index, guint thread, GError **error)
{
  const Scan *self = data;
  const gsize lag = self->first_lag + index * GROUP;
  double sums[GROUP] = { 0 };

  for (gsize t = 0; t + lag < self->rows; t++)
    for (int g = 0; g < GROUP; g++)
      sums[g] += self->centred[t] * self->centred[t + lag + g];
  for (int g = 0; g < GROUP; g++)
    self->values[index * GROUP + g] = sums[g] / self->squares;
  return TRUE;
}

/* Whether `lag` is the answer, given the values up to `lag`, and one more for information. */
static gboolean
is_delay (const double *values, gsize lag, RecurrenceDelayRule rule)
{
  return rule == RECURRENCE_DELAY_BY_INFORMATION ? values[lag] <= values[lag + 1]
                                                 : values[lag] < 1 / G_E;
}

static gboolean
search (AssayJob *job, Scan *self, RecurrenceDelayRule rule, GArray *scan, gsize *delay,
        GError **error)
{
  const gboolean by_information = rule == RECURRENCE_DELAY_BY_INFORMATION;
  const gsize ahead = by_information ? 1 : 0;

  for (*delay = 1; *delay <= self->rows / 4; ++*delay)
    {
      /* Each round measures more lags than the last, since the answer is usually early. */
      while (scan->len <= *delay + ahead)
        {
          const gsize units = MIN (assay_job_get_threads (job) + scan->len / GROUP, 4096);

          self->first_lag = scan->len;
          g_array_set_size (scan, scan->len + units * (by_information ? 1 : GROUP));
          self->values = &g_array_index (scan, double, self->first_lag);
          if (!assay_job_for_each (job, units, 0,
                                   by_information ? measure_information : measure_autocorrelations,
                                   self, error))
            return FALSE;
        }
      if (is_delay (&g_array_index (scan, double, 0), *delay, rule))
        {
          g_array_set_size (scan, *delay + ahead + 1);
          return TRUE;
        }
    }
  return assay_fail (error, ASSAY_ERROR_INPUT,
                     _ ("No --delay was found up to a quarter of the series (%zu rows). "
                        "Give a number, or remove a trend first."),
                     self->rows / 4);
}

gboolean
recurrence_choose_delay (AssayJob *job, const RecurrenceSeries *series, RecurrenceDelayRule rule,
                         GArray *scan, gsize *delay, GError **error)
{
  RecurrenceStatistics all;
  g_autofree double *x = recurrence_dup_first_column (series, "delay", &all, error);
  g_autofree double *centred =
      x != NULL ? assay_new (double, series->rows + GROUP, _ ("the series"), error) : NULL;
  g_autofree guint8 *bins =
      centred != NULL ? assay_new (guint8, series->rows, _ ("the series"), error) : NULL;
  Scan self = { series->rows, centred, 0, bins };

  if (bins == NULL)
    return FALSE;

  for (gsize t = 0; t < series->rows; t++)
    {
      const double bin = floor ((x[t] - all.min) / (all.max - all.min) * BINS);

      bins[t] = isnan (x[t]) ? BINS : (guint8) fmin (bin, BINS - 1);
      centred[t] = isnan (x[t]) ? 0 : x[t] - all.mean;
      self.squares += centred[t] * centred[t];
    }
  return search (job, &self, rule, scan, delay, error);
}
