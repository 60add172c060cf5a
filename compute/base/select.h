/* Order statistics. No value may be NaN. */
#pragma once

#include <stddef.h>

/* The value of this rank, from 0, in linear time. Rearranges `values` so that it stands at that
 * index, with none greater before it and none less after. */
double assay_select (double *values, size_t n, size_t rank);

/* Into rising order. */
void assay_sort (double *values, size_t n);
