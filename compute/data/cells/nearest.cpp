/* C++ for fast_float alone: strtod is six times slower, and follows the locale. */
#include <cmath>
#include <fast_float/fast_float.h>

extern "C"
{
#include "data/cells/nearest.h"
}

double
assay_nearest_double (const char *start, const char *end, char mark)
{
  const fast_float::parse_options options{ fast_float::chars_format::general, mark };
  double value = 0;

  fast_float::from_chars_advanced (start, end, value, options);
  return value;
}

double
assay_nearest_scaled (uint64_t digits, int exponent)
{
  const auto parts =
      fast_float::compute_float<fast_float::binary_format<double>> (exponent, digits);
  double value = NAN;

  if (parts.power2 >= 0)
    fast_float::to_float (false, parts, value);
  return value;
}
