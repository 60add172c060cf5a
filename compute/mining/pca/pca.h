/* Principal components of the working rows. The result has the same bits on every device and for
 * any number of threads and ranks. Every rank makes each call, and they divide the work. */
#pragma once

#include "engine/plugin.h"
#include "mining/rows.h"

/* Of the eigenproblem, which is the lesser of the numbers of rows and columns. */
#define PCA_MAX_ORDER 20000

/* The first k components, in working units. */
typedef struct
{
  gsize d, k;
  double *centre;    /* [d] */
  double *loadings;  /* [k][d] */
  double *variances; /* [k], falling */
  double total_variance;

  /* [k][n], of the rows that this rank was given. Each is from g_malloc(), so that a column may
   * steal it. */
  double **scores;
} Pca;

/* `k` is from 1 to min (n - 1, d). Fails if every column is constant. Sets the job's stage. */
Pca *pca_fit (AssayJob *job, const MiningRows *rows, gsize k, GError **error);

/* The scores of other rows on earlier components. It has no variances. */
Pca *pca_apply (AssayJob *job, const MiningRows *rows, const double *centre,
                const double *const *loadings, gsize k, GError **error);

void pca_free (Pca *self);

/* The multiply-adds of a fit, apart from its eigenproblem. */
double pca_estimate_products (gsize n, gsize d, gsize k);

/* Of the scores, and with `fits` of the fit before them. The eigenproblem is left out, since the
 * CPU solves it either way. */
AssayCost pca_estimate (gsize n, gsize d, gsize k, gboolean fits);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Pca, pca_free)
