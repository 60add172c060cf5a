#include "regression/slopes/slopes.h"

#include <glib/gi18n-lib.h>

#include "regression/slopes/devices.h"

static gboolean
fit (AssayJob *job, SlopesMethod method, const RegressionBatch *batch, GError **error)
{
  for (gsize p = 0; p < batch->n; p++)
    if (batch->problems[p].n >= SLOPES_CHOSEN)
      return assay_fail (error, ASSAY_ERROR_INPUT,
                         _ ("This --method fits at most 2,147,483,647 rows at once."));

  return slopes_fit_batch (job, method, batch, error);
}

gboolean
regression_theil_sen (AssayJob *job, const RegressionBatch *batch, GError **error)
{
  return fit (job, SLOPES_THEIL_SEN, batch, error);
}

gboolean
regression_repeated_median (AssayJob *job, const RegressionBatch *batch, GError **error)
{
  return fit (job, SLOPES_REPEATED_MEDIAN, batch, error);
}

/* The last two are a GPU's seconds, besides those that it waits between steps. */
static AssayCost
estimate (gsize n, gsize problems, double per_problem, double per_point)
{
  const double points = (double) n * (double) problems;
  const double waiting = MIN (3.5e-5 * sqrt ((double) n), 2.2e-3);

  return (AssayCost){ 9e-7 * points,
                      waiting + per_problem * (double) problems + per_point * points };
}

AssayCost
regression_theil_sen_cost (gsize n, guint predictors, gsize problems, gsize starts)
{
  return estimate (n, problems, 5e-6, 1.5e-8);
}

AssayCost
regression_repeated_median_cost (gsize n, guint predictors, gsize problems, gsize starts)
{
  return estimate (n, problems, 2.5e-5, 4.8e-8);
}
