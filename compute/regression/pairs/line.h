/* The lines through two points, and the spans of them that are the units of work. The C and the
 * CUDA code share this header, and so their rounding. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/shared.h"
#include "regression/tie.h"

#define PAIRS_NO_LINE UINT32_MAX

typedef struct
{
  double slope, intercept;
} PairsLine;

/* Points are looked at this many at a time. */
#define PAIRS_STRETCH 32

/* A problem's points in floats, for filter.h. */
typedef struct
{
  const float *values; /* The x and then the y, each padded with NaN to whole stretches. */
  double y_scale, slope_scale;
} PairsSketch;

/* A run of one problem's lines, and what is found among them. */
typedef struct
{
  const double *x, *y;
  uint32_t n, h;
  uint32_t first, count;
  double noise; /* Smaller radii count as this one, so that all exact fits are tied. */
  PairsSketch sketch;

  double least;    /* A radius that the problem is known to reach; the search lowers it. */
  uint32_t chosen; /* The first in the order of ties of the lines that tie with `least`. */
} PairsSpan;

ASSAY_SHARED size_t
pairs_pad (size_t n)
{
  return (n + PAIRS_STRETCH - 1) / PAIRS_STRETCH * PAIRS_STRETCH;
}

ASSAY_SHARED PairsLine
pairs_join (const double *x, const double *y, uint32_t i, uint32_t j)
{
  /* Adding zero turns -0 into 0, so that equal lines have equal bits. */
  const double slope = (y[j] - y[i]) / (x[j] - x[i]) + 0.0;
  const PairsLine line = { slope, y[i] - slope * x[i] + 0.0 };

  return line;
}

/* The numbers below n (n - 1) / 2 join each point to the next around a circle, then to the next but
 * one, and so on, which gives every pair once. */
ASSAY_SHARED PairsLine
pairs_get_line (const PairsSpan *span, uint32_t number)
{
  const uint32_t i = number % span->n, j = i + number / span->n + 1;

  return j < span->n ? pairs_join (span->x, span->y, i, j)
                     : pairs_join (span->x, span->y, j - span->n, i);
}

/* False for two points with one x, whose slope leaves no finite intercept either. */
ASSAY_SHARED bool
pairs_is_line (PairsLine line)
{
  return fabs (line.intercept) < INFINITY;
}

ASSAY_SHARED double
pairs_distance (PairsLine line, double x, double y)
{
  return fabs (y - line.slope * x - line.intercept);
}

/* The greatest radius that ties with `least`: half of REGRESSION_TIE, which is for its square. */
ASSAY_SHARED double
pairs_tie_limit (double least)
{
  return least * (1 + REGRESSION_TIE / 2);
}

/* To 36 bits, so that parallel lines of a decimal grid have one slope. Unlike a tolerance, this
 * keeps the order of ties the same in whatever order the lines are met. */
ASSAY_SHARED double
pairs_round_slope (double slope)
{
  uint64_t bits;

  memcpy (&bits, &slope, sizeof bits);
  bits = (bits + 0x8000) >> 16 << 16;
  memcpy (&slope, &bits, sizeof bits);
  return slope;
}

ASSAY_SHARED bool
pairs_precedes (PairsLine a, PairsLine b)
{
  if (pairs_round_slope (a.slope) == pairs_round_slope (b.slope) && a.intercept != b.intercept)
    return a.intercept < b.intercept;
  return a.slope < b.slope;
}
