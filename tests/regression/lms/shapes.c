#include "shapes.h"

#include "base/random.h"
#include "base/select.h"

const char *const shape_names[N_SHAPES] = { "line",       "leverage", "two-lines", "grid",
                                            "few-values", "exact",    "level",     "ratings",
                                            "wild",       "square",   "parallel",  "clumps",
                                            "faint" };

static void
make_point (Shape shape, guint64 seed, gsize i, double *x, double *y)
{
  const double a = assay_random_uniform (seed, 8 * i), b = assay_random_uniform (seed, 8 * i + 1);
  const gboolean outlier = assay_random_uniform (seed, 8 * i + 2) < 0.4;
  const double noise = assay_random_normal (seed, 4 * i + 2);

  *x = 100 * a;
  *y = outlier ? 500 * b - 100 : 2 * *x + 5 + noise;
  if (shape == SHAPE_LEVERAGE && outlier)
    {
      *x = 1000 + a;
      *y = noise;
    }
  else if (shape == SHAPE_TWO_LINES)
    *y = (b < 0.5 ? 2 * *x : 300 - 2 * *x) + noise;
  else if (shape == SHAPE_GRID)
    {
      *x = round (*x) / 10;
      *y = round (*y) / 10;
    }
  else if (shape == SHAPE_FEW_VALUES)
    {
      *x = floor (7 * a);
      *y = floor (5 * b);
    }
  else if (shape == SHAPE_EXACT && !outlier)
    *y = 0.3 * *x + 0.7;
  else if (shape == SHAPE_LEVEL && !outlier)
    *y = 3;
  else if (shape == SHAPE_RATINGS)
    *y = floor (5 * b);
  else if (shape == SHAPE_WILD && i % 11 == 3)
    *(i % 2 ? x : y) = 1e15 * noise;
  else if (shape == SHAPE_SQUARE)
    *y = b;
  else if (shape == SHAPE_PARALLEL)
    *y = 0.3 * *x + floor (5 * b);
  else if (shape == SHAPE_CLUMPS && assay_random_uniform (seed, 8 * i + 3) < 0.45)
    *x += 1e7;
  else if (shape == SHAPE_FAINT && !outlier)
    *y = 2 * *x + 5 + ldexp (noise, -6 - (int) (seed % 17));
}

static void
centre (double *values, gsize n)
{
  g_autofree double *copy = g_memdup2 (values, n * sizeof *values);
  const double median = assay_select (copy, n, (n - 1) / 2);

  for (gsize i = 0; i < n; i++)
    values[i] -= median;
}

RegressionProblem
make_shape (Shape shape, guint64 seed, gsize n, double *x, double *y)
{
  for (gsize i = 0; i < n; i++)
    make_point (shape, seed, i, &x[i], &y[i]);
  centre (x, n);
  centre (y, n);
  return (RegressionProblem){ n, 1, x, y, MAX ((n + 1) / 2, 3) };
}
