/* Order statistics. No value may be NaN. */
#pragma once

#include <stddef.h>

/* The value of this rank, from 0, in linear time. Rearranges `values` so that it stands at that
 * index, with none greater before it and none less after. */
double assay_select (double *values, size_t n, size_t rank);

/* Into rising order. */
void assay_sort (double *values, size_t n);

/* Moves the values below `pivot` to the front, with no branch to mispredict, and gives their
 * number. */
static inline size_t
assay_partition (double *values, size_t n, double pivot)
{
  size_t below = 0;

  for (size_t i = 0; i < n; i++)
    {
      const double value = values[i];

      values[i] = values[below];
      values[below] = value;
      below += value < pivot;
    }
  return below;
}
