/* Exact LTS for one predictor (Hössjer 1995). The best h rows are those nearest their own line, so
 * they are a window of the rows sorted by y - slope x, and that order changes only at pair slopes.
 * A sweep through those meets every window that there is, in a time of the order of n² log n.
 *
 * The slopes are cut into slabs at quantiles of a sample, and each slab is swept on its own from a
 * fresh sort (sweep.h). A slope that many pairs share is a quantile, so it falls between two slabs
 * and its swaps cost nothing. Bounds spare most slabs the sweep. The cuts depend only on the
 * problem, and every device does the same arithmetic within a slab. */
#pragma once

#include "engine/round.h"
#include "regression/fit.h"
#include "regression/lts/sweep.h"

gboolean lts_fit_exactly (AssayJob *job, const RegressionBatch *batch, GError **error);

void lts_fit_exactly_reference (const RegressionProblem *problem, RegressionFit *fit);

/* Fits the h rows nearest the winning line afresh, so that its last bits do not depend on the way
 * that the sweep came to them. FALSE, with the winner left as it is, if those are other rows than
 * its own, as rounding makes them in an exact fit. `scratch` holds 2 n values. */
gboolean lts_refit (const RegressionProblem *problem, RegressionFit *fit, double *scratch);

/* Of one problem's slabs, keeps those that may hold its best line, and gives their number. */
gsize lts_drop_slabs (LtsSlab *slabs, gsize n_slabs);

/* These give each slab's best line. `space` is the greatest lts_sweep_size(). */
gboolean lts_sweep_on_cpu (AssayWorker *worker, const LtsSlab *slabs, gsize n, gsize space,
                           LtsLine *lines, GError **error);
gboolean lts_sweep_on_gpu (AssayWorker *worker, const LtsSlab *slabs, gsize n, gsize space,
                           LtsLine *lines, GError **error);
