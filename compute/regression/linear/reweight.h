/* Iteratively reweighted least squares with Tukey's bisquare: the two steps of the MM estimate. */
#pragma once

#include "regression/linear/qr.h"

/* The tunings that give a breakdown point of 50%, and an efficiency of 95%. */
#define REGRESSION_S_TUNING 1.54764
#define REGRESSION_M_TUNING 4.685061

typedef struct
{
  double *coefficients; /* The intercept, then the slopes. */
  double scale;         /* 0 if most rows lie on the fit. */
  double off_fit;       /* How many rows do not. */
} RegressionCandidate;

/* Takes up to `steps` steps, each of which lowers the scale, and sets that. */
gboolean regression_reweight_s (const RegressionTeam *team, const RegressionProblem *problem,
                                guint steps, RegressionCandidate *candidate, GError **error);

/* Keeps the scale, and moves the coefficients until they settle. */
gboolean regression_reweight_m (const RegressionTeam *team, const RegressionProblem *problem,
                                RegressionCandidate *candidate, GError **error);
