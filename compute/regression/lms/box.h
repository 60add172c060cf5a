/* What is done to one box of the search. The C and the CUDA code share this header. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define LMS_INLINE __host__ __device__ static inline
#else
#define LMS_INLINE static inline
#endif

/* A box with no more points than this at its two edges together is a leaf. */
#define LMS_LEAF_POINTS 32

#define LMS_MOST_BINS 2048

/* The two edges of a window. */
enum
{
  LMS_LOWER,
  LMS_UPPER,
};

/* An edge has a histogram of each of these values of its points over the box's slopes. */
enum
{
  LMS_LEAST,
  LMS_MIDDLE,
  LMS_GREATEST,
  LMS_N_VALUES,
};

typedef struct
{
  double x, y;
} LmsPoint;

typedef struct
{
  double low, high;
} LmsSpan;

typedef struct
{
  LmsSpan slopes;
  uint32_t first, last; /* Its windows. */
  LmsSpan edges[2];     /* Hold the edges of all those windows at all those slopes. */
} LmsBox;

/* The points that can be at one edge. */
typedef struct
{
  uint32_t *indices; /* NULL for all points. */
  uint32_t size;
  uint32_t below; /* The rows that are always under that edge. */
} LmsList;

typedef struct
{
  LmsBox box;
  LmsList lists[2];
  const LmsPoint *points;  /* The problem's distinct points… */
  const uint32_t *weights; /* …and how many rows each stands for. */
  uint32_t h;
  double limit; /* No wider window matters. */
  double slack; /* Widths this close differ only by rounding. */
} LmsTask;

typedef struct
{
  double least;   /* No window that matters is narrower. Infinite if there is none. */
  double reached; /* Some window at the middle slope is no wider. */
  LmsBox box;     /* Shrunk to the windows that matter. */
  double sway;    /* How far the edges of its middle window move over its slopes. */
} LmsVerdict;

typedef struct
{
  double slope, intercept;
  double width; /* Infinite for none. */
} LmsLine;

/* The cumulative histograms of an edge: the rows up to and including each bin, but for those below
 * the list. */
typedef struct
{
  const uint32_t *counts; /* [LMS_N_VALUES][bins] */
  uint32_t bins, below;
  double origin, step, per_step, margin;
} LmsHistogram;

LMS_INLINE double
lms_min (double a, double b)
{
  return a < b ? a : b;
}

LMS_INLINE double
lms_max (double a, double b)
{
  return a > b ? a : b;
}

LMS_INLINE double
lms_get_middle (LmsSpan span)
{
  return span.low + (span.high - span.low) / 2;
}

LMS_INLINE double
lms_get_value (LmsPoint point, double slope)
{
  return point.y - slope * point.x;
}

LMS_INLINE uint32_t
lms_get_index (const LmsList *list, uint32_t position)
{
  return list->indices != NULL ? list->indices[position] : position;
}

/* The widest that counts as equal. Objectives are squares, so their tolerance is halved. */
LMS_INLINE double
lms_get_tie (double width, double slack)
{
  return width * (1 + 0.5e-10) + slack;
}

/* The tie rule takes three passes over some lines, in any order: it finds the least width, then the
 * least slope of those as narrow, then the least intercept of those with that slope too. Slopes
 * that differ only by rounding count as one. */
#define LMS_TIE_PASSES 3

typedef struct
{
  double widest, steepest; /* That are still in the running. */
  double slack;
  LmsLine best;
} LmsTie;

LMS_INLINE LmsTie
lms_begin_tie (double widest, double slack)
{
  const LmsTie tie = { widest, INFINITY, slack, { INFINITY, INFINITY, INFINITY } };

  return tie;
}

/* Gives whether the last pass took `line`. */
LMS_INLINE bool
lms_offer (LmsTie *tie, int pass, LmsLine line)
{
  const LmsLine best = tie->best;

  if (!(line.width <= tie->widest && line.slope <= tie->steepest))
    return false;
  if (pass == 0)
    tie->widest = lms_min (tie->widest, lms_get_tie (line.width, tie->slack));
  else if (pass == 1)
    tie->steepest = lms_min (tie->steepest, line.slope + 0x1p-42 * fabs (line.slope));
  else if (line.intercept != best.intercept ? line.intercept < best.intercept
           : line.slope != best.slope       ? line.slope < best.slope
                                            : line.width < best.width)
    {
      tie->best = line;
      return true;
    }
  return false;
}

/* Bounding. */

LMS_INLINE uint32_t
lms_count_bins (const LmsList *list)
{
  return list->size < 64 ? 16 : list->size / 4 < LMS_MOST_BINS ? list->size / 4 : LMS_MOST_BINS;
}

LMS_INLINE LmsHistogram
lms_get_histogram (const LmsTask *task, int edge, const uint32_t *counts)
{
  const LmsSpan span = task->box.edges[edge];
  const uint32_t bins = lms_count_bins (&task->lists[edge]);
  const double step = lms_max ((span.high - span.low) / bins, 0x1p-1020);
  const LmsHistogram histogram = { counts,
                                   bins,
                                   task->lists[edge].below,
                                   span.low,
                                   step,
                                   1 / step,
                                   0x1p-50 * (fabs (span.low) + fabs (span.high)) };

  return histogram;
}

/* A value beyond the span goes to the last bin on its side, which is true of every edge. */
LMS_INLINE uint32_t
lms_find_bin (const LmsHistogram *histogram, double value)
{
  const double bin = (value - histogram->origin) * histogram->per_step;

  return (uint32_t) (int32_t) lms_min (lms_max (bin, 0), histogram->bins - 1);
}

/* Where in `counts` a point adds its weight. */
LMS_INLINE void
lms_find_bins (const LmsHistogram *histogram, LmsSpan slopes, LmsPoint point, uint32_t *at)
{
  const double a = lms_get_value (point, slopes.low), b = lms_get_value (point, slopes.high);

  at[LMS_LEAST] = lms_find_bin (histogram, lms_min (a, b));
  at[LMS_MIDDLE] =
      histogram->bins + lms_find_bin (histogram, lms_get_value (point, lms_get_middle (slopes)));
  at[LMS_GREATEST] = 2 * histogram->bins + lms_find_bin (histogram, lms_max (a, b));
}

/* The rank of the first row after a bin; that bin may be -1. */
LMS_INLINE int64_t
lms_get_end (const LmsHistogram *histogram, int value, int64_t bin)
{
  return (int64_t) histogram->below
         + (bin >= 0 ? histogram->counts[(int64_t) value * histogram->bins + bin] : 0);
}

LMS_INLINE LmsSpan
lms_get_bin_span (const LmsHistogram *histogram, uint32_t bin)
{
  const LmsSpan span = { histogram->origin + bin * histogram->step - histogram->margin,
                         histogram->origin + (bin + 1) * histogram->step + histogram->margin };

  return span;
}

/* Where the row of this rank is. */
LMS_INLINE LmsSpan
lms_locate (const LmsHistogram *histogram, int value, int64_t rank)
{
  uint32_t bin = 0;

  for (uint32_t n = histogram->bins; n > 1; n -= n / 2)
    bin += lms_get_end (histogram, value, bin + n / 2 - 1) <= rank ? n / 2 : 0;
  return lms_get_bin_span (histogram, bin);
}

LMS_INLINE LmsVerdict
lms_begin_verdict (const LmsTask *task)
{
  LmsVerdict verdict = { INFINITY, INFINITY, task->box, 0 };

  verdict.box.first = UINT32_MAX;
  verdict.box.last = 0;
  return verdict;
}

/* Adds to `verdict` the windows whose lower edge is in one bin. Of these the first is the narrowest
 * that the histograms can tell. Bins may be judged in any order. */
LMS_INLINE void
lms_judge_bin (const LmsTask *task, const LmsHistogram *edges, uint32_t bin, LmsVerdict *verdict)
{
  const LmsHistogram *lower = &edges[LMS_LOWER], *upper = &edges[LMS_UPPER];
  const LmsSpan span = lms_get_bin_span (lower, bin);
  const int64_t to_upper = (int64_t) task->h - 1;

  for (int value = LMS_MIDDLE; value <= LMS_GREATEST; value++)
    {
      int64_t first = lms_get_end (lower, value, (int64_t) bin - 1);
      int64_t last = lms_get_end (lower, value, bin) - 1;

      first = first > task->box.first ? first : task->box.first;
      last = last < task->box.last ? last : task->box.last;
      if (first > last)
        continue;
      if (value == LMS_MIDDLE)
        {
          verdict->reached = lms_min (
              verdict->reached, lms_locate (upper, LMS_MIDDLE, first + to_upper).high - span.low);
          continue;
        }

      const double farthest = span.high + task->limit + upper->margin;
      const int64_t in_reach =
          lms_get_end (upper, LMS_LEAST, lms_find_bin (upper, farthest)) - 1 - to_upper;
      const double least = lms_locate (upper, LMS_LEAST, first + to_upper).low - span.high;

      last = last < in_reach ? last : in_reach;
      if (first > last || least > task->limit)
        continue;
      verdict->least = lms_min (verdict->least, least);
      verdict->box.first = first < verdict->box.first ? (uint32_t) first : verdict->box.first;
      verdict->box.last = last > verdict->box.last ? (uint32_t) last : verdict->box.last;
    }
}

LMS_INLINE void
lms_end_verdict (const LmsTask *task, const LmsHistogram *edges, LmsVerdict *verdict)
{
  LmsBox *box = &verdict->box;

  for (int edge = LMS_LOWER; edge <= LMS_UPPER && box->first <= box->last; edge++)
    {
      const LmsHistogram *histogram = &edges[edge];
      const int64_t shift = edge == LMS_UPPER ? task->h - 1 : 0;
      const int64_t middle = shift + box->first + (box->last - box->first) / 2;
      LmsSpan *span = &box->edges[edge];

      span->low = lms_max (span->low, lms_locate (histogram, LMS_LEAST, shift + box->first).low);
      span->high =
          lms_min (span->high, lms_locate (histogram, LMS_GREATEST, shift + box->last).high);
      verdict->sway += lms_locate (histogram, LMS_GREATEST, middle).high
                       - lms_locate (histogram, LMS_LEAST, middle).low;
    }
}

/* Filtering. */

/* -1 if a point stays below an edge, 1 if above, and else 0. The slack keeps both points of a pair
 * that meet at the edge only up to rounding. */
LMS_INLINE int
lms_compare_with_edge (LmsPoint point, LmsSpan slopes, LmsSpan edge, double slack)
{
  const double a = lms_get_value (point, slopes.low), b = lms_get_value (point, slopes.high);

  return (lms_min (a, b) > edge.high + slack) - (lms_max (a, b) < edge.low - slack);
}

/* Leaves. */

typedef struct
{
  LmsPoint points[LMS_LEAF_POINTS];
  uint32_t weights[LMS_LEAF_POINTS];
  uint32_t starts[3]; /* Of each edge's points, and their end. */
} LmsLeaf;

LMS_INLINE void
lms_load_leaf (const LmsTask *task, LmsLeaf *leaf)
{
  uint32_t n = leaf->starts[0] = 0;

  for (int edge = LMS_LOWER; edge <= LMS_UPPER; leaf->starts[++edge] = n)
    for (uint32_t p = 0; p < task->lists[edge].size; p++, n++)
      {
        leaf->points[n] = task->points[lms_get_index (&task->lists[edge], p)];
        leaf->weights[n] = task->weights[lms_get_index (&task->lists[edge], p)];
      }
}

/* The rows under `value`, or not over it, near one edge. */
LMS_INLINE int64_t
lms_count_rows (const LmsTask *task, const LmsLeaf *leaf, int edge, double slope, double value,
                bool inclusive)
{
  int64_t rows = task->lists[edge].below;

  for (uint32_t p = leaf->starts[edge]; p < leaf->starts[edge + 1]; p++)
    {
      const double u = lms_get_value (leaf->points[p], slope);

      rows += (inclusive ? u <= value : u < value) * leaf->weights[p];
    }
  return rows;
}

/* The window that has points i and j just inside its `edge`, if it is in the box and no wider than
 * `limit`. */
LMS_INLINE LmsLine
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

  if (window < task->box.first || window > task->box.last || near < task->box.edges[edge].low
      || near > task->box.edges[edge].high)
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

LMS_INLINE LmsLine
lms_solve_leaf (const LmsTask *task)
{
  LmsTie tie = lms_begin_tie (task->limit, task->slack);
  LmsLeaf leaf;
  bool any = true;

  lms_load_leaf (task, &leaf);
  for (int pass = 0; pass < LMS_TIE_PASSES && any; pass++)
    {
      any = false;
      for (int edge = LMS_LOWER; edge <= LMS_UPPER; edge++)
        for (uint32_t i = leaf.starts[edge]; i < leaf.starts[edge + 1]; i++)
          for (uint32_t j = i + 1; j < leaf.starts[edge + 1]; j++)
            {
              const LmsLine line = lms_try_pair (task, &leaf, edge, i, j, tie.widest);

              any |= line.width <= tie.widest;
              lms_offer (&tie, pass, line);
            }
    }
  return tie.best;
}
