/* The methods that are built on least squares. They run on the CPU in any job, and take at most
 * REGRESSION_MAX_PREDICTORS predictors. */
#pragma once

#include "engine/plugin.h"
#include "regression/linear/qr.h"

/* Ordinary least squares. */
gboolean regression_ols (AssayJob *job, const RegressionBatch *batch, GError **error);
AssayCost regression_ols_estimate (gsize n, guint predictors, gsize problems, gsize starts);

/* The MM estimate, with Tukey's bisquare. The S step looks for the fit with the least robust scale:
 * each start is a fit through p rows, improved by one reweighting; the best few are reweighted
 * until they settle, and the best of those wins. A large problem's starts are judged on a sample of
 * its rows. The M step then reweights at that scale until the fit settles. The search may miss the
 * least scale, so the fit is never called exact. */
gboolean regression_mm (AssayJob *job, const RegressionBatch *batch, GError **error);
AssayCost regression_mm_estimate (gsize n, guint predictors, gsize problems, gsize starts);
