/* C++ for its sort alone, which inlines the comparison. */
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
  if (!std::is_sorted (points, points + n, before))
    std::sort (points, points + n, before);
}
