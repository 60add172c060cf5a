/* A box of the search, and the rule for ties. The C and the CUDA code share this header. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/shared.h"
#include "regression/tie.h"

/* A box with no more points than this at its two edges together is a leaf. */
#define LMS_LEAF_POINTS 32

/* The two edges of a window. */
enum
{
  LMS_LOWER,
  LMS_UPPER,
};

typedef struct
{
  double x, y;
} LmsPoint;

/* A point in floats: its x, and its height above the cloud's guess, each in the usual size. */
typedef struct
{
  float x, y;
} LmsSketch;

typedef struct
{
  double low, high;
} LmsSpan;

typedef struct
{
  LmsSpan slopes;
  uint32_t first, last; /* Its windows. */
  LmsSpan edges[2];     /* Hold the edges of all those windows at all those slopes… */
  double pivot;         /* …with x counted from here. */
} LmsBox;

/* The points that can be at one edge. */
typedef struct
{
  uint32_t *indices; /* NULL for all points. */
  uint32_t size;
  uint32_t below;               /* The rows that are always under that edge. */
  uint32_t leftmost, rightmost; /* Its least and greatest index, and so x. */
} LmsList;

/* The bins of one edge. A value is at most `margin` outside the bin that it is counted in. */
typedef struct
{
  double origin, step, per_step, margin;
  uint32_t bins;

  /* If sketches are fine enough: at the box's low, middle and high slope, a value is
   * y · per_y + offset + x · per_x[i] steps from the origin. */
  bool sketchy;
  float per_y, offset, per_x[3];
} LmsRuler;

/* A problem's distinct points, where a device can read them. */
typedef struct
{
  const LmsPoint *points;
  const LmsSketch *sketches;
  const uint32_t *weights; /* How many rows each stands for. NULL if all stand for one. */
} LmsArrays;

typedef struct
{
  LmsBox box;
  LmsList lists[2];
  LmsRuler rulers[2];
  LmsArrays arrays;
  uint32_t h;
  double limit; /* No wider window matters. */
  double slack; /* Widths this close differ only by rounding. */
} LmsTask;

typedef struct
{
  double least;     /* No window that matters is narrower. Infinite if there is none. */
  double reached;   /* Some window at the middle slope is no wider. */
  LmsBox box;       /* Shrunk to the windows that matter… */
  LmsList lists[2]; /* …and if there are any, its points. */
  double sway;      /* How far the edges of its middle window move over its slopes. */
} LmsVerdict;

typedef struct
{
  double slope, intercept;
  double width; /* Infinite for none. */
} LmsLine;

ASSAY_SHARED double
lms_min (double a, double b)
{
  return a < b ? a : b;
}

ASSAY_SHARED double
lms_max (double a, double b)
{
  return a > b ? a : b;
}

ASSAY_SHARED double
lms_get_middle (LmsSpan span)
{
  return span.low + (span.high - span.low) / 2;
}

ASSAY_SHARED double
lms_get_value (LmsPoint point, double slope)
{
  return point.y - slope * point.x;
}

ASSAY_SHARED uint32_t
lms_get_index (const LmsList *list, uint32_t position)
{
  return list->indices != NULL ? list->indices[position] : position;
}

ASSAY_SHARED uint32_t
lms_get_weight (const uint32_t *weights, uint32_t index)
{
  return weights != NULL ? weights[index] : 1;
}

/* The widest that counts as equal. Objectives are squares, so their tolerance is halved. */
ASSAY_SHARED double
lms_get_tie (double width, double slack)
{
  return width * (1 + REGRESSION_TIE / 2) + slack;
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

ASSAY_SHARED LmsTie
lms_begin_tie (double widest, double slack)
{
  const LmsTie tie = { widest, INFINITY, slack, { INFINITY, INFINITY, INFINITY } };

  return tie;
}

/* Gives whether the last pass took `line`. */
ASSAY_SHARED bool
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
