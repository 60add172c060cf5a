/* The order of fits whose objectives are equal. The C and the CUDA code share this header. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/shared.h"
#include "base/simd.h"
#include "regression/tie.h"

/* A residual that has overflowed is the largest, whatever became of it. */
ASSAY_SHARED_BODY double
lts_tame (double residual)
{
  return fabs (residual) < INFINITY ? residual : INFINITY;
}

/* The greatest objective that ties with `least`, by REGRESSION_TIE. */
ASSAY_SHARED_BODY double
lts_tie_limit (double least)
{
  return least * (1 + REGRESSION_TIE);
}

/* Coefficients are the intercept and then the slopes. Slopes that differ only as much as rounding
 * the data can make them, such as those of two parallel rows of a decimal grid, are equal. */
ASSAY_SHARED_BODY bool
lts_precedes (const double *a, const double *b, uint32_t p)
{
  for (uint32_t c = 1; c < p; c++)
    if (fabs (a[c] - b[c]) > 1e-12 * fabs (b[c]))
      return a[c] < b[c];
  return a[0] < b[0];
}

/* Smaller objectives count as this one, so that all exact fits are tied. It stands for residuals
 * of about 1e-12 of the median |y|. */
double lts_get_noise (const double *y, size_t n, size_t h);
