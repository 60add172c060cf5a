#include "levels.h"

#include "samples.h"

#define MAX_PIXELS 250000
#define TAIL 1000
#define NEIGHBOURS 3

/* Whether a sample is far brighter than one of those that follow it. Impulses are, however many of
 * them there are; of a bright area, only the edge is. */
static gboolean
stands_out (gconstpointer samples, const AssayImageShape *shape, gsize index)
{
  const guint value = assay_sample_get (samples, shape->depth, index);
  const guint margin = assay_depth_full_scale (shape->depth) / 16;
  const gsize end = MIN (index + (gsize) (NEIGHBOURS + 1) * shape->channels,
                         assay_shape_pixels (shape) * shape->channels);

  for (gsize next = index + shape->channels; next < end; next += shape->channels)
    if (value > 2 * assay_sample_get (samples, shape->depth, next) + margin)
      return TRUE;
  return FALSE;
}

AssayLevels
assay_levels_measure (const AssayImage *image)
{
  const AssayImageShape *shape = assay_image_get_shape (image);
  const guint full = assay_depth_full_scale (shape->depth);
  const gsize pixels = assay_shape_pixels (shape), step = pixels / MAX_PIXELS + 1;
  gconstpointer samples = assay_image_peek (image);
  g_autofree guint *counts = g_new0 (guint, full + 1);
  AssayLevels levels = { 0, full };
  gsize total = 0;

  /* The place within each step varies, or it could fall in with the image's columns. */
  for (gsize k = 0; k < pixels / step; k++)
    {
      const gsize first = (k * step + (k * 2654435761U >> 16) % step) * shape->channels;

      if (shape->channels % 2 == 0
          && assay_sample_get (samples, shape->depth, first + shape->channels - 1) == 0)
        continue;
      for (guint c = 0; c < assay_shape_colours (shape); c++)
        if (!stands_out (samples, shape, first + c))
          {
            counts[assay_sample_get (samples, shape->depth, first + c)]++;
            total++;
          }
    }
  if (total == 0)
    return levels;

  for (gsize below = counts[0]; below <= total / TAIL;)
    below += counts[++levels.black];
  for (gsize above = counts[full]; above <= total / TAIL;)
    above += counts[--levels.white];
  return levels.black < levels.white ? levels : (AssayLevels){ 0, full };
}

AssayLevels
assay_levels_suggest (AssayLevels measured, guint full)
{
  return measured.white <= full / 4 ? measured : (AssayLevels){ 0, full };
}

guint8 *
assay_levels_make_table (AssayLevels self, guint depth)
{
  const guint full = assay_depth_full_scale (depth);
  const float gain = 255.0F / (float) (self.white > self.black ? self.white - self.black : 1);
  guint8 *shades = g_malloc (full + 1);

  for (guint value = 0; value <= full; value++)
    {
      const float shade = ((float) value - (float) self.black) * gain + 0.5F;

      shades[value] = (guint8) CLAMP (shade, 0, 255);
    }
  return shades;
}
