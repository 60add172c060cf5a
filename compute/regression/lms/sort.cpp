/* C++ for its sorts alone, which inline the comparison. */
#include <algorithm>
#include <cmath>

extern "C"
{
#include "regression/lms/sort.h"
}

static constexpr auto before = [] (const LmsPoint &a, const LmsPoint &b) {
  return a.x != b.x ? a.x < b.x : a.y < b.y;
};

void
lms_sort_points (LmsPoint *points, size_t n)
{
  std::sort (points, points + n, before);
}

void
lms_partition_points (LmsPoint *points, size_t n, size_t rank)
{
  std::nth_element (points, points + rank, points + n, before);
}
