#include <math.h>
#include <string.h>

#include "regression/linear/linear.h"

AssayCost
regression_ols_estimate (gsize n, guint predictors, gsize problems, gsize starts)
{
  const double columns = predictors + 2;

  return (AssayCost){ problems * (2e-7 + 4e-10 * n * columns * columns), INFINITY };
}

static double
estimate (gconstpointer data, gsize index)
{
  const RegressionProblem *problem = &((const RegressionBatch *) data)->problems[index];

  return regression_ols_estimate (problem->n, problem->predictors, 1, 0).cpu_seconds;
}

static gboolean
fit_one (gpointer data, gsize index, const RegressionTeam *team, GError **error)
{
  const RegressionBatch *batch = data;
  const RegressionProblem *problem = &batch->problems[index];
  RegressionFit *fit = &batch->fits[index];
  g_autofree RegressionQr *qr = regression_qr_new (problem->predictors);
  double coefficients[REGRESSION_MAX_TERMS];

  if (!regression_qr_factor (qr, team, problem, NULL, NULL, error))
    return FALSE;
  regression_qr_solve (qr, coefficients);
  fit->intercept = coefficients[0];
  memcpy (fit->slopes, coefficients + 1, problem->predictors * sizeof (double));
  fit->objective = regression_qr_get_squares (qr, qr->terms, qr->terms);
  fit->exact = TRUE;
  return TRUE;
}

gboolean
regression_ols (AssayJob *job, const RegressionBatch *batch, GError **error)
{
  const RegressionTasks tasks = { batch->n, estimate, fit_one, (gpointer) batch, batch->n };

  return regression_team_share (&(RegressionTeam){ job, TRUE }, &tasks, error);
}
