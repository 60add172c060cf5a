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

AssayCost
regression_theil_sen_cost (gsize n, guint predictors, gsize problems, gsize starts)
{
  const double points = (double) n * (double) problems;

  return (AssayCost){ 1e-6 * points, 2e-3 + 1.5e-8 * points };
}

AssayCost
regression_repeated_median_cost (gsize n, guint predictors, gsize problems, gsize starts)
{
  const double points = (double) n * (double) problems;

  return (AssayCost){ 1e-6 * points, 2e-3 + 6e-8 * points };
}
