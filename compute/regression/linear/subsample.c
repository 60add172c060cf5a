#include "regression/linear/subsample.h"

#include "base/random.h"

double *
regression_take_rows (const RegressionProblem *problem, gsize rows, guint64 seed,
                      RegressionProblem *few)
{
  const gsize n = problem->n, predictors = problem->predictors;

  *few = *problem;
  if (rows >= n)
    return NULL;

  double *values = g_new (double, (rows * (predictors + 1)));
  for (gsize i = 0; i < rows; i++)
    {
      const gsize row = i * n / rows + assay_random (seed, i) % (n / rows);

      for (gsize j = 0; j < predictors; j++)
        values[j * rows + i] = problem->x[j * n + row];
      values[predictors * rows + i] = problem->y[row];
    }
  few->n = rows;
  few->x = values;
  few->y = values + predictors * rows;
  return values;
}
