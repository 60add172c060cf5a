/* The module that links LAPACK. It is loaded at first use, so that no other run pays for that. */
#pragma once

#define PCA_LAPACK_WORK 20 /* Doubles for each row of the matrix. */
#define PCA_LAPACK_INTS 12

/* The `count` greatest eigenvalues of a tridiagonal matrix, in rising order, and their vectors.
 * `diagonal`, `beside` and `values` are each `order` long, and the first two are used up. */
typedef struct
{
  int order, count;
  double *diagonal, *beside, *values, *vectors, *work;
  int *ints;
} PcaLapackCall;

/* Gives LAPACK's `info`, which is 0 on success. */
typedef int (*PcaLapackFunc) (const PcaLapackCall *call);

__attribute__ ((visibility ("default"))) int pca_lapack_solve (const PcaLapackCall *call);
