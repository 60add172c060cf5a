#include "sampler.h"

#include <math.h>
#include <string.h>

#include "samples.h"

/* A pixel of the pane is at most two of the level long, so it touches at most three. */
#define TAPS 3

typedef float Sums __attribute__ ((vector_size (16)));

typedef struct
{
  guint first;
  float weights[TAPS]; /* Only when reducing. */
} Footprint;

struct AssaySampler
{
  const AssayImageViewport *viewport;
  const AssayImage *image;
  AssayImageShape shape;
  double shrink;  /* Pixels of the whole image for one of the level. */
  float rounding; /* Added to a mean. */

  gsize n;
  Footprint *columns;
  float *blend;  /* The rows of one footprint, averaged, from the first column's first pixel. */
  gsize n_blend; /* Its samples. Zeros follow, for the taps and lanes that reach past them. */
  AssayPixel *pixels;
  gint64 copied_row; /* The image's row that `pixels` holds when enlarging, or -1. */
};

static Footprint
find_footprint (const AssaySampler *self, const AssayImageAxis *axis, int place)
{
  const double zoom = self->viewport->zoom;

  if (zoom >= 1)
    return (Footprint){ assay_image_axis_get_pixel (axis, zoom, place) };

  const double step = 1 / (zoom * self->shrink);
  const double from = fmax (place - assay_image_axis_get_origin (axis, zoom), 0) * step;
  const double to = fmin (from + step, axis->image / self->shrink);
  Footprint footprint = { (guint) from };

  for (int k = 0; k < TAPS; k++)
    {
      const double edge = (double) footprint.first + k;

      footprint.weights[k] =
          (float) (fmax (fmin (to, edge + 1) - fmax (from, edge), 0) / (to - from));
    }
  return footprint;
}

AssaySampler *
assay_sampler_new (const AssayPyramid *pyramid, const AssayImageViewport *viewport, int first,
                   int end)
{
  AssaySampler *self = g_new (AssaySampler, 1);
  guint level = 0;

  while (level + 1 < pyramid->n_levels && ldexp (viewport->zoom, (int) level + 1) <= 1)
    level++;
  *self = (AssaySampler){
    .viewport = viewport,
    .image = pyramid->levels[level],
    .shape = *assay_image_get_shape (pyramid->levels[level]),
    .shrink = ldexp (1, (int) level),
    .rounding = pyramid->kind == ASSAY_PYRAMID_MARKS ? 0.99F : 0.5F,
    .n = (gsize) (end - first),
    .copied_row = -1,
  };
  self->columns = g_new0 (Footprint, self->n);
  for (int x = first; x < end; x++)
    self->columns[x - first] = find_footprint (self, &viewport->x, x);

  const gsize reach = MIN (self->columns[self->n - 1].first + TAPS, self->shape.width);

  self->n_blend = (reach - self->columns[0].first) * self->shape.channels;
  self->blend = g_new0 (float, self->n_blend + (gsize) 4 * TAPS);
  self->pixels = g_aligned_alloc0 (self->n, sizeof (AssayPixel), sizeof (AssayPixel));
  return self;
}

void
assay_sampler_free (AssaySampler *self)
{
  g_aligned_free (self->pixels);
  g_free (self->blend);
  g_free (self->columns);
  g_free (self);
}

ASSAY_BODY void
copy_pixels (AssaySampler *self, gconstpointer row, gsize channels, guint depth)
{
  const Footprint *columns = self->columns;
  AssayPixel *pixels = self->pixels;

  for (gsize i = 0, n = self->n; i < n; i++)
    for (gsize c = 0; c < channels; c++)
      pixels[i][c] = (int) assay_sample_get (row, depth, columns[i].first * channels + c);
}

/* Colours are multiplied by their alpha, so that what cannot be seen does not count. */
ASSAY_BODY void
blend_rows (AssaySampler *self, const Footprint *rows, gsize channels, guint depth)
{
  const gsize skipped = self->columns[0].first * channels, n = self->n_blend;
  const gboolean has_alpha = channels % 2 == 0;
  const gsize group = has_alpha ? channels : 1;
  const Footprint at = *rows;
  float *restrict blend = self->blend;
  gconstpointer samples[TAPS];

  for (guint k = 0; k < TAPS; k++)
    samples[k] = assay_image_peek_row (self->image, MIN (at.first + k, self->shape.height - 1));

  for (gsize i = 0; i < n; i += group)
    for (gsize c = 0; c < group; c++)
      {
        float sum = 0;

        for (guint k = 0; k < TAPS; k++)
          {
            float value = (float) (int) assay_sample_get (samples[k], depth, skipped + i + c);

            if (c + 1 < group)
              value *= (float) (int) assay_sample_get (samples[k], depth, skipped + i + group - 1);
            sum += at.weights[k] * value;
          }
        blend[i + c] = sum;
      }
}

ASSAY_BODY void
blend_columns (AssaySampler *self, gsize channels)
{
  const Footprint *columns = self->columns;
  const float *blend = self->blend, rounding = self->rounding;
  const gsize skipped = columns[0].first;
  AssayPixel *pixels = self->pixels;

  for (gsize i = 0, n = self->n; i < n; i++)
    {
      Sums sums = { 0 }, tap;

      for (gsize k = 0; k < TAPS; k++)
        {
          memcpy (&tap, blend + (columns[i].first - skipped + k) * channels, sizeof tap);
          sums += columns[i].weights[k] * tap;
        }
      if (channels % 2 == 0)
        {
          const float alpha = sums[channels - 1];

          sums = alpha >= 0.5F ? sums / alpha : (Sums){ 0 };
          sums[channels - 1] = alpha;
        }
      pixels[i] = __builtin_convertvector(sums + rounding, AssayPixel);
    }
}

ASSAY_BODY void
read_pixels (AssaySampler *self, const Footprint *rows, gsize channels, guint depth)
{
  if (self->viewport->zoom < 1)
    {
      blend_rows (self, rows, channels, depth);
      blend_columns (self, channels);
    }
  else if (rows->first != self->copied_row)
    {
      copy_pixels (self, assay_image_peek_row (self->image, rows->first), channels, depth);
      self->copied_row = rows->first;
    }
}

ASSAY_BODY void
read_at_depth (AssaySampler *self, const Footprint *rows, guint depth)
{
  if (self->shape.channels == 1)
    read_pixels (self, rows, 1, depth);
  else if (self->shape.channels == 2)
    read_pixels (self, rows, 2, depth);
  else if (self->shape.channels == 3)
    read_pixels (self, rows, 3, depth);
  else
    read_pixels (self, rows, 4, depth);
}

const AssayPixel *
assay_sampler_read (AssaySampler *self, int y)
{
  const Footprint rows = find_footprint (self, &self->viewport->y, y);

  if (self->shape.depth == 8)
    read_at_depth (self, &rows, 8);
  else
    read_at_depth (self, &rows, 16);
  return self->pixels;
}
