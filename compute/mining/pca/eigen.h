/* The greatest eigenvalues of a symmetric matrix, and their vectors. */
#pragma once

#include "engine/job.h"

/* Its share of the job's progress, in multiply-adds of a product. */
double pca_eigen_estimate (gsize order, gsize k);

/* `matrix` holds the lower triangle, row after row, with entries of about 1 at most, and is used
 * up. Fills in `k` falling values, and gives as many vectors, one after another. */
double *pca_eigen_solve (AssayJob *job, double *matrix, gsize order, gsize k, double *values,
                         GError **error);
