/* How values become places. Ranges are in an axis's own measure, in which it is evenly divided:
 * the value itself, or its log10 on a log axis. Places are in logical pixels, y downwards. */
#pragma once

#include <glib.h>
#include <math.h>

/* Measures stop here, so that the difference of two is finite. */
#define ASSAY_LARGEST_MEASURE 4e307

typedef struct
{
  double min, max;
} AssayInterval;

typedef struct
{
  double x, y;
} AssayPoint;

typedef struct
{
  double x, y, width, height;
} AssayRect;

typedef struct
{
  AssayInterval x, y;
  gboolean log_x, log_y;
  AssayRect area;
  gboolean reversed_x, reversed_y;
} AssayProjection;

/* NaN if the value has no place on the axis. */
static inline double
assay_measure (double value, gboolean is_log)
{
  if (!isfinite (value))
    return NAN;
  if (is_log)
    return value > 0 ? log10 (value) : NAN;
  return CLAMP (value, -ASSAY_LARGEST_MEASURE, ASSAY_LARGEST_MEASURE);
}

static inline double
assay_unmeasure (double measure, gboolean is_log)
{
  return is_log ? pow (10, measure) : measure;
}

static inline double
assay_range_span (AssayInterval range)
{
  return range.max - range.min;
}

/* 0 at the minimum and 1 at the maximum. Stays finite however deep the zoom. */
static inline double
assay_range_fraction (AssayInterval range, double measure)
{
  const double fraction = (measure - range.min) / assay_range_span (range);

  return CLAMP (fraction, -1e15, 1e15);
}

static inline double
assay_range_at (AssayInterval range, double fraction)
{
  return range.min + fraction * assay_range_span (range);
}

static inline gboolean
assay_range_equal (AssayInterval a, AssayInterval b)
{
  return a.min == b.min && a.max == b.max;
}

/* Turns a fraction of a range into one of the side it is drawn along, or back. */
static inline double
assay_orient (double fraction, gboolean reversed)
{
  return reversed ? 1 - fraction : fraction;
}

static inline double
assay_project_x (const AssayProjection *self, double value)
{
  const double fraction = assay_range_fraction (self->x, assay_measure (value, self->log_x));

  return self->area.x + self->area.width * assay_orient (fraction, self->reversed_x);
}

static inline double
assay_project_y (const AssayProjection *self, double value)
{
  const double fraction = assay_range_fraction (self->y, assay_measure (value, self->log_y));

  return self->area.y + self->area.height * assay_orient (fraction, !self->reversed_y);
}

static inline AssayPoint
assay_project (const AssayProjection *self, double x, double y)
{
  return (AssayPoint){ assay_project_x (self, x), assay_project_y (self, y) };
}

/* For the low end of a bar or a box. On a log axis, zero and less lie well beyond the area. */
static inline double
assay_project_foot (const AssayProjection *self, double y)
{
  if (!(self->log_y && y <= 0))
    return assay_project_y (self, y);
  return self->reversed_y ? self->area.y - 100 : self->area.y + self->area.height + 100;
}

/* The measures at a place. */
static inline AssayPoint
assay_unproject (const AssayProjection *self, AssayPoint place)
{
  const double across = (place.x - self->area.x) / self->area.width;
  const double down = (place.y - self->area.y) / self->area.height;

  return (AssayPoint){ assay_range_at (self->x, assay_orient (across, self->reversed_x)),
                       assay_range_at (self->y, assay_orient (down, !self->reversed_y)) };
}

static inline AssayRect
assay_rect_grow (AssayRect rect, double by)
{
  return (AssayRect){ rect.x - by, rect.y - by, rect.width + 2 * by, rect.height + 2 * by };
}

static inline AssayPoint
assay_rect_centre (AssayRect rect)
{
  return (AssayPoint){ rect.x + rect.width / 2, rect.y + rect.height / 2 };
}

static inline gboolean
assay_rect_contains (AssayRect rect, AssayPoint point)
{
  return point.x >= rect.x && point.x <= rect.x + rect.width && point.y >= rect.y
         && point.y <= rect.y + rect.height;
}

static inline gboolean
assay_rects_overlap (AssayRect a, AssayRect b)
{
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/* The rectangle with these opposite corners, as far as it lies within `bounds`. */
AssayRect assay_rect_between (AssayPoint a, AssayPoint b, AssayRect bounds);

/* Cuts a segment down to its part inside `rect`. FALSE if there is none, or an end is NaN. */
gboolean assay_rect_clip_segment (AssayRect rect, AssayPoint *from, AssayPoint *to);

/* Whether both show the same ranges at the same size, wherever their areas lie. */
gboolean assay_projection_matches (const AssayProjection *a, const AssayProjection *b);
