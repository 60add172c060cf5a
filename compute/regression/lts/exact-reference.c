/* Sorts the rows at a slope between every two pair slopes, and fits every window afresh. */
#include <stdlib.h>

#include "regression/lts/exact.h"

typedef struct
{
  long double key;
  double x, y;
} Row;

static int
compare_rows (const void *a, const void *b)
{
  const Row *first = a, *second = b;

  if (first->key != second->key)
    return first->key < second->key ? -1 : 1;
  return (first->y > second->y) - (first->y < second->y);
}

static int
compare_slopes (const void *a, const void *b)
{
  const double first = *(const double *) a, second = *(const double *) b;

  return (first > second) - (first < second);
}

static void
offer_windows (const RegressionProblem *problem, long double slope, LtsChoice *choice)
{
  const double noise = lts_get_noise (problem->y, problem->n, problem->h);
  g_autofree Row *rows = g_new (Row, problem->n);

  for (gsize i = 0; i < problem->n; i++)
    rows[i] = (Row){ problem->y[i] - slope * problem->x[i], problem->x[i], problem->y[i] };
  qsort (rows, problem->n, sizeof *rows, compare_rows);

  for (gsize first = 0; first + problem->h <= problem->n; first++)
    {
      LtsMoments sums = { 0 };

      for (gsize i = first; i < first + problem->h; i++)
        lts_moments_add (&sums, rows[i].x, rows[i].y, 1);

      const LtsLine line = lts_moments_fit (&sums, (double) problem->h, noise);
      lts_choice_offer (choice, &line);
    }
}

void
lts_fit_exactly_reference (const RegressionProblem *problem, RegressionFit *fit)
{
  const double *x = problem->x, *y = problem->y;
  g_autofree double *slopes = g_new0 (double, (problem->n * problem->n));
  LtsChoice choice = lts_choice_new ();
  gsize n = 0;

  for (gsize i = 0; i < problem->n; i++)
    for (gsize j = 0; j < problem->n; j++)
      if (x[i] < x[j])
        slopes[n++] = (y[j] - y[i]) / (x[j] - x[i]);
  qsort (slopes, n, sizeof *slopes, compare_slopes);

  offer_windows (problem, slopes[0] - fabs (slopes[0]) - 1, &choice);
  for (gsize i = 0; i < n; i++)
    if (i + 1 == n)
      offer_windows (problem, slopes[i] + fabs (slopes[i]) + 1, &choice);
    else if (slopes[i] < slopes[i + 1])
      offer_windows (problem, ((long double) slopes[i] + slopes[i + 1]) / 2, &choice);

  fit->intercept = choice.line.coefficients[0];
  fit->slopes[0] = choice.line.coefficients[1];
  fit->objective = choice.line.objective;
  fit->exact = TRUE;
  lts_refit (problem, fit, slopes);
}
