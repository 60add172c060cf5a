/* C++ for its algorithms alone: C has no selection, and qsort() calls out for each comparison. */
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

void
assay_sort (double *values, size_t n)
{
  std::sort (values, values + n);
}
