/* Rules out lines in floats, which are far quicker on most GPUs. It only ever spares the test in
 * doubles, so the devices need not round alike here. */
#pragma once

#include "regression/pairs/line.h"

/* A point that doubles put within r of the line y = a x + b has |a x| ≤ |y| + |b| + r. So floats
 * move its distance by at most 2^-24 (4 |y| + 5 |b| + 7 r), and underflow by 2^-98. */
#define PAIRS_DOUBT 0x1p-20F
#define PAIRS_UNDERFLOW 0x1p-90F

/* A larger number, after scaling, leaves its point or its line to the doubles. */
#define PAIRS_LARGEST 0x1p50

typedef struct
{
  float slope, intercept, reach;
} PairsFilter;

ASSAY_SHARED PairsFilter
pairs_make_filter (const PairsSketch *sketch, PairsLine line, double radius)
{
  const float slope = (float) (line.slope * sketch->slope_scale);
  const float intercept = (float) (line.intercept * sketch->y_scale);
  const float reach = (float) (radius * sketch->y_scale);
  const bool in_range =
      fabsf (slope) < (float) PAIRS_LARGEST && fabsf (intercept) < (float) PAIRS_LARGEST;
  const PairsFilter filter = {
    slope, intercept,
    in_range ? reach + PAIRS_DOUBT * (fabsf (intercept) + reach) + PAIRS_UNDERFLOW : INFINITY
  };

  return filter;
}

/* Never for a NaN. */
ASSAY_SHARED bool
pairs_surely_misses (PairsFilter filter, float x, float y)
{
#ifdef __CUDA_ARCH__
  return fabsf (fmaf (-filter.slope, x, y) - filter.intercept)
         > fmaf (PAIRS_DOUBT, fabsf (y), filter.reach);
#else
  return fabsf (y - filter.slope * x - filter.intercept) > PAIRS_DOUBT * fabsf (y) + filter.reach;
#endif
}
