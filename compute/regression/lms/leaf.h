/* Solving a box of few points by trying their pairs. The C and the CUDA code share this. */
#pragma once

#include "regression/lms/box.h"

typedef struct
{
  LmsPoint points[LMS_LEAF_POINTS];
  uint32_t weights[LMS_LEAF_POINTS];
  uint32_t starts[3]; /* Of each edge's points, and their end. */
} LmsLeaf;

/* Takes in the points from `first` on, every `stride`. */
ASSAY_SHARED void
lms_load_leaf (const LmsTask *task, LmsLeaf *leaf, uint32_t first, uint32_t stride)
{
  const uint32_t lower = task->lists[LMS_LOWER].size, n = lower + task->lists[LMS_UPPER].size;

  if (first == 0)
    {
      leaf->starts[LMS_LOWER] = 0;
      leaf->starts[LMS_UPPER] = lower;
      leaf->starts[LMS_UPPER + 1] = n;
    }
  for (uint32_t p = first; p < n; p += stride)
    {
      const uint32_t index = p < lower ? lms_get_index (&task->lists[LMS_LOWER], p)
                                       : lms_get_index (&task->lists[LMS_UPPER], p - lower);

      leaf->points[p] = task->arrays.points[index];
      leaf->weights[p] = lms_get_weight (task->arrays.weights, index);
    }
}

/* The rows under `value`, or not over it, near one edge. */
ASSAY_SHARED int64_t
lms_count_rows (const LmsTask *task, const LmsLeaf *leaf, int edge, double slope, double value,
                bool inclusive)
{
  int64_t rows = task->lists[edge].below;

  for (uint32_t p = leaf->starts[edge]; p < leaf->starts[edge + 1]; p++)
    {
      const double u = lms_get_value (leaf->points[p], slope);

      rows += (inclusive ? u <= value : u < value) ? leaf->weights[p] : 0;
    }
  return rows;
}

/* The window that has points i and j just inside its `edge`, if it is in the box and no wider than
 * `limit`. */
ASSAY_SHARED LmsLine
lms_try_pair (const LmsTask *task, const LmsLeaf *leaf, int edge, uint32_t i, uint32_t j,
              double limit)
{
  const LmsPoint p = leaf->points[i], q = leaf->points[j];
  const bool lower = edge == LMS_LOWER;
  LmsLine line = { (q.y - p.y) / (q.x - p.x) + 0.0, 0, INFINITY };

  if (!(line.slope >= task->box.slopes.low && line.slope <= task->box.slopes.high))
    return line;

  const double a = lms_get_value (p, line.slope), b = lms_get_value (q, line.slope);
  const double near = lower ? lms_min (a, b) : lms_max (a, b);
  const int64_t window =
      lms_count_rows (task, leaf, edge, line.slope, near, !lower) - (lower ? 0 : (int64_t) task->h);
  const int64_t far_rank = lower ? window + task->h - 1 : window;

  const double turn = line.slope * task->box.pivot, doubt = 0x1p-50 * fabs (turn);
  if (window < task->box.first || window > task->box.last
      || near + turn < task->box.edges[edge].low - doubt
      || near + turn > task->box.edges[edge].high + doubt)
    return line;

  /* The far edge is the value that has its rank. */
  double far = INFINITY;
  for (uint32_t k = leaf->starts[!edge]; k < leaf->starts[!edge + 1]; k++)
    {
      const double u = lms_get_value (leaf->points[k], line.slope);

      if (u < far && fabs (u - near) <= limit
          && lms_count_rows (task, leaf, !edge, line.slope, u, true) > far_rank
          && lms_count_rows (task, leaf, !edge, line.slope, u, false) <= far_rank)
        far = u;
    }
  line.width = fabs (far - near);
  line.intercept = (far + near) / 2;
  return line;
}
