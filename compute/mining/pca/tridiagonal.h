/* The eigenproblem of a symmetric tridiagonal matrix, by LAPACK. */
#pragma once

#include "engine/job.h"

/* As in eigen.h. `beside` has the entries next to the diagonal. */
double pca_tridiagonal_estimate (gsize order, gsize k);
double *pca_tridiagonal_solve (AssayJob *job, const double *diagonal, const double *beside,
                               gsize order, gsize k, double *values, GError **error);
