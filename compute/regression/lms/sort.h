/* Points in order of x, and then of y. */
#pragma once

#include "regression/lms/box.h"

void lms_sort_points (LmsPoint *points, size_t n);
