/* Finishing the loadings, which are `k` vectors of length `d`, one after another. */
#pragma once

#include "engine/job.h"

/* For those that come from the rows' Gram matrix, as the rows times its eigenvectors. They get unit
 * length. Where the variance is small, rounding has bent or replaced them, and they are set at
 * right angles to those before. */
gboolean pca_loadings_straighten (AssayJob *job, double *loadings, const double *variances, gsize k,
                                  gsize d, GError **error);

/* Makes the greatest loading of a vector positive, and the first of several that nearly tie. */
void pca_loadings_set_signs (double *loadings, gsize k, gsize d);
