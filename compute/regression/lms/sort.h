/* Points in order of x, and then of y. */
#pragma once

#include "regression/lms/box.h"

void lms_sort_points (LmsPoint *points, size_t n);

/* Puts the first `rank` points before the others. */
void lms_partition_points (LmsPoint *points, size_t n, size_t rank);
