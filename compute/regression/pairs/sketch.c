#include "regression/pairs/filter.h"
#include "regression/pairs/search.h"

/* Keeps the quotient of two scales within the range of doubles. */
#define MOST_EXPONENT 500

/* A power of two that brings most values near 1, whatever a few wild ones are. */
static double
get_scale (const double *values, gsize n)
{
  gint64 sum = 0, count = 0;

  for (gsize i = 0; i < n; i++)
    {
      guint64 bits;

      memcpy (&bits, &values[i], sizeof bits);
      sum += (gint64) (bits << 1 >> 53);
      count += bits << 1 >> 53 != 0;
    }

  const int exponent = count > 0 ? (int) (sum / count) - 1023 : 0;
  return ldexp (1, -CLAMP (exponent, -MOST_EXPONENT, MOST_EXPONENT));
}

PairsSketch
pairs_sketch (const RegressionProblem *problem, float *values)
{
  const gsize n = problem->n, padded = pairs_pad (n);
  const double x_scale = get_scale (problem->x, n), y_scale = get_scale (problem->y, n);

  for (gsize i = 0; i < padded; i++)
    {
      const double x = i < n ? problem->x[i] * x_scale : NAN,
                   y = i < n ? problem->y[i] * y_scale : NAN;
      const gboolean in_range = fabs (x) < PAIRS_LARGEST && fabs (y) < PAIRS_LARGEST;

      values[i] = in_range ? (float) x : NAN;
      values[padded + i] = in_range ? (float) y : NAN;
    }
  return (PairsSketch){ values, y_scale, y_scale / x_scale };
}
