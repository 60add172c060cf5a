#include "median/sweep.h"

#include <string.h>

#include "base/shared.h"

void
median_sweep_cut (MedianSweep *self, int most_width, int most_height)
{
  const AssayImageShape *shape = &self->plan->shape;

  self->tile_width =
      (int) assay_divide_up (shape->width, assay_divide_up (shape->width, most_width));
  self->tile_height =
      (int) assay_divide_up (shape->height, assay_divide_up (shape->height, most_height));
}

MedianRect
median_sweep_get_tile (const MedianSweep *self, gsize index)
{
  const AssayImageShape *shape = &self->plan->shape;
  const guint across = assay_divide_up (shape->width, self->tile_width);
  const int x = (int) (index % across) * self->tile_width;
  const int y = (int) (index / across) * self->tile_height;

  return (MedianRect){ x, y, MIN (self->tile_width, (int) shape->width - x),
                       MIN (self->tile_height, (int) shape->height - y) };
}

gsize
median_sweep_locate (const MedianSweep *self, MedianRect rect)
{
  const AssayImageShape *shape = &self->plan->shape;

  return rect.y * assay_shape_row_bytes (shape) + rect.x * assay_shape_pixel_bytes (shape);
}

static gboolean
add_counts (gpointer data, gsize unit, gconstpointer partial, GError **error)
{
  const MedianSweep *self = data;
  const MedianCounts *counts = partial;

  self->counts->changed += counts->changed;
  self->counts->impulses += counts->impulses;
  return TRUE;
}

static gsize
get_output_size (const MedianSweep *self)
{
  const gsize pixels = (gsize) self->tile_width * self->tile_height;

  return (pixels * assay_shape_pixel_bytes (&self->plan->shape) + 7) / 8 * 8;
}

static void
copy_tiles (const MedianSweep *self, gsize first, gsize count, guchar *packed, gboolean into_image)
{
  const AssayImageShape *shape = &self->plan->shape;

  for (gsize tile = 0; tile < count; tile++)
    {
      const MedianRect rect = median_sweep_get_tile (self, first + tile);
      const gsize bytes = rect.width * assay_shape_pixel_bytes (shape);
      guchar *row = self->target + median_sweep_locate (self, rect);
      guchar *flat = packed + tile * get_output_size (self);

      for (int y = 0; y < rect.height; y++, row += assay_shape_row_bytes (shape), flat += bytes)
        memcpy (into_image ? row : flat, into_image ? flat : row, bytes);
    }
}

static void
pack (gpointer data, gsize first, gsize count, gpointer bytes)
{
  copy_tiles (data, first, count, bytes, FALSE);
}

static void
unpack (gpointer data, gsize first, gsize count, gconstpointer bytes)
{
  copy_tiles (data, first, count, (guchar *) bytes, TRUE);
}

AssayRound
median_sweep_make_round (MedianSweep *self)
{
  const AssayImageShape *shape = &self->plan->shape;

  return (AssayRound){
    .units = assay_divide_up (shape->width, self->tile_width)
             * assay_divide_up (shape->height, self->tile_height),
    .work = (double) assay_shape_pixels (shape) * self->passes,
    .gpu_piece = self->gpu_tiles,
    .on_cpu = self->passes == 1 ? median_cpu_do_piece : NULL,
    .merge = add_counts,
    .partial_size = sizeof (MedianCounts),
    .data = self,
    .portable = TRUE,
    .spread = TRUE,
    .pack = pack,
    .unpack = unpack,
    .output_size = get_output_size (self),
  };
}
