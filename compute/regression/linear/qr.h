/* Least squares by QR. The matrix has a column of ones, the predictors and then y. Householder
 * reflections fold its rows, a few at a time, into a triangular factor; each block of rows has its
 * own factor, and those are folded together in order. Q is never formed, and no product of the
 * matrix with itself squares its condition. */
#pragma once

#include "regression/fit.h"
#include "regression/linear/team.h"

#define REGRESSION_MAX_PREDICTORS 100

/* Room for the intercept and the slopes, in that order. */
#define REGRESSION_MAX_TERMS (REGRESSION_MAX_PREDICTORS + 1)

/* Gives the square roots of the weights of `count` rows from `first`. */
typedef void (*RegressionWeighFunc) (gconstpointer data, gsize first, gsize count, double *roots);

typedef struct
{
  guint terms; /* Predictors + 1. */
  double r[];  /* Upper triangular, row after row, with terms + 1 rows and columns. */
} RegressionQr;

/* Free it with g_free(). */
RegressionQr *regression_qr_new (guint predictors);

/* `weigh` may be NULL. */
gboolean regression_qr_factor (RegressionQr *self, const RegressionTeam *team,
                               const RegressionProblem *problem, RegressionWeighFunc weigh,
                               gconstpointer data, GError **error);

/* The first term that is a linear function of those before it, or `terms` if none is. */
guint regression_qr_find_dependent (const RegressionQr *self);

/* Terms that depend on those before them get 0. */
void regression_qr_solve (const RegressionQr *self, double *coefficients);

/* vᵀ(XᵀX)⁻¹v: the variance of v·coefficients, in units of σ². No term may be dependent. */
double regression_qr_get_variance (const RegressionQr *self, const double *v);

/* The sum of the squares in `column` that the first `explaining` terms leave unexplained. Column
 * `terms` is y: so (terms, terms) gives the residual sum, and (terms, 1) the total about the mean.
 */
double regression_qr_get_squares (const RegressionQr *self, guint column, guint explaining);

/* The sum of the squared fitted values. */
double regression_qr_get_explained (const RegressionQr *self);
