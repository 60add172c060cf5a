/* The methods, on the lanes of cpu-narrow.h or cpu-wide.h, which must be included first. */
#pragma once

#include "median/cpu-marginal.h"

#include "median/cpu-colours.h"

#include "median/cpu-sums.h"

/* Counts downwards, as masks do. (x, y) is in the tile. */
LANES_FUNC Mask
count_peers (const MedianTile *tile, Metric metric, int x, int y)
{
  const MedianPlan *plan = tile->plan;
  const gssize at = locate (tile, x + plan->radius, y + plan->radius);
  const Colour own = load_colour (tile, metric, at);
  const int row = tile->rect.y + y;
  Mask column = { 0 }, peers = { 0 };

  for (int lane = 0; lane < LANES; lane++)
    column[lane] = tile->rect.x + x + lane;

  const Mask inside[] = { column > 0, column >= 0, column < (MaskItem) plan->shape.width - 1 };
  for (int dy = -(row > 0); dy <= (row + 1 < (int) plan->shape.height); dy++)
    for (int dx = -1; dx <= 1; dx++)
      if (dx != 0 || dy != 0)
        {
          const Colour other = load_colour (tile, metric, at + dy * (gssize) tile->stride + dx);

          peers +=
              inside[dx + 1] & (measure (metric, &own, &other) <= (SumItem) plan->peer_distance);
        }
  return peers;
}

LANES_FUNC void
find_impulses (MedianTile *tile, Metric metric)
{
  const int span = 2 * tile->plan->radius + 1;

  memset (tile->wanted, 0, (tile->rect.height + span - 1) * tile->stride);
  for (int y = 0; y < tile->rect.height; y++)
    for (int x = 0; x < tile->rect.width; x += LANES)
      {
        const Mask lonely = count_peers (tile, metric, x, y) > -(MaskItem) tile->plan->peers;
        guchar *flags = tile->impulses + y * tile->stride + x;
        int found = 0;

        for (int lane = 0; lane < LANES; lane++)
          flags[lane] = lonely[lane] & (x + lane < tile->rect.width);
        for (int lane = 0; lane < LANES; lane++)
          found += flags[lane];

        tile->n_impulses += found;
        for (int row = y; found > 0 && row < y + span; row++)
          for (int vector = x / LANES; vector <= (x + LANES + span - 2) / LANES; vector++)
            tile->wanted[row * tile->stride + vector] = TRUE;
      }
}

LANES_FUNC void
keep_all_but_impulses (const MedianTile *tile)
{
  const int radius = tile->plan->radius;
  const gsize step = tile->pixel_bytes, width = tile->rect.width;

  for (int y = 0; y < tile->rect.height; y++)
    {
      const guchar *from = tile->padded + (y + radius) * tile->padded_stride + radius * step;
      const guchar *flags = tile->impulses + y * tile->stride;
      guchar *to = tile->target + y * tile->target_stride;

      for (gsize x = 0, end; x < width; x = end + 1)
        {
          const guchar *impulse = memchr (flags + x, TRUE, width - x);

          end = impulse != NULL ? (gsize) (impulse - flags) : width;
          memcpy (to + x * step, from + x * step, (end - x) * step);
        }
    }
}

LANES_FUNC Sum
weigh (const MedianPlan *plan, Sum distance)
{
  const Real estimate = to_real (distance) * (RealItem) plan->steps;
  const Mask near = estimate < (RealItem) MEDIAN_FUZZY_END;
  const Whole below = __builtin_convertvector((Real) ((Mask) estimate & near), Whole);
  const Sum next = to_sum (__builtin_convertvector(below + 1, Real));
  const Mask reaches_next = next * (SumItem) MIN (plan->spread, MOST_SPREAD) <= distance * 64;
  const Whole step = below - __builtin_convertvector(reaches_next, Whole);
  Whole weights;

  for (int lane = 0; lane < LANES; lane++)
    weights[lane] = plan->weights[step[lane]];
  return (Sum) ((Mask) to_sum (__builtin_convertvector(weights, Real)) & near);
}

/* Replaces the medians at `pixels`, which is (x, y) of the tile, by the means around them. */
LANES_FUNC void
blend_vector (const MedianTile *tile, Metric metric, int x, int y, guchar *pixels)
{
  const MedianPlan *plan = tile->plan;
  const gsize channels = plan->shape.channels;
  const int count = MIN (LANES, tile->rect.width - x);
  Sum totals[4] = { 0 }, weights = { 0 };
  Colour median = { 0 };

  for (int lane = 0; lane < count; lane++)
    for (int c = 0; c < metric.components; c++)
      median.components[c][lane] = read_sample (pixels, lane * channels + c, plan->shape.depth);

  const Colour centre = median;
  for (const MedianBox *box = plan->boxes; box < plan->boxes + plan->n_boxes; box++)
    for (int dy = box->top; dy <= box->bottom; dy++)
      for (int dx = -box->reach; dx <= box->reach; dx++)
        {
          const Colour other = load_colour (
              tile, metric, locate (tile, x + plan->radius + dx, y + plan->radius + dy));
          const Sum weight = weigh (plan, measure (metric, &centre, &other));

          weights += weight;
          for (int c = 0; c < metric.components; c++)
            totals[c] += to_sum (to_real (weight) * other.components[c]);
        }

  /* The quotient of doubles has the same whole part, and is quicker than that of integers. */
  for (int lane = 0; lane < count; lane++)
    for (int c = 0; c < metric.components; c++)
      {
        const double mean = (2.0 * totals[c][lane] + weights[lane]) / (2.0 * weights[lane]);

        if (plan->shape.depth == 8)
          pixels[lane * channels + c] = (guint8) mean;
        else
          ((guint16 *) pixels)[lane * channels + c] = (guint16) mean;
      }
}

LANES_FUNC gboolean
blend (const MedianTile *tile, Metric metric, GError **error)
{
  for (int y = 0; y < tile->rect.height; y++)
    {
      if (!assay_worker_check (tile->worker, error))
        return FALSE;
      for (int x = 0; x < tile->rect.width; x += LANES)
        blend_vector (tile, metric, x, y,
                      tile->target + y * tile->target_stride + x * tile->pixel_bytes);
    }
  return TRUE;
}

LANES_FUNC gboolean
filter_with (MedianTile *tile, Metric metric, GError **error)
{
  const MedianMethod method = tile->plan->method;

  fill_planes (tile, metric);
  if (method == MEDIAN_SWITCHING)
    find_impulses (tile, metric);
  if (!tile->plan->by_channel && !find_vector_medians (tile, metric, error))
    return FALSE;
  if (method == MEDIAN_SWITCHING)
    keep_all_but_impulses (tile);
  return method != MEDIAN_FUZZY || blend (tile, metric, error);
}

LANES_FUNC gboolean
filter_tile (MedianTile *tile, GError **error)
{
  const MedianPlan *plan = tile->plan;
  const gboolean euclidean = plan->norm == MEDIAN_EUCLIDEAN;

  if (plan->by_channel && !find_marginal_medians (tile, error))
    return FALSE;
  if (plan->by_channel && plan->method != MEDIAN_FUZZY && plan->method != MEDIAN_SWITCHING)
    return TRUE;

  switch (plan->components)
    {
    case 1:
      return filter_with (tile, (Metric){ 1, MEDIAN_MANHATTAN }, error);
    case 2:
      return euclidean ? filter_with (tile, (Metric){ 2, MEDIAN_EUCLIDEAN }, error)
                       : filter_with (tile, (Metric){ 2, MEDIAN_MANHATTAN }, error);
    case 3:
      return euclidean ? filter_with (tile, (Metric){ 3, MEDIAN_EUCLIDEAN }, error)
                       : filter_with (tile, (Metric){ 3, MEDIAN_MANHATTAN }, error);
    default:
      return euclidean ? filter_with (tile, (Metric){ 4, MEDIAN_EUCLIDEAN }, error)
                       : filter_with (tile, (Metric){ 4, MEDIAN_MANHATTAN }, error);
    }
}
