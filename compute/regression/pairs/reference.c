
#include "base/select.h"
#include "regression/pairs/pairs.h"
#include "regression/pairs/search.h"

static double
get_radius (const RegressionProblem *problem, PairsLine line, double *distances)
{
  for (gsize k = 0; k < problem->n; k++)
    distances[k] = pairs_distance (line, problem->x[k], problem->y[k]);
  assay_sort (distances, problem->n);
  return distances[problem->h - 1];
}

void
regression_lms_pairs_reference (const RegressionProblem *problem, RegressionFit *fit)
{
  const gsize n = problem->n;
  g_autofree double *scratch = g_new (double, n);
  g_autofree double *radii = g_new (double, (n * n));
  double least = INFINITY;
  PairsLine best = { INFINITY, INFINITY };

  for (gsize i = 0; i < n; i++)
    for (gsize j = i + 1; j < n; j++)
      {
        const PairsLine line = pairs_join (problem->x, problem->y, i, j);

        radii[i * n + j] = pairs_is_line (line) ? get_radius (problem, line, scratch) : NAN;
        least = fmin (least, radii[i * n + j]);
      }
  least = fmax (least, pairs_get_noise (problem, scratch));

  for (gsize i = 0; i < n; i++)
    for (gsize j = i + 1; j < n; j++)
      {
        const PairsLine line = pairs_join (problem->x, problem->y, i, j);

        if (radii[i * n + j] <= pairs_tie_limit (least) && pairs_precedes (line, best))
          {
            best = line;
            fit->objective = radii[i * n + j] * radii[i * n + j];
          }
      }
  fit->slopes[0] = best.slope;
  fit->intercept = best.intercept;
  fit->exact = TRUE;
}
