/* Seeded point sets, most of them hard on a search among pair slopes. */
#pragma once

#include "regression/fit.h"

typedef enum
{
  SHAPE_LINE,       /* Noisy, with 40% outliers. */
  SHAPE_GRID,       /* Small integers: few slopes, and many duplicates. */
  SHAPE_DECIMALS,   /* Tenths, whose equal slopes differ by rounding. */
  SHAPE_EXACT,      /* One slope. */
  SHAPE_ROUNDED,    /* Mostly one slope but for rounding, off the origin. */
  SHAPE_FLAT,       /* Mostly one y. */
  SHAPE_TWO_X,      /* Every point's middle two slopes are far apart, if n divides by 4. */
  SHAPE_MOSTLY_X,   /* All but a few share one x. */
  SHAPE_PARABOLA,   /* In the order of x. */
  SHAPE_HEAVY,      /* Heavy tails in both. */
  SHAPE_MAGNITUDES, /* From the least doubles to the greatest. */
  SHAPE_TINY,       /* Slopes that underflow. */
  N_SHAPES
} Shape;

/* A batch that owns its data. */
typedef struct
{
  RegressionBatch batch;
  RegressionProblem *problems;
  double *slopes;
} Problems;

const char *get_shape_name (Shape shape);

Problems *problems_new (gsize count);
void problems_free (Problems *self);

/* Makes a problem of at least two points, not all with one x. */
void problems_set (Problems *self, gsize index, Shape shape, gsize n, guint64 seed);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Problems, problems_free)
