/* C++ for std::nth_element alone: C has no selection. */
#include <algorithm>

extern "C"
{
#include "base/select.h"
}

double
assay_select (double *values, size_t n, size_t rank)
{
  std::nth_element (values, values + rank, values + n);
  return values[rank];
}
