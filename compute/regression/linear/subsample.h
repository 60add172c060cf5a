/* A few rows that stand for a large problem. */
#pragma once

#include "regression/fit.h"

/* Makes `few` a problem of at most `rows` rows: one at random from each of equal stretches. Gives
 * the memory that holds them, for g_free(), or NULL if `few` is the whole problem. */
double *regression_take_rows (const RegressionProblem *problem, gsize rows, guint64 seed,
                              RegressionProblem *few);
