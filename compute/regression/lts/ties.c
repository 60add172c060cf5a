#include "regression/lts/ties.h"

#include <string.h>

#define EXPONENTS 2048
#define EXPONENT_BIAS 1023

double
lts_get_noise (const double *y, size_t n, size_t h)
{
  uint32_t counts[EXPONENTS] = { 0 };
  int median = 0;

  for (size_t i = 0; i < n; i++)
    {
      uint64_t bits;

      memcpy (&bits, &y[i], sizeof bits);
      counts[(bits >> 52) % EXPONENTS]++;
    }
  for (size_t through = counts[0]; 2 * through < n;)
    through += counts[++median];
  return ldexp ((double) h, 2 * (median - EXPONENT_BIAS - 40));
}
