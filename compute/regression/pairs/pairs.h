/* Least median of squares over the lines through two points (Ferreira, Carvalho and Fernandes
 * 2015).
 *
 * A line's radius is its h-th smallest |residual|. That is within a bound only if h residuals are,
 * so nearly every line is dismissed by a count in floats against the best radius so far. The few
 * that remain are judged in the same double arithmetic on every device, so the answer is that of
 * the definition. The time is cubic in the rows. */
#pragma once

#include "engine/plugin.h"
#include "regression/fit.h"

/* A larger problem is refused, and so is a batch that is more work than one problem of this size.
 */
#define REGRESSION_PAIRS_MAX_ROWS 20000

gboolean regression_lms_pairs (AssayJob *job, const RegressionBatch *batch, GError **error);

AssayCost regression_lms_pairs_estimate (gsize n, guint predictors, gsize problems, gsize starts);

/* The definition: sorts the residuals of every line. */
void regression_lms_pairs_reference (const RegressionProblem *problem, RegressionFit *fit);
