#include "shapes.h"

#include "base/random.h"
#include "regression/slopes/exact.h"

const char *
get_shape_name (Shape shape)
{
  static const char *const names[N_SHAPES] = { "line",     "grid",  "decimals",   "exact",
                                               "rounded",  "flat",  "two-x",      "mostly-x",
                                               "parabola", "heavy", "magnitudes", "tiny" };

  return names[shape];
}

static SlopesPoint
make_point (Shape shape, gsize i, guint64 seed)
{
  const double u = assay_random_uniform (seed, 3 * i), v = assay_random_uniform (seed, 3 * i + 1);
  const double w = assay_random_uniform (seed, 3 * i + 2);
  const double noise = assay_random_normal (~seed, i);

  switch (shape)
    {
    case SHAPE_LINE:
      return (SlopesPoint){ 100 * u - 50, w < 0.4 ? 500 * v - 200 : 200 * u - 100 + noise };
    case SHAPE_GRID:
      return (SlopesPoint){ floor (5 * u) - 2, floor (4 * v + 2 * u) - 2 };
    case SHAPE_DECIMALS:
      return (SlopesPoint){ floor (100 * u) / 10 - 4.9, round (30 * u + 3 * noise) / 10 - 1.3 };
    case SHAPE_EXACT:
      return (SlopesPoint){ 3 * floor (1e6 * u), -7 * floor (1e6 * u) };
    case SHAPE_ROUNDED:
      return (SlopesPoint){ u - 0.5, w < 0.1 ? noise : 0.3 * (u - 0.5) + 0.7 };
    case SHAPE_FLAT:
      return (SlopesPoint){ u - 0.5, w < 0.7 ? 0 : noise };
    case SHAPE_TWO_X:
      return (SlopesPoint){ i % 2, (i % 4 < 2 ? 0 : 100) + v };
    case SHAPE_MOSTLY_X:
      return (SlopesPoint){ i % 97 == 1 ? u : 0, noise };
    case SHAPE_PARABOLA:
      return (SlopesPoint){ i, (double) i * (double) i };
    case SHAPE_HEAVY:
      return (SlopesPoint){ tan (M_PI * u) / (w + 1e-9), tan (M_PI * v) };
    case SHAPE_MAGNITUDES:
      return (SlopesPoint){ ldexp (2 * w - 1, MIN ((int) (2300 * u) - 1074, 1024)),
                            ldexp (sin (noise), MIN ((int) (2300 * v) - 1074, 1024)) };
    default:
      return (SlopesPoint){ floor (16 * u), round (20 * noise + 50 * u) * DBL_TRUE_MIN };
    }
}

Problems *
problems_new (gsize count)
{
  Problems *self = g_new (Problems, 1);

  self->problems = g_new0 (RegressionProblem, count);
  self->slopes = g_new0 (double, count);
  self->batch = (RegressionBatch){ self->problems, g_new (RegressionFit, count), count };
  for (gsize p = 0; p < count; p++)
    self->batch.fits[p] = (RegressionFit){ NAN, &self->slopes[p], NAN, FALSE, NAN, NAN, NAN };
  return self;
}

void
problems_free (Problems *self)
{
  for (gsize p = 0; p < self->batch.n; p++)
    g_free ((gpointer) self->problems[p].x);
  g_free (self->problems);
  g_free (self->slopes);
  g_free (self->batch.fits);
  g_free (self);
}

void
problems_set (Problems *self, gsize index, Shape shape, gsize n, guint64 seed)
{
  g_assert_cmpuint (n, >=, 2);

  double *x = g_new0 (double, 2 * n), *y = x + n;
  for (gsize i = 0; i < n; i++)
    {
      const SlopesPoint point = make_point (shape, i, seed);

      x[i] = point.x;
      y[i] = point.y;
    }
  if (x[0] == x[1])
    x[1] += 1;
  self->problems[index] = (RegressionProblem){ n, 1, x, y, .seed = seed };
}
