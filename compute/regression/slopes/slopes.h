/* Lines from medians of pair slopes: Theil and Sen's, with Sen's interval, and Siegel's repeated
 * median. Both take one predictor and are exact, in near-linear time and linear memory.
 *
 * A pair slope is the true quotient of the true differences, rounded once (exact.h). The search for
 * the medians is in search.h, and the steps that it asks of a device are in step.h. */
#pragma once

#include "engine/plugin.h"
#include "regression/fit.h"

gboolean regression_theil_sen (AssayJob *job, const RegressionBatch *batch, GError **error);
gboolean regression_repeated_median (AssayJob *job, const RegressionBatch *batch, GError **error);

AssayCost regression_theil_sen_estimate (gsize n, guint predictors, gsize problems, gsize starts);
AssayCost regression_repeated_median_estimate (gsize n, guint predictors, gsize problems,
                                               gsize starts);
