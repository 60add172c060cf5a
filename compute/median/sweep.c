#include "median/sweep.h"

static guint
count_parts (guint length, guint part)
{
  return (length - 1) / part + 1;
}

void
median_sweep_cut (MedianSweep *self, int most_width, int most_height)
{
  const AssayImageShape *shape = &self->plan->shape;

  self->tile_width = (int) count_parts (shape->width, count_parts (shape->width, most_width));
  self->tile_height = (int) count_parts (shape->height, count_parts (shape->height, most_height));
}

MedianRect
median_sweep_get_tile (const MedianSweep *self, gsize index)
{
  const AssayImageShape *shape = &self->plan->shape;
  const guint across = count_parts (shape->width, self->tile_width);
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
  const AssayMedianCounts *counts = partial;

  self->counts->changed += counts->changed;
  self->counts->impulses += counts->impulses;
  return TRUE;
}

AssayRound
median_sweep_make_round (MedianSweep *self)
{
  const AssayImageShape *shape = &self->plan->shape;

  return (AssayRound){
    .units = (gsize) count_parts (shape->width, self->tile_width)
             * count_parts (shape->height, self->tile_height),
    .work = (double) assay_shape_pixels (shape) * self->passes,
    .merge = add_counts,
    .partial_size = sizeof (AssayMedianCounts),
    .data = self,
  };
}
