#include "figure/detail-private.h"

#include <glib/gi18n-lib.h>

#include "base/memory.h"

#define N_SHADES 256

/* The whole cells in view along one side. */
typedef struct
{
  gsize first, count;
  guint pixels;
  AssayInterval covered;
} Side;

static Side
choose_side (AssayInterval edges, gsize cells, AssayInterval shown, double shown_pixels)
{
  /* The margin keeps rounding from adding a cell that only touches the view. */
  const double from = floor (assay_range_fraction (edges, shown.min) * cells + 1e-6);
  const double to = ceil (assay_range_fraction (edges, shown.max) * cells - 1e-6);
  const double first = MAX (from, 0);
  const double end = MIN (to, cells);

  if (!(from < to && first < end))
    return (Side){ 0 };

  const AssayInterval covered = { assay_range_at (edges, first / cells),
                                  assay_range_at (edges, end / cells) };

  /* Rounded down: a picture wider than its place would lose a column of cells. */
  const double pixels =
      floor (shown_pixels * assay_range_span (covered) / assay_range_span (shown) + 1e-6);

  return (Side){ first, end - first, CLAMP (pixels, 1, end - first), covered };
}

static gboolean
shade (AssayDetail *self, const AssayRasterInfo *info, GError **error)
{
  const AssayTheme *theme = self->request.theme;
  const guint32 gap = info->blank_gaps ? 0 : assay_colour_to_pixel (theme->gap, 1);
  const gsize width = self->region.width, height = self->region.height;
  guint32 shades[N_SHADES];

  for (int i = 0; i < N_SHADES; i++)
    shades[i] = assay_colour_to_pixel (
        assay_palette_colour (info->palette, theme, i / (N_SHADES - 1.0)), 1);

  self->picture.pixels =
      assay_alloc_uncleared (width * height, sizeof (guint32), _ ("the figure"), error);
  if (self->picture.pixels == NULL)
    return FALSE;
  for (gsize row = 0; row < height; row++)
    {
      const float *values = self->values + (height - 1 - row) * width;
      guint32 *pixels = self->picture.pixels + row * width;

      for (gsize i = 0; i < width; i++)
        {
          const double position = assay_palette_position (info, values[i]) * (N_SHADES - 1);
          const int below = (int) position;

          /* Rounded up, so that the faintest value differs from none. */
          pixels[i] = isnan (values[i]) ? gap : shades[below + (below < position)];
        }
    }
  return TRUE;
}

gboolean
assay_detail_draw_raster (AssayDetail *self, const AssayRaster *raster, GCancellable *cancellable,
                          GError **error)
{
  const AssayRasterInfo *info = assay_raster_get_info (raster);
  const AssayProjection *view = &self->request.projection;
  const AssayInterval x_edges = { assay_measure (info->x_min, view->log_x),
                                  assay_measure (info->x_max, view->log_x) };
  const AssayInterval y_edges = { assay_measure (info->y_min, view->log_y),
                                  assay_measure (info->y_max, view->log_y) };
  const Side across =
      choose_side (x_edges, info->columns, view->x, view->area.width * self->request.scale);
  const Side up =
      choose_side (y_edges, info->rows, view->y, view->area.height * self->request.scale);

  if (across.count == 0 || up.count == 0)
    return TRUE;

  self->region =
      (AssayRegion){ across.first, up.first, across.count, up.count, across.pixels, up.pixels };
  self->values = assay_alloc_uncleared ((gsize) across.pixels * up.pixels, sizeof (float),
                                        _ ("the figure"), error);
  if (self->values == NULL
      || !assay_raster_render (raster, &self->region, self->values, cancellable, error))
    return FALSE;

  self->picture = (AssayPicture){ across.covered, up.covered, across.pixels, up.pixels };
  return shade (self, info, error);
}
