/* The slopes of a point that are nearest to a cut, from below and from above. */
#pragma once

#include "regression/fit.h"

/* Sets means[p] to the mean of those two for each p in `points`, which must have both. `order` is
 * that of all the problem's points at the cut. Takes linear time, however many are asked for. */
gboolean slopes_average_nearest (AssayJob *job, const RegressionProblem *problem, double slope,
                                 const guint32 *order, const guint32 *points, gsize n_points,
                                 double *means, GError **error);
