/* Seeded clouds of points, of the shapes that make a search for the least median hard. */
#pragma once

#include "regression/fit.h"

typedef enum
{
  SHAPE_LINE,      /* With 40% outliers. */
  SHAPE_LEVERAGE,  /* With a cluster far out in x. */
  SHAPE_TWO_LINES, /* Rivals. */
  SHAPE_GRID,      /* A line in steps of 0.1. */
  SHAPE_FEW_VALUES,
  SHAPE_EXACT,
  SHAPE_LEVEL,   /* Mostly one y. */
  SHAPE_RATINGS, /* Five values of y, whatever x is. */
  SHAPE_WILD,
  SHAPE_SQUARE, /* Uniform, so that the objective is flat. */
  SHAPE_PARALLEL,
  SHAPE_CLUMPS,
  SHAPE_FAINT, /* Its noise is about the rounding of a float, or some bits more. */
  N_SHAPES,
} Shape;

extern const char *const shape_names[N_SHAPES];

/* Fills `x` and `y`, and gives them as a problem with the default h. */
RegressionProblem make_shape (Shape shape, guint64 seed, gsize n, double *x, double *y);
