#include "mining/summary/reference.h"

#include <math.h>

#include "base/select.h"
#include "mining/summary/histogram.h"
#include "mining/summary/ranks.h"

/* Neumaier's sum of the powers of x - centre. */
static long double
add_up (const double *x, gsize n, long double centre, int power)
{
  long double sum = 0, lost = 0;

  for (gsize i = 0; i < n; i++)
    {
      const long double term = (x[i] - centre) * (power == 2 ? x[i] - centre : 1),
                        next = sum + term;

      lost += fabsl (sum) >= fabsl (term) ? (sum - next) + term : (term - next) + sum;
      sum = next;
    }
  return sum + lost;
}

static void
find_moments (SummaryColumn *column, const double *sorted, gsize n)
{
  const long double sum = add_up (sorted, n, 0, 1);

  column->min = sorted[0];
  column->max = sorted[n - 1];
  column->sum = (double) sum;
  column->mean = (double) (sum / n);
  if (n < 2)
    return;

  const long double offset = add_up (sorted, n, column->mean, 1);
  const long double variance =
      (add_up (sorted, n, column->mean, 2) - offset * offset / n) / (n - 1);

  column->variance = (double) variance;
  column->sd = (double) sqrtl (variance);
}

static void
count_bins (SummaryColumn *column, const double *sorted, gsize n)
{
  for (gsize i = 0, bin = 0; i < n; i++)
    {
      while (bin + 1 < column->bins && column->edges[bin + 1] <= sorted[i])
        bin++;
      if (sorted[i] < column->edges[0])
        column->below++;
      else if (sorted[i] > column->edges[column->bins])
        column->above++;
      else
        column->counts[bin]++;
    }
}

Summary *
summary_reference (const double *values, gsize n, const SummaryRequest *request)
{
  Summary *summary = g_new (Summary, 1);
  SummaryColumn *column = g_new (SummaryColumn, 1);
  g_autofree double *sorted = g_new0 (double, n + 1);

  *summary = (Summary){ 1, column, n };
  *column =
      (SummaryColumn){ 0, NAN, NAN, NAN, NAN, NAN, NAN, g_new (double, request->n_probabilities) };
  for (gsize i = 0; i < n; i++)
    if (!isnan (values[i]))
      sorted[column->count++] = values[i];
  assay_sort (sorted, column->count);

  for (gsize q = 0; q < request->n_probabilities; q++)
    {
      const double position = (double) (MAX (column->count, 1) - 1) * request->probabilities[q];
      const double quantile =
          summary_interpolate (sorted[(gsize) floor (position)], sorted[(gsize) ceil (position)],
                               position - floor (position));

      column->quantiles[q] = column->count > 0 ? quantile : NAN;
    }
  if (column->count > 0)
    {
      find_moments (column, sorted, column->count);
      summary_histogram_begin (column, request, NULL);
      count_bins (column, sorted, column->count);
    }
  return summary;
}
