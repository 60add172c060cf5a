#include "figure/png.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <libdeflate.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "data/image/png-chunks.h"
#include "figure/sheet.h"

/* On flat colours this is both faster and smaller than level 1, and higher ones gain little. */
#define LEVEL 2

#define COLOUR_RGB 2
#define FILTER_UP 2
#define UNIT_METRE 1

/* Most of a figure is like the row above, which is found out for this many pixels at once. */
#define RUN 16

static void
subtract_pixels (const guint32 *row, const guint32 *above, gsize n, guint8 *out)
{
  for (gsize x = 0; x < n; x++)
    for (int shift = 16; shift >= 0; shift -= 8)
      *out++ = (row[x] >> shift) - (above[x] >> shift);
}

static void
subtract_row (const guint32 *row, const guint32 *above, gsize width, guint8 *out)
{
  gsize x = 0;

  for (; x + RUN <= width; x += RUN)
    if (memcmp (row + x, above + x, RUN * sizeof *row) == 0)
      memset (out + 3 * x, 0, (gsize) 3 * RUN);
    else
      subtract_pixels (row + x, above + x, RUN, out + 3 * x);
  subtract_pixels (row + x, above + x, width - x, out + 3 * x);
}

/* In place, since a filtered row is no longer than one of pixels. Gives the size of all. */
static gsize
filter_rows (guint8 *data, gsize width, gsize height, gsize stride)
{
  g_autofree guint32 *copies = g_new0 (guint32, 2 * width);
  guint8 *out = data;

  for (gsize y = 0; y < height; y++, out += 1 + 3 * width)
    {
      guint32 *row = copies + y % 2 * width;

      memcpy (row, data + y * stride, width * sizeof *row);
      out[0] = FILTER_UP;
      subtract_row (row, copies + (y + 1) % 2 * width, width, out + 1);
    }
  return out - data;
}

static void
append_pair (GByteArray *png, const char *type, guint32 x, guint32 y, const guint8 *rest,
             gsize rest_size)
{
  const guint32 pair[] = { GUINT32_TO_BE (x), GUINT32_TO_BE (y) };
  g_autoptr (GByteArray) data = g_byte_array_new ();

  g_byte_array_append (data, (const guint8 *) pair, sizeof pair);
  g_byte_array_append (data, rest, rest_size);
  assay_png_append_chunk (png, type, data->data, data->len);
}

static gboolean
append_pixels (GByteArray *png, const guint8 *rows, gsize size, GError **error)
{
  struct libdeflate_compressor *compressor = libdeflate_alloc_compressor (LEVEL);

  if (compressor == NULL)
    return assay_fail (error, ASSAY_ERROR_MEMORY, _ ("The image could not be compressed: %s."),
                       g_strerror (ENOMEM));

  const gsize room = libdeflate_zlib_compress_bound (compressor, size);
  g_autofree guint8 *packed = assay_alloc_uncleared (room, 1, _ ("the figure"), error);

  if (packed != NULL)
    assay_png_append_chunk (png, "IDAT", packed,
                            libdeflate_zlib_compress (compressor, rows, size, packed, room));
  libdeflate_free_compressor (compressor);
  return packed != NULL;
}

GBytes *
assay_png_encode (cairo_surface_t *image, double dpi, GError **error)
{
  static const guint8 kind[] = { 8, COLOUR_RGB, 0, 0, 0 }, unit[] = { UNIT_METRE };
  const guint32 width = cairo_image_surface_get_width (image);
  const guint32 height = cairo_image_surface_get_height (image);
  const guint32 per_metre = lround (dpi * 1000 / ASSAY_MM_PER_INCH);
  guint8 *data = cairo_image_surface_get_data (image);
  const gsize size = filter_rows (data, width, height, cairo_image_surface_get_stride (image));
  g_autoptr (GByteArray) png = g_byte_array_new ();

  g_byte_array_append (png, (const guint8 *) ASSAY_PNG_SIGNATURE, ASSAY_PNG_SIGNATURE_BYTES);
  append_pair (png, "IHDR", width, height, kind, sizeof kind);
  append_pair (png, "pHYs", per_metre, per_metre, unit, sizeof unit);
  if (!append_pixels (png, data, size, error))
    return NULL;
  assay_png_append_chunk (png, "IEND", "", 0);
  return g_byte_array_free_to_bytes (g_steal_pointer (&png));
}
