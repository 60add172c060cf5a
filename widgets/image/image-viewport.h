/* Which part of an image a pane shows. A pane is measured in the screen's own pixels, so a zoom of
 * 1 is sharp at any scale factor. */
#pragma once

#include <glib.h>

#define ASSAY_IMAGE_MAX_ZOOM 64

/* Across or down. */
typedef struct
{
  guint image;   /* Its length. */
  int pane;      /* Likewise. */
  double centre; /* The place in the image that is in the middle of the pane. */
} AssayImageAxis;

/* All zeros is a viewport that fits whatever it is given. */
typedef struct
{
  AssayImageAxis x, y;
  double zoom;   /* Pixels of the pane for one of the image. */
  gboolean free; /* The user has zoomed; if not, the image is fitted to the pane. */
} AssayImageViewport;

/* An image of another size is fitted anew. */
void assay_image_viewport_set_image (AssayImageViewport *self, guint width, guint height);
void assay_image_viewport_set_pane (AssayImageViewport *self, int width, int height);

void assay_image_viewport_fit (AssayImageViewport *self);

/* Keeps the point of the image that is at this place of the pane there, as far as the edges allow.
 * The least zoom is that which fits, or 1 if that is less. */
void assay_image_viewport_zoom_at (AssayImageViewport *self, double zoom, double x, double y);

/* The next power of two above the zoom for a positive `direction`, else the next below. */
double assay_image_viewport_next_zoom (const AssayImageViewport *self, int direction);

/* Moves the image by this many pixels of the pane. */
void assay_image_viewport_pan (AssayImageViewport *self, double dx, double dy);

/* Where in the pane the image begins. It is a whole pixel, so that panning does not shimmer. */
double assay_image_axis_get_origin (const AssayImageAxis *self, double zoom);

/* The pixels of the pane that the image covers, from `first` up to but not including `end`. */
void assay_image_axis_get_span (const AssayImageAxis *self, double zoom, int *first, int *end);

/* The pixel of the image at a pixel of the pane within that span. */
guint assay_image_axis_get_pixel (const AssayImageAxis *self, double zoom, int place);

/* FALSE if the image has no pixel at this place of the pane. */
gboolean assay_image_viewport_locate (const AssayImageViewport *self, double x, double y,
                                      guint *column, guint *row);
