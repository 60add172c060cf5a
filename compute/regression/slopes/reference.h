/* The definitions, from every pair slope: quadratic, and for small problems only. */
#pragma once

#include "regression/fit.h"

void regression_theil_sen_reference (const RegressionProblem *problem, RegressionFit *fit);
void regression_repeated_median_reference (const RegressionProblem *problem, RegressionFit *fit);
