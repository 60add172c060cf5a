#include "regression/linear/reference.h"

#include <math.h>

#include "regression/linear/reweight.h"

/* Term 0 is the ones, and the one after the predictors is y. */
static long double
get_cell (const RegressionProblem *problem, gsize row, gsize term)
{
  if (term == 0)
    return 1;
  return term <= problem->predictors ? problem->x[(term - 1) * problem->n + row] : problem->y[row];
}

/* The normal equations, by Gauss-Jordan elimination. */
void
regression_least_squares_reference (const RegressionProblem *problem, const double *weights,
                                    double *coefficients)
{
  const gsize terms = problem->predictors + 1, width = terms + 1;
  g_autofree long double *a = g_new0 (long double, (terms * width));

  for (gsize i = 0; i < problem->n; i++)
    for (gsize j = 0; j < terms; j++)
      for (gsize k = 0; k < width; k++)
        a[j * width + k] += (weights != NULL ? weights[i] : 1) * get_cell (problem, i, j)
                            * get_cell (problem, i, k);

  for (gsize pivot = 0; pivot < terms; pivot++)
    for (gsize j = 0; j < terms; j++)
      {
        const long double factor = a[j * width + pivot] / a[pivot * width + pivot];

        for (gsize k = 0; k < width && j != pivot; k++)
          a[j * width + k] -= factor * a[pivot * width + k];
      }
  for (gsize j = 0; j < terms; j++)
    coefficients[j] = (double) (a[j * width + terms] / a[j * width + j]);
}

/* max(0, 1 − (r/reach)²) */
static double
get_nearness (const RegressionProblem *problem, const double *coefficients, gsize row, double reach)
{
  long double residual = problem->y[row];

  for (gsize j = 0; j <= problem->predictors; j++)
    residual -= coefficients[j] * get_cell (problem, row, j);
  return fmax (0, (double) (1 - (residual / reach) * (residual / reach)));
}

double
regression_s_scale_reference (const RegressionProblem *problem, const double *coefficients)
{
  double low = 1e-100, high = 1e100;

  for (int step = 0; step < 64; step++)
    {
      const double scale = sqrt (low * high);
      double sum = 0;

      for (gsize i = 0; i < problem->n; i++)
        sum += 1 - pow (get_nearness (problem, coefficients, i, REGRESSION_S_TUNING * scale), 3);
      if (sum > (double) (problem->n - problem->predictors - 1) / 2)
        low = scale;
      else
        high = scale;
    }
  return high;
}

void
regression_m_step_reference (const RegressionProblem *problem, double scale, double *coefficients)
{
  g_autofree double *weights = g_new (double, problem->n);

  for (gsize i = 0; i < problem->n; i++)
    weights[i] = pow (get_nearness (problem, coefficients, i, REGRESSION_M_TUNING * scale), 2);
  regression_least_squares_reference (problem, weights, coefficients);
}
