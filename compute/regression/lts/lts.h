/* Least trimmed squares: the fit whose h smallest squared residuals have the least sum. A problem
 * with one predictor and few enough rows is solved exactly (exact.h), and any other by FAST-LTS
 * (fast.h). */
#pragma once

#include "engine/plugin.h"
#include "regression/fit.h"

#define REGRESSION_LTS_EXACT_ROWS 2000

gboolean regression_lts (AssayJob *job, const RegressionBatch *batch, GError **error);

AssayCost regression_lts_estimate (gsize n, guint predictors, gsize problems, gsize starts);

/* The definitions, plainly. The exact one takes a time of the order of n⁴. */
gboolean regression_lts_reference (AssayJob *job, const RegressionBatch *batch, GError **error);
