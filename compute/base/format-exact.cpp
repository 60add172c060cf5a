/* C++ for std::to_chars alone: C has no shortest round-trip conversion. */
#include <charconv>
#include <cmath>
#include <glib.h>

extern "C"
{
#include "base/format.h"
}

AssayText
assay_format_exact (double value)
{
  AssayText out = {};
  char *const end = out.text + sizeof out.text - 1;

  /* Whole numbers stay whole: 100000, where the shortest form would be 1e+05. */
  if (value != 0 && std::fabs (value) < 1e15 && value == std::trunc (value))
    std::to_chars (out.text, end, (gint64) value);
  else
    std::to_chars (out.text, end, value);
  return out;
}
