/* Quickselect and quicksort on a partition with no branches, which is several times faster than the
 * library's on values in no order. C++ for those, which take over where pivots keep failing. */
#include <algorithm>
#include <cmath>

extern "C"
{
#include "base/select.h"
}

namespace
{

constexpr size_t FEW = 8;

/* Of the values, those before `first` are below the pivot, and those from `end` on are not. Any in
 * between equal it. */
struct Split
{
  size_t first, end;
};

Split
split (double *values, size_t n)
{
  const double a = values[n / 4], b = values[n / 2], c = values[n - 1 - n / 4];
  const double pivot = std::max (std::min (a, b), std::min (std::max (a, b), c));
  const size_t below = assay_partition (values, n, pivot);

  if (below > 0)
    return { below, below };
  return { 0,
           pivot == INFINITY ? n : assay_partition (values, n, std::nextafter (pivot, INFINITY)) };
}

/* A network of minima and maxima. */
void
sort_few (double *values, size_t n)
{
  for (size_t i = 1; i < n; i++)
    {
      double held = values[i];

      for (size_t j = 0; j < i; j++)
        {
          const double other = values[j];

          values[j] = held < other ? held : other;
          held = other > held ? other : held;
        }
      values[i] = held;
    }
}

int
count_tries (size_t n)
{
  return 3 * (64 - __builtin_clzll (n | 1));
}

void
sort (double *values, size_t n, int tries)
{
  for (; n > 2 * FEW; tries--)
    {
      if (tries == 0)
        return std::sort (values, values + n);

      const Split parts = split (values, n);
      sort (values, parts.first, tries - 1);
      values += parts.end;
      n -= parts.end;
    }
  sort_few (values, n);
}

}

double
assay_select (double *values, size_t n, size_t rank)
{
  for (int tries = count_tries (n); n > FEW && tries > 0; tries--)
    {
      const Split parts = split (values, n);

      if (rank < parts.first)
        n = parts.first;
      else if (rank < parts.end)
        return values[rank];
      else
        {
          values += parts.end;
          rank -= parts.end;
          n -= parts.end;
        }
    }
  if (n > FEW)
    std::nth_element (values, values + rank, values + n);
  else
    sort_few (values, n);
  return values[rank];
}

void
assay_sort (double *values, size_t n)
{
  sort (values, n, count_tries (n));
}
