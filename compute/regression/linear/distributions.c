#include "regression/linear/distributions.h"

#include <math.h>

double
regression_normal_density (double z)
{
  return exp (-z * z / 2) / sqrt (2 * G_PI);
}

double
regression_normal_below (double z)
{
  return erfc (-z / G_SQRT2) / 2;
}

/* A guess within 0.003 (Abramowitz and Stegun 26.2.22), then Halley's method, which cubes the
 * error. */
double
regression_normal_quantile (double share)
{
  const double tail = MIN (share, 1 - share), t = sqrt (-2 * log (tail));
  double z = (2.30753 + 0.27061 * t) / (1 + t * (0.99229 + 0.04481 * t)) - t;

  for (int i = 0; i < 3; i++)
    {
      const double step = (regression_normal_below (z) - tail) / regression_normal_density (z);

      z -= step / (1 + z * step / 2);
    }
  return share < 0.5 ? z : -z;
}

/* Two more degrees of freedom add one term to the upper tail. */
static double
get_chi_square_above (double x, guint freedom)
{
  const gboolean odd = freedom % 2 == 1;
  double above = odd ? erfc (sqrt (x / 2)) : 0;
  double term = exp (-x / 2) * (odd ? sqrt (2 * x / G_PI) : 1);

  for (guint k = odd ? 3 : 2; k <= freedom; k += 2)
    {
      above += term;
      term *= x / k;
    }
  return above;
}

double
regression_chi_square_quantile (double share, guint freedom)
{
  double low = 0, high = 100 + 4.0 * freedom;

  for (int i = 0; i < 60; i++)
    {
      const double x = (low + high) / 2;

      *(get_chi_square_above (x, freedom) > 1 - share ? &low : &high) = x;
    }
  return high;
}

/* ln Γ(a + ½) − ln Γ(a). For large a the difference would cancel, so it has its own series. */
static double
get_log_gamma_ratio (double a)
{
  const double u = 1 / (a * a);

  if (a < 30)
    return log (tgamma (a + 0.5) / tgamma (a));
  return log (a) / 2 - (1.0 / 8 - u * (1.0 / 192 - u * (1.0 / 640 - u * 17 / 14336))) / a;
}

/* The continued fraction of the incomplete beta function (Abramowitz and Stegun 26.5.8), by Lentz's
 * method. It converges quickly for x < (a + 1)/(a + b + 2), where no denominator vanishes. */
static double
get_beta_fraction (double a, double b, double x)
{
  double value = 1, upper = 1, lower = 0;

  for (int i = 1; i < 100000; i++)
    {
      const int m = i / 2;
      const double product = i % 2 == 1 ? -(a + m) * (a + b + m) : m * (b - m);
      const double term = product * x / ((a + i - 1) * (a + i));
      const double last = upper * lower;

      lower = 1 / (1 + term * lower);
      upper = 1 + term / upper;
      value *= upper * lower;
      if (fabs (upper * lower - 1) < 1e-15 && fabs (last - 1) < 1e-15)
        break;
    }
  return 1 / value;
}

double
regression_student_p (double t, double freedom)
{
  const double a = freedom / 2, ratio = t * t / freedom;

  if (isnan (ratio))
    return NAN;
  if (isinf (ratio))
    return 0;

  const double x = 1 / (1 + ratio), rest = ratio / (1 + ratio);
  const double front = exp (get_log_gamma_ratio (a) - a * log1p (ratio)) * sqrt (rest / G_PI);

  if (rest > 1.5 / (a + 2.5))
    return front * get_beta_fraction (a, 0.5, x) / a;
  return 1 - 2 * front * get_beta_fraction (0.5, a, rest);
}
