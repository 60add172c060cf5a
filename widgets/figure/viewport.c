#include "figure/viewport.h"

AssayViewport *
assay_viewport_copy (const AssayViewport *self)
{
  return g_memdup2 (self, sizeof *self + self->n_axes * sizeof *self->axes);
}

gboolean
assay_viewport_is_zoomed (const AssayViewport *self)
{
  for (guint i = 0; i < self->n_axes; i++)
    if (!assay_range_equal (self->axes[i].shown, self->axes[i].whole))
      return TRUE;
  return FALSE;
}

void
assay_viewport_reset (AssayViewport *self)
{
  for (guint i = 0; i < self->n_axes; i++)
    self->axes[i].shown = self->axes[i].whole;
}

void
assay_viewport_follow (AssayViewport *self, const AssayViewport *other)
{
  if (other->n_axes != self->n_axes)
    return;

  for (guint i = 0; i < self->n_axes; i++)
    {
      const AssayInterval shown = other->axes[i].shown;

      if (!assay_range_equal (shown, other->axes[i].whole))
        assay_axis_view_show (&self->axes[i], assay_range_span (shown), shown.min, 0);
    }
}

void
assay_axis_view_show (AssayAxisView *self, double span, double measure, double fraction)
{
  span = MAX (span, self->least_span);

  /* The margin lets as many steps out as in end on the whole range, despite rounding. */
  if (!(span < assay_range_span (self->whole) * (1 - 1e-9)))
    {
      self->shown = self->whole;
      return;
    }

  const double min = measure - fraction * span;

  self->shown.min = CLAMP (min, self->whole.min, self->whole.max - span);
  self->shown.max = self->shown.min + span;
}
