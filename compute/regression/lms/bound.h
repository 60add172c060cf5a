/* Bounding a box by histograms, and filtering its points. The C and the CUDA code share this. */
#pragma once

#include "regression/lms/box.h"

#define LMS_MOST_BINS 512

/* An edge has a histogram of each of these values of its points over the box's slopes. */
enum
{
  LMS_LEAST,
  LMS_MIDDLE,
  LMS_GREATEST,
  LMS_N_VALUES,
};

/* The cumulative histograms of an edge: the rows up to and including each bin, but for those below
 * the list. */
typedef struct
{
  const uint32_t *counts; /* [LMS_N_VALUES][bins] */
  uint32_t below;
  LmsRuler ruler;
} LmsHistogram;

ASSAY_SHARED LmsHistogram
lms_get_histogram (const LmsTask *task, int edge, const uint32_t *counts)
{
  const LmsHistogram histogram = { counts, task->lists[edge].below, task->rulers[edge] };

  return histogram;
}

/* A value beyond the span goes to the last bin on its side, which is true of every edge. */
ASSAY_SHARED uint32_t
lms_find_bin (const LmsRuler *ruler, double value)
{
  const double bin = (value - ruler->origin) * ruler->per_step;

  return (uint32_t) (int32_t) lms_min (lms_max (bin, 0), ruler->bins - 1);
}

/* Where in a histogram's `counts` a point adds its weight. */
ASSAY_SHARED void
lms_find_bins (const LmsRuler *ruler, LmsSpan slopes, double pivot, LmsPoint point, uint32_t *at)
{
  point.x -= pivot;

  const double a = lms_get_value (point, slopes.low), b = lms_get_value (point, slopes.high);

  at[LMS_LEAST] = lms_find_bin (ruler, lms_min (a, b));
  at[LMS_MIDDLE] =
      ruler->bins + lms_find_bin (ruler, lms_get_value (point, lms_get_middle (slopes)));
  at[LMS_GREATEST] = 2 * ruler->bins + lms_find_bin (ruler, lms_max (a, b));
}

/* The three values of a sketch, in steps from the origin. */
ASSAY_SHARED void
lms_place_sketch (const LmsRuler *ruler, LmsSketch sketch, float *places)
{
  const float height = sketch.y * ruler->per_y + ruler->offset;
  const float a = height + sketch.x * ruler->per_x[0], b = height + sketch.x * ruler->per_x[2];

  places[LMS_LEAST] = a < b ? a : b;
  places[LMS_MIDDLE] = height + sketch.x * ruler->per_x[1];
  places[LMS_GREATEST] = a > b ? a : b;
}

ASSAY_SHARED void
lms_find_sketch_bins (const LmsRuler *ruler, LmsSketch sketch, uint32_t *at)
{
  const float last = (float) (int32_t) (ruler->bins - 1);
  float places[LMS_N_VALUES];

  lms_place_sketch (ruler, sketch, places);
  for (uint32_t value = 0; value < LMS_N_VALUES; value++)
    {
      const float raised = places[value] > 0 ? places[value] : 0;

      at[value] = value * ruler->bins + (uint32_t) (int32_t) (raised < last ? raised : last);
    }
}

/* The rank of the first row after a bin; that bin may be -1. */
ASSAY_SHARED int64_t
lms_get_end (const LmsHistogram *histogram, int value, int64_t bin)
{
  return (int64_t) histogram->below
         + (bin >= 0 ? histogram->counts[(int64_t) value * histogram->ruler.bins + bin] : 0);
}

ASSAY_SHARED LmsSpan
lms_get_bin_span (const LmsHistogram *histogram, uint32_t bin)
{
  const LmsRuler *ruler = &histogram->ruler;
  const LmsSpan span = { ruler->origin + bin * ruler->step - ruler->margin,
                         ruler->origin + (bin + 1) * ruler->step + ruler->margin };

  return span;
}

/* Where the row of this rank is. */
ASSAY_SHARED LmsSpan
lms_locate (const LmsHistogram *histogram, int value, int64_t rank)
{
  uint32_t bin = 0;

  for (uint32_t n = histogram->ruler.bins; n > 1; n -= n / 2)
    bin += lms_get_end (histogram, value, bin + n / 2 - 1) <= rank ? n / 2 : 0;
  return lms_get_bin_span (histogram, bin);
}

ASSAY_SHARED LmsVerdict
lms_begin_verdict (const LmsTask *task)
{
  LmsVerdict verdict = { INFINITY, INFINITY, task->box };

  verdict.box.first = UINT32_MAX;
  verdict.box.last = 0;
  return verdict;
}

/* Adds to `verdict` the windows whose lower edge is in one bin. Of these the first is the narrowest
 * that the histograms can tell. Bins may be judged in any order. */
ASSAY_SHARED void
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

      const double farthest = span.high + task->limit + upper->ruler.margin;
      const int64_t in_reach =
          lms_get_end (upper, LMS_LEAST, lms_find_bin (&upper->ruler, farthest)) - 1 - to_upper;
      const double least = lms_locate (upper, LMS_LEAST, first + to_upper).low - span.high;

      last = last < in_reach ? last : in_reach;
      if (first > last || least > task->limit)
        continue;
      verdict->least = lms_min (verdict->least, least);
      verdict->box.first = first < verdict->box.first ? (uint32_t) first : verdict->box.first;
      verdict->box.last = last > verdict->box.last ? (uint32_t) last : verdict->box.last;
    }
}

ASSAY_SHARED bool
lms_has_windows (const LmsVerdict *verdict)
{
  return verdict->box.first <= verdict->box.last;
}

ASSAY_SHARED void
lms_end_verdict (const LmsTask *task, const LmsHistogram *edges, LmsVerdict *verdict)
{
  LmsBox *box = &verdict->box;

  for (int edge = LMS_LOWER; edge <= LMS_UPPER && lms_has_windows (verdict); edge++)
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

/* What the points of an edge's new list must reach. The slack, which is part of a sketchy ruler's
 * margin, keeps both points of a pair that meet at the edge only up to rounding. */
typedef struct
{
  LmsSpan slopes, values;
  double pivot;
  float low, high; /* In the ruler's steps. */
} LmsSieve;

ASSAY_SHARED LmsSieve
lms_get_sieve (const LmsTask *task, const LmsVerdict *verdict, int edge)
{
  const LmsRuler *ruler = &task->rulers[edge];
  const LmsSpan span = verdict->box.edges[edge];
  const LmsSieve sieve = {
    task->box.slopes,
    { span.low - task->slack, span.high + task->slack },
    task->box.pivot,
    (float) ((span.low - ruler->origin - ruler->margin) * ruler->per_step),
    (float) ((span.high - ruler->origin + ruler->margin) * ruler->per_step),
  };

  return sieve;
}

/* -1 if a point stays below the edge, 1 if above, and else 0. */
ASSAY_SHARED int
lms_sift_point (const LmsSieve *sieve, LmsPoint point)
{
  point.x -= sieve->pivot;

  const double a = lms_get_value (point, sieve->slopes.low);
  const double b = lms_get_value (point, sieve->slopes.high);

  return (lms_min (a, b) > sieve->values.high) - (lms_max (a, b) < sieve->values.low);
}

ASSAY_SHARED int
lms_sift_sketch (const LmsSieve *sieve, const LmsRuler *ruler, LmsSketch sketch)
{
  float places[LMS_N_VALUES];

  lms_place_sketch (ruler, sketch, places);
  return (places[LMS_LEAST] > sieve->high) - (places[LMS_GREATEST] < sieve->low);
}
