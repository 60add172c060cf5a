#include "figure/projection.h"

AssayRect
assay_rect_between (AssayPoint a, AssayPoint b, AssayRect bounds)
{
  const double left = fmax (fmin (a.x, b.x), bounds.x);
  const double top = fmax (fmin (a.y, b.y), bounds.y);
  const double right = fmin (fmax (a.x, b.x), bounds.x + bounds.width);
  const double bottom = fmin (fmax (a.y, b.y), bounds.y + bounds.height);

  return (AssayRect){ left, top, fmax (right - left, 0), fmax (bottom - top, 0) };
}

/* Narrows `part`, a range of t in start + t·step, to where that lies between `low` and `high`. */
static gboolean
narrow (AssayInterval *part, double start, double step, double low, double high)
{
  if (step == 0)
    return start >= low && start <= high;

  const double at_low = (low - start) / step;
  const double at_high = (high - start) / step;

  part->min = MAX (part->min, MIN (at_low, at_high));
  part->max = MIN (part->max, MAX (at_low, at_high));
  return part->min <= part->max;
}

gboolean
assay_rect_clip_segment (AssayRect rect, AssayPoint *from, AssayPoint *to)
{
  if (assay_rect_contains (rect, *from) && assay_rect_contains (rect, *to))
    return TRUE;

  /* Under a zoom, nearly every segment ends here. */
  if (MAX (from->x, to->x) < rect.x || MIN (from->x, to->x) > rect.x + rect.width
      || MAX (from->y, to->y) < rect.y || MIN (from->y, to->y) > rect.y + rect.height)
    return FALSE;

  const AssayPoint start = *from;
  const AssayPoint step = { to->x - from->x, to->y - from->y };
  AssayInterval part = { 0, 1 };

  if (isnan (step.x + step.y) || !narrow (&part, start.x, step.x, rect.x, rect.x + rect.width)
      || !narrow (&part, start.y, step.y, rect.y, rect.y + rect.height))
    return FALSE;

  if (part.min > 0)
    *from = (AssayPoint){ start.x + part.min * step.x, start.y + part.min * step.y };
  if (part.max < 1)
    *to = (AssayPoint){ start.x + part.max * step.x, start.y + part.max * step.y };
  return TRUE;
}

gboolean
assay_projection_matches (const AssayProjection *a, const AssayProjection *b)
{
  return assay_range_equal (a->x, b->x) && assay_range_equal (a->y, b->y)
         && a->area.width == b->area.width && a->area.height == b->area.height;
}
