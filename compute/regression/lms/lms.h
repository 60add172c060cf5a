/* The exact least median of squares, by branch and bound.
 *
 * At slope a, sort u = y - a x. Window k runs from rank k to rank k + h - 1, and the best line lies
 * in the middle of the narrowest window at any slope. The search cuts the plane of (a, k) into
 * boxes. Each u is monotonic in a, rounding included, so it stays between its values at a box's two
 * slopes; histograms of those bound every window in the box from below, and one at its middle slope
 * bounds the optimum from above. A box that cannot reach the best width is dropped. The others keep
 * only the points that can be at an edge of their windows, and are split until those are so few
 * that the slopes of their pairs, among which the optimum is, can all be tried.
 *
 * Devices only count, filter and try pairs. Every decision is the host's, from the same arithmetic
 * in floats and doubles, so the search takes the same path everywhere. */
#pragma once

#include "engine/plugin.h"
#include "regression/fit.h"

/* Ranks and indices are 32 bits. */
#define REGRESSION_LMS_MAX_ROWS 1000000000

gboolean regression_lms (AssayJob *job, const RegressionBatch *batch, GError **error);
AssayCost regression_lms_estimate (gsize n, guint predictors, gsize problems, gsize starts);

/* The definition: every window at every pair slope. */
void regression_lms_reference (const RegressionProblem *problem, RegressionFit *fit);
