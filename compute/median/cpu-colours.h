/* A tile as planes of numbers, and the distances between its pixels. Rows and columns are counted
 * in the padded tile. */
#pragma once

#include <string.h>

/* Constant wherever it is used, so that each case gets loops of its own. */
typedef struct
{
  int components;
  MedianNorm norm;
} Metric;

typedef struct
{
  Real components[4];
} Colour;

LANES_FUNC gssize
locate (const MedianTile *tile, int x, int y)
{
  return y * (gssize) tile->stride + 2 * (gssize) tile->plan->radius + x;
}

LANES_FUNC Colour
load_colour (const MedianTile *tile, Metric metric, gssize at)
{
  Colour colour = { 0 };

  for (int c = 0; c < metric.components; c++)
    colour.components[c] = *(const Real *) ((const RealItem *) tile->planes[c] + at);
  return colour;
}

/* A manhattan distance comes in whole levels. */
LANES_FUNC Sum
measure_for_sums (Metric metric, const Colour *a, const Colour *b)
{
  Real total = -(Real){ 0 }; /* Only the addition of -0 can be compiled away. */

  for (int c = 0; c < metric.components; c++)
    {
      const Real difference = a->components[c] - b->components[c];

      if (metric.norm == MEDIAN_EUCLIDEAN)
        total += difference * difference;
      else
        total += magnitude (difference);
    }
  if (metric.norm == MEDIAN_EUCLIDEAN)
    return to_distance (total);
  return to_sum (total);
}

LANES_FUNC Sum
measure (Metric metric, const Colour *a, const Colour *b)
{
  return measure_for_sums (metric, a, b)
         * (SumItem) (metric.norm == MEDIAN_EUCLIDEAN ? 1 : MEDIAN_UNIT);
}

LANES_FUNC RealItem
read_sample (const guchar *samples, gsize index, guint depth)
{
  return depth == 8 ? samples[index] : ((const guint16 *) samples)[index];
}

LANES_FUNC void
fill_planes_of (const MedianTile *tile, Metric metric, gsize channels, guint depth)
{
  const int radius = tile->plan->radius, width = tile->rect.width + 2 * radius;

  for (int y = 0; y < tile->rect.height + 2 * radius; y++)
    for (int c = 0; c < metric.components; c++)
      {
        const guchar *restrict from = tile->padded + y * tile->padded_stride;
        RealItem *restrict row = (RealItem *) tile->planes[c] + y * tile->stride;
        RealItem *restrict to = row + locate (tile, 0, 0);

        /* The outer columns reach only windows beyond the tile, but must be numbers. */
        memset (row, 0, tile->stride * sizeof *row);
        for (int x = 0; x < width; x++)
          to[x] = read_sample (from, x * channels + c, depth);
      }
}

LANES_FUNC void
fill_planes (const MedianTile *tile, Metric metric)
{
  const AssayImageShape *shape = &tile->plan->shape;

  if (shape->depth == SAMPLE_BITS && (int) shape->channels == metric.components)
    fill_planes_of (tile, metric, metric.components, SAMPLE_BITS);
  else
    fill_planes_of (tile, metric, shape->channels, shape->depth);
}
