#include "beat/reference.h"

#include <complex.h>

void
beat_powers_reference (const BeatMethod *method, const double *i, const double *q, double *powers)
{
  const gint64 window = method->window, bins = method->bins;
  g_autofree double complex *tapered = g_new (double complex, window);
  g_autofree double complex *roots = g_new (double complex, bins);
  double complex mean = 0;
  double taper_sum = 0;

  /* Counting from the first sample leaves exactly nothing of a constant. */
  const double complex origin = method->detrend ? i[0] + I * q[0] : 0;

  for (gint64 k = 0; method->detrend && k < window; k++)
    mean += (i[k] + I * q[k] - origin) / (double) window;
  for (gint64 k = 0; k < window; k++)
    {
      const double taper = method->hann ? 0.5 - 0.5 * cos (2 * G_PI * k / window) : 1;

      tapered[k] = taper * (i[k] + I * q[k] - origin - mean);
      taper_sum += taper;
    }
  for (gint64 k = 0; k < bins; k++)
    roots[k] = cexp (-2 * G_PI * I * k / bins);

  for (gint64 rank = 0; rank < bins; rank++)
    {
      const gint64 m = rank - bins / 2;
      double complex sum = 0;

      for (gint64 k = 0; k < window; k++)
        sum += tapered[k] * roots[(m + bins) * k % bins];
      powers[rank] = pow (cabs (sum) / taper_sum, 2);
    }
}

static double
get_logarithm (double power, double peak)
{
  if (power <= peak * BEAT_NOTHING)
    return -INFINITY;
  return log (power >= beat_get_tie (peak) ? peak : power);
}

double
beat_peak_reference (const BeatMethod *method, const double *powers, double *power)
{
  const gint64 bins = method->bins;
  double highest = 0;
  gint64 rank = 0;

  for (gint64 k = 0; k < bins; k++)
    highest = fmax (highest, powers[k]);
  while (powers[rank] < beat_get_tie (highest))
    rank++;
  *power = powers[rank];
  if (highest == 0)
    return NAN;

  const double a = get_logarithm (powers[rank > 0 ? rank - 1 : bins - 1], *power);
  const double b = log (*power);
  const double c = get_logarithm (powers[rank + 1 < bins ? rank + 1 : 0], *power);
  const double delta = 0.5 * (a - c) / (a - 2 * b + c);
  const gint64 m = rank - bins / 2;
  const double turns = (m + (method->refine && isfinite (delta) ? delta : 0)) / bins;

  return (turns - floor (turns + 0.5)) * method->rate;
}
