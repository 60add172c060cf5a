/* Pictures are resampled here rather than by cairo, whose fixed-point transforms overflow under a
 * deep zoom, and whose enlarged cells PDF and SVG viewers would blur. */
#include "figure/paint-layer.h"
#include "figure/png.h"
#include "figure/sheet.h"

/* For each of `n` pixels across `shown`, the one of `n_source` across `covered` under it, or -1. */
static int *
map_pixels (AssayInterval shown, gboolean reversed, int n, AssayInterval covered, int n_source)
{
  int *map = g_new (int, n);

  for (int i = 0; i < n; i++)
    {
      const double measure = assay_range_at (shown, assay_orient ((i + 0.5) / n, reversed));
      const double fraction = assay_range_fraction (covered, measure);

      map[i] = fraction >= 0 && fraction < 1 ? (int) (fraction * n_source) : -1;
    }
  return map;
}

static void
resample (cairo_surface_t *image, const AssayProjection *projection, const AssayPicture *picture)
{
  if (picture == NULL || picture->pixels == NULL)
    return;

  const int width = cairo_image_surface_get_width (image);
  const int height = cairo_image_surface_get_height (image);
  const gsize stride = cairo_image_surface_get_stride (image) / sizeof (guint32);
  guint32 *pixels = (guint32 *) cairo_image_surface_get_data (image);
  g_autofree int *columns =
      map_pixels (projection->x, projection->reversed_x, width, picture->x, picture->width);
  g_autofree int *rows =
      map_pixels (projection->y, projection->reversed_y, height, picture->y, picture->height);

  for (int y = 0; y < height; y++)
    {
      if (rows[y] < 0)
        continue;

      const guint32 *from =
          picture->pixels + (gsize) (picture->height - 1 - rows[y]) * picture->width;
      guint32 *to = pixels + (height - 1 - y) * stride;

      for (int x = 0; x < width; x++)
        if (columns[x] >= 0)
          to[x] = from[columns[x]];
    }
}

/* Cairo takes several times as long to encode a picture for an SVG. Ours has no transparency. */
static void
attach_png (cairo_surface_t *image)
{
  const int width = cairo_image_surface_get_width (image);
  const int height = cairo_image_surface_get_height (image);
  const gsize n = (gsize) width * height;
  const guint32 *pixels = (const guint32 *) cairo_image_surface_get_data (image);

  for (gsize i = 0; i < n; i++)
    if (pixels[i] >> 24 != 0xFF)
      return;

  g_autofree guchar *spent = g_memdup2 (pixels, n * sizeof *pixels);
  cairo_surface_t *copy = cairo_image_surface_create_for_data (
      spent, CAIRO_FORMAT_ARGB32, width, height, width * (int) sizeof *pixels);
  GBytes *png = n > 0 ? assay_png_encode (copy, ASSAY_POINTS_PER_INCH, NULL) : NULL;

  cairo_surface_destroy (copy);
  if (png != NULL)
    cairo_surface_set_mime_data (image, CAIRO_MIME_TYPE_PNG, g_bytes_get_data (png, NULL),
                                 g_bytes_get_size (png), (cairo_destroy_func_t) g_bytes_unref, png);
}

void
assay_paint_pictures (const AssayPainter *painter, const AssayProjection *projection,
                      const AssayPicture *picture, const AssayPicture *fallback)
{
  const AssayRect area = projection->area;
  cairo_t *cr = painter->cr;
  cairo_surface_t *image =
      cairo_image_surface_create (CAIRO_FORMAT_ARGB32, (int) ceil (area.width * painter->scale),
                                  (int) ceil (area.height * painter->scale));

  cairo_surface_flush (image);
  resample (image, projection, fallback);
  resample (image, projection, picture);
  cairo_surface_mark_dirty (image);
  if (cairo_surface_get_type (cairo_get_target (cr)) == CAIRO_SURFACE_TYPE_SVG)
    attach_png (image);

  cairo_save (cr);
  cairo_translate (cr, area.x, area.y);
  cairo_scale (cr, 1 / painter->scale, 1 / painter->scale);
  cairo_set_source_surface (cr, image, 0, 0);
  cairo_pattern_set_filter (cairo_get_source (cr), CAIRO_FILTER_NEAREST);
  cairo_paint (cr);
  cairo_restore (cr);
  cairo_surface_destroy (image);
}
