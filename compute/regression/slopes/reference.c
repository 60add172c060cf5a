#include "regression/slopes/reference.h"

#include "base/select.h"
#include "regression/slopes/search.h"

static double
get_median (double *values, gsize n)
{
  const double lower = assay_select (values, n, (n - 1) / 2);

  return slopes_get_mean (lower, assay_select (values, n, n / 2));
}

/* Writes the slopes from point i to the points from `first` on, and gives their number. */
static gsize
list_slopes (const RegressionProblem *problem, gsize i, gsize first, double *slopes)
{
  const SlopesColumns columns = { problem->x, problem->y };
  gsize count = 0;

  for (gsize j = first; j < problem->n; j++)
    if (problem->x[j] != problem->x[i])
      slopes[count++] =
          slopes_round_slowly (slopes_get_point (columns, i), slopes_get_point (columns, j));
  return count;
}

/* A run of k equal values weighs k(k − 1)(2k + 5), a k-th of it for each. */
static unsigned __int128
weigh_ties (const double *values, gsize n)
{
  unsigned __int128 sum = 0;

  for (gsize i = 0; i < n; i++)
    {
      guint64 k = 0;

      for (gsize j = 0; j < n; j++)
        k += values[j] == values[i];
      sum += (unsigned __int128) (k - 1) * (2 * k + 5);
    }
  return sum;
}

static void
set_line (const RegressionProblem *problem, double slope, RegressionFit *fit)
{
  g_autofree double *heights = g_new (double, problem->n);

  for (gsize i = 0; i < problem->n; i++)
    heights[i] = problem->y[i] - slope * problem->x[i];
  fit->slopes[0] = slope;
  fit->intercept = get_median (heights, problem->n);
  fit->exact = TRUE;
}

void
regression_theil_sen_reference (const RegressionProblem *problem, RegressionFit *fit)
{
  const gsize n = problem->n;
  g_autofree double *slopes = g_new (double, n *(n - 1) / 2);
  gsize count = 0;
  guint64 ranks[2];

  for (gsize i = 0; i < n; i++)
    count += list_slopes (problem, i, i + 1, slopes + count);
  set_line (problem, get_median (slopes, count), fit);

  if (slopes_get_interval (n, count, weigh_ties (problem->x, n) + weigh_ties (problem->y, n),
                           ranks))
    {
      fit->slope_low = assay_select (slopes, count, ranks[0]);
      fit->slope_high = assay_select (slopes, count, ranks[1]);
    }
}

void
regression_repeated_median_reference (const RegressionProblem *problem, RegressionFit *fit)
{
  g_autofree double *slopes = g_new (double, problem->n), *medians = g_new (double, problem->n);

  for (gsize i = 0; i < problem->n; i++)
    medians[i] = get_median (slopes, list_slopes (problem, i, 0, slopes));
  set_line (problem, get_median (medians, problem->n), fit);
}
