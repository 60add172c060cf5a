#include "regression/slopes/slopes.h"

#include <glib/gi18n-lib.h>

#include "regression/slopes/devices.h"

/* Where a point's cost is halfway from that in a small problem to that in a large one. */
#define SMALL_ROWS 300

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

/* From the costs of a point in a small problem and in a large one. A GPU also waits between steps.
 */
static AssayCost
estimate (gsize n, gsize problems, AssayCost small, AssayCost large)
{
  const double points = (double) n * (double) problems,
               share = (double) n / ((double) n + SMALL_ROWS);
  const double waiting = MIN (3e-4 + 1.8e-5 * sqrt ((double) n), 2.3e-3);

  return (AssayCost){
    points * (small.cpu_seconds + share * (large.cpu_seconds - small.cpu_seconds)),
    waiting + points * (small.gpu_seconds + share * (large.gpu_seconds - small.gpu_seconds))
  };
}

AssayCost
regression_theil_sen_estimate (gsize n, guint predictors, gsize problems, gsize starts)
{
  AssayCost cost = estimate (n, problems, (AssayCost){ 3.5e-7, 2e-8 }, (AssayCost){ 9e-7, 1.5e-8 });

  cost.gpu_seconds += 1.3e-6 * (double) problems;
  return cost;
}

AssayCost
regression_repeated_median_estimate (gsize n, guint predictors, gsize problems, gsize starts)
{
  return estimate (n, problems, (AssayCost){ 9e-7, 2.4e-7 }, (AssayCost){ 9e-7, 4.5e-8 });
}
