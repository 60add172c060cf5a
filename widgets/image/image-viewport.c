#include "image-viewport.h"

#include <math.h>

/* In pixels of the pane. */
#define ROUNDING_ERROR 1e-4

static double
get_fitting_zoom (const AssayImageViewport *self)
{
  const double across = (double) MAX (self->x.pane, 1) / MAX (self->x.image, 1);
  const double down = (double) MAX (self->y.pane, 1) / MAX (self->y.image, 1);

  return fmin (fmin (across, down), ASSAY_IMAGE_MAX_ZOOM);
}

static double
limit_zoom (const AssayImageViewport *self, double zoom)
{
  return fmin (fmax (zoom, fmin (get_fitting_zoom (self), 1)), ASSAY_IMAGE_MAX_ZOOM);
}

/* An image that is shorter than the pane stands in its middle; a longer one leaves no gap. */
static void
limit_centre (AssayImageAxis *axis, double zoom)
{
  const double half = fmin (axis->pane / zoom, axis->image) / 2;

  axis->centre = CLAMP (axis->centre, half, axis->image - half);
}

static void
settle (AssayImageViewport *self)
{
  self->zoom = self->free ? limit_zoom (self, self->zoom) : get_fitting_zoom (self);
  limit_centre (&self->x, self->zoom);
  limit_centre (&self->y, self->zoom);
}

void
assay_image_viewport_set_image (AssayImageViewport *self, guint width, guint height)
{
  if (width == self->x.image && height == self->y.image)
    return;
  self->x.image = width;
  self->y.image = height;
  assay_image_viewport_fit (self);
}

void
assay_image_viewport_set_pane (AssayImageViewport *self, int width, int height)
{
  self->x.pane = width;
  self->y.pane = height;
  settle (self);
}

void
assay_image_viewport_fit (AssayImageViewport *self)
{
  self->free = FALSE;
  settle (self);
}

void
assay_image_viewport_zoom_at (AssayImageViewport *self, double zoom, double x, double y)
{
  zoom = limit_zoom (self, zoom);

  const double shift = 1 / self->zoom - 1 / zoom;

  self->x.centre += (x - self->x.pane / 2.0) * shift;
  self->y.centre += (y - self->y.pane / 2.0) * shift;
  self->zoom = zoom;
  self->free = zoom != get_fitting_zoom (self) || zoom >= 1;
  settle (self);
}

double
assay_image_viewport_next_zoom (const AssayImageViewport *self, int direction)
{
  /* A step too small to see would seem to have done nothing. */
  const double slack = 0.01, power = log2 (self->zoom);

  return limit_zoom (self,
                     exp2 (direction > 0 ? floor (power + slack) + 1 : ceil (power - slack) - 1));
}

void
assay_image_viewport_pan (AssayImageViewport *self, double dx, double dy)
{
  self->x.centre -= dx / self->zoom;
  self->y.centre -= dy / self->zoom;
  settle (self);
}

double
assay_image_axis_get_origin (const AssayImageAxis *self, double zoom)
{
  return floor (self->pane / 2.0 - self->centre * zoom + ROUNDING_ERROR);
}

void
assay_image_axis_get_span (const AssayImageAxis *self, double zoom, int *first, int *end)
{
  const double origin = assay_image_axis_get_origin (self, zoom);

  /* A part of a pixel counts as a whole one, so that no edge is lost. */
  *first = (int) fmax (fmin (origin, self->pane - 1), 0);
  *end = (int) fmin (fmax (origin + ceil (self->image * zoom - ROUNDING_ERROR), *first + 1),
                     self->pane);
}

guint
assay_image_axis_get_pixel (const AssayImageAxis *self, double zoom, int place)
{
  const double pixel = (place + 0.5 - assay_image_axis_get_origin (self, zoom)) / zoom;

  return (guint) CLAMP (pixel, 0, self->image - 1);
}

static gboolean
locate (const AssayImageAxis *axis, double zoom, double place, guint *pixel)
{
  int first, end;

  assay_image_axis_get_span (axis, zoom, &first, &end);
  if (!(place >= first && place < end))
    return FALSE;
  *pixel = assay_image_axis_get_pixel (axis, zoom, (int) place);
  return TRUE;
}

gboolean
assay_image_viewport_locate (const AssayImageViewport *self, double x, double y, guint *column,
                             guint *row)
{
  return locate (&self->x, self->zoom, x, column) && locate (&self->y, self->zoom, y, row);
}
