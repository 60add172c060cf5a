/* Searching spans: each gets its `least` and `chosen`. */
#pragma once

#include "engine/round.h"
#include "regression/fit.h"
#include "regression/pairs/line.h"

/* For PairsSpan.noise. `scratch` holds n values, here and below. */
double pairs_get_noise (const RegressionProblem *problem, double *scratch);

double pairs_get_radius (const PairsSpan *span, PairsLine line, double *scratch);

/* `values` holds 2 pairs_pad (n). */
PairsSketch pairs_sketch (const RegressionProblem *problem, float *values);

gboolean pairs_search_on_cpu (AssayWorker *worker, PairsSpan *spans, gsize n, GError **error);
gboolean pairs_search_on_gpu (AssayWorker *worker, PairsSpan *spans, gsize n, GError **error);
