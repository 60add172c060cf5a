#include "median/reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_WINDOW ((2 * MEDIAN_MAX_RADIUS + 1) * (2 * MEDIAN_MAX_RADIUS + 1))

typedef struct
{
  gint64 samples[4];
} Pixel;

typedef struct
{
  const MedianFilter *filter;
  const AssayImageShape *shape;
  guint components;
  gconstpointer samples;
} Pass;

/* In raster order, so the centre is in the middle. */
typedef struct
{
  Pixel pixels[MAX_WINDOW];
  guint size;
} Window;

guint64
median_reference_root (guint64 squares)
{
  return (guint64) rintf (sqrtf ((float) squares) * MEDIAN_UNIT);
}

static guint64
distance (const Pass *pass, const Pixel *a, const Pixel *b)
{
  guint64 squares = 0, magnitudes = 0;

  for (guint c = 0; c < pass->components; c++)
    {
      const guint64 difference = llabs (a->samples[c] - b->samples[c]);

      squares += difference * difference;
      magnitudes += difference;
    }
  return pass->filter->norm == MEDIAN_EUCLIDEAN ? median_reference_root (squares)
                                                : MEDIAN_UNIT * magnitudes;
}

static gint64
place (MedianBorder border, gint64 position, gint64 length)
{
  if (border == ASSAY_BORDER_NEAREST || length == 1)
    return CLAMP (position, 0, length - 1);

  const gint64 period = border == ASSAY_BORDER_REFLECT ? 2 * length : 2 * length - 2;
  const gint64 phase = (position % period + period) % period;

  return phase < length ? phase : period - phase - (border == ASSAY_BORDER_REFLECT);
}

static Pixel
get_pixel (const Pass *pass, gint64 x, gint64 y)
{
  const AssayImageShape *shape = pass->shape;
  const gsize index = place (pass->filter->border, y, shape->height) * shape->width
                      + place (pass->filter->border, x, shape->width);
  Pixel pixel = { 0 };

  for (guint c = 0; c < shape->channels; c++)
    pixel.samples[c] = shape->depth == 8
                           ? ((const guint8 *) pass->samples)[index * shape->channels + c]
                           : ((const guint16 *) pass->samples)[index * shape->channels + c];
  return pixel;
}

static void
get_window (const Pass *pass, gint64 x, gint64 y, Window *window)
{
  const gint64 radius = pass->filter->radius;

  window->size = 0;
  for (gint64 dy = -radius; dy <= radius; dy++)
    for (gint64 dx = -radius; dx <= radius; dx++)
      if (!pass->filter->disc || dx * dx + dy * dy <= radius * radius + 1)
        window->pixels[window->size++] = get_pixel (pass, x + dx, y + dy);
}

static Pixel
vector_median (const Pass *pass, const Window *window, guint centre_weight)
{
  const guint centre = window->size / 2;
  guint64 least = G_MAXUINT64;
  guint winner = 0;

  for (guint j = 0; j < window->size; j++)
    {
      guint64 sum = 0;

      for (guint i = 0; i < window->size; i++)
        sum += (i == centre ? centre_weight : 1)
               * distance (pass, &window->pixels[j], &window->pixels[i]);
      if (sum < least || (sum == least && j == centre))
        {
          least = sum;
          winner = j;
        }
    }
  return window->pixels[winner];
}

static int
compare_samples (gconstpointer a, gconstpointer b)
{
  return (int) (*(const gint64 *) a - *(const gint64 *) b);
}

static Pixel
marginal_median (const Pass *pass, const Window *window)
{
  gint64 sorted[MAX_WINDOW];
  Pixel median = { 0 };

  for (guint c = 0; c < pass->components; c++)
    {
      for (guint i = 0; i < window->size; i++)
        sorted[i] = window->pixels[i].samples[c];
      qsort (sorted, window->size, sizeof *sorted, compare_samples);
      median.samples[c] = sorted[window->size / 2];
    }
  return median;
}

static Pixel
fuzzy_mean (const Pass *pass, const Window *window)
{
  const Pixel median = vector_median (pass, window, 1);
  const double spread = rint (pass->filter->sigma * pass->filter->level * MEDIAN_UNIT);
  Pixel mean = { 0 };
  gint64 total = 0;

  for (guint i = 0; i < window->size; i++)
    {
      const double q = floor (64 * (double) distance (pass, &window->pixels[i], &median) / spread);
      const gint64 weight = (gint64) rint (4096 * exp (-q * q / 8192));

      total += weight;
      for (guint c = 0; c < pass->components; c++)
        mean.samples[c] += weight * window->pixels[i].samples[c];
    }
  g_assert (total > 0);
  for (guint c = 0; c < pass->components; c++)
    mean.samples[c] = (2 * mean.samples[c] + total) / (2 * total);
  return mean;
}

static gboolean
is_impulse (const Pass *pass, gint64 x, gint64 y)
{
  const double limit = rint (pass->filter->threshold * pass->filter->level * MEDIAN_UNIT);
  const Pixel centre = get_pixel (pass, x, y);
  guint peers = 0;

  for (gint64 row = MAX (y - 1, 0); row <= MIN (y + 1, pass->shape->height - 1); row++)
    for (gint64 column = MAX (x - 1, 0); column <= MIN (x + 1, pass->shape->width - 1); column++)
      {
        const Pixel other = get_pixel (pass, column, row);

        peers += (column != x || row != y) && (double) distance (pass, &centre, &other) <= limit;
      }
  return peers < pass->filter->peers;
}

static Pixel
filter_pixel (const Pass *pass, gint64 x, gint64 y, MedianCounts *counts)
{
  const MedianMethod method = pass->filter->method;
  Window window;

  if (method == MEDIAN_SWITCHING && !is_impulse (pass, x, y))
    return get_pixel (pass, x, y);
  counts->impulses += method == MEDIAN_SWITCHING;

  get_window (pass, x, y, &window);
  if (method == MEDIAN_MARGINAL)
    return marginal_median (pass, &window);
  if (method == MEDIAN_FUZZY)
    return fuzzy_mean (pass, &window);
  return vector_median (pass, &window, method == MEDIAN_WEIGHTED ? pass->filter->centre_weight : 1);
}

/* `output` starts as a copy of the pass's samples, so a kept alpha is in place. */
static void
run_pass (const Pass *pass, gpointer output, MedianCounts *counts)
{
  const AssayImageShape *shape = pass->shape;

  for (gsize y = 0; y < shape->height; y++)
    for (gsize x = 0; x < shape->width; x++)
      {
        const Pixel pixel = filter_pixel (pass, (gint64) x, (gint64) y, counts);
        const gsize first = (y * shape->width + x) * shape->channels;

        for (guint c = 0; c < pass->components; c++)
          {
            if (shape->depth == 8)
              ((guint8 *) output)[first + c] = pixel.samples[c];
            else
              ((guint16 *) output)[first + c] = pixel.samples[c];
          }
      }
}

MedianCounts
median_filter_reference (const MedianFilter *filter, const AssayImageShape *shape,
                         gconstpointer input, gpointer output)
{
  const gsize step = assay_shape_pixel_bytes (shape), bytes = step * assay_shape_pixels (shape);
  const guint components = filter->keep_alpha ? assay_shape_colours (shape) : shape->channels;
  MedianCounts counts = { 0 };

  memcpy (output, input, bytes);
  for (guint i = 0; i < filter->passes; i++)
    {
      g_autofree gpointer before = g_memdup2 (output, bytes);

      run_pass (&(Pass){ filter, shape, components, before }, output, &counts);
    }
  for (gsize at = 0; at < bytes; at += step)
    counts.changed += memcmp ((const char *) input + at, (char *) output + at, step) != 0;
  return counts;
}
