/* The definitions, slow and plain, in extended precision. */
#pragma once

#include "regression/fit.h"

/* The intercept and then the slopes of least squares. `weights` may be NULL. */
void regression_least_squares_reference (const RegressionProblem *problem, const double *weights,
                                         double *coefficients);

/* The s that solves Σρ(r/s) = (n − p)/2 for this fit. */
double regression_s_scale_reference (const RegressionProblem *problem, const double *coefficients);

/* One step of the M iteration at this scale. The MM estimate is a fixed point of it. */
void regression_m_step_reference (const RegressionProblem *problem, double scale,
                                  double *coefficients);
