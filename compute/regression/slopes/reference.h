/* The definitions, from every pair slope: quadratic, and for small problems only. */
#pragma once

#include "regression/fit.h"

void slopes_reference_theil_sen (const RegressionProblem *problem, RegressionFit *fit);
void slopes_reference_repeated_median (const RegressionProblem *problem, RegressionFit *fit);
