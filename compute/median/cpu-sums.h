/* Vector medians, as plan.h describes. Pixels offer their sums to the windows that hold them in
 * raster order, so the first of equal sums stays. */
#pragma once

/* The rows of a window that some pixels can stand in, for windows within the tile. */
typedef struct
{
  int top, bottom;
} Places;

/* Entry (1 + dy - first row, 1 + dx + 2R) sums the distances to all offsets up to (dx, dy). */
LANES_FUNC void
fill_table (const MedianTile *tile, Metric metric, int radius, int x, int y, Places places)
{
  const int side = 4 * radius + 1;
  const Colour own = load_colour (tile, metric, locate (tile, x, y));
  Sum *restrict above = (Sum *) tile->table + 1;

  for (int dy = -radius - places.bottom; dy <= radius - places.top; dy++, above += side + 1)
    {
      const gssize first = locate (tile, x - 2 * radius, y + dy);
      Sum along = { 0 };

      for (int i = 0; i < side; i++)
        {
          const Colour other = load_colour (tile, metric, first + i);

          along += measure_for_sums (metric, &own, &other);
          above[side + 1 + i] = above[i] + along;
        }
    }
}

/* `centre` is the table's entry just above and left of the window's centre. */
LANES_FUNC Sum
sum_box (const Sum *centre, gssize pitch, MedianBox box)
{
  const Sum *above = centre + box.top * pitch, *below = centre + (box.bottom + 1) * pitch;

  return (below[box.reach + 1] - below[-box.reach]) - (above[box.reach + 1] - above[-box.reach]);
}

LANES_FUNC void
offer (const MedianTile *tile, gssize window, Sum sum, int place)
{
  Sum *least = (Sum *) ((SumItem *) tile->least + window);
  Mask *winner = (Mask *) ((MaskItem *) tile->winners + window);
  const Mask stays = place == 0 ? *least < sum : *least <= sum;

  *least = (Sum) (((Mask) *least & stays) | ((Mask) sum & ~stays));
  *winner = (*winner & stays) | ((MaskItem) place & ~stays);
}

/* `plain` says that the window is one box, with no extra weight at its centre. */
LANES_FUNC void
offer_sums (const MedianTile *tile, int radius, gboolean plain, int x, int y, Places places)
{
  const MedianPlan *plan = tile->plan;
  const gssize pitch = 4 * radius + 2;

  /* Columns outside, so that a row of windows has been stored by the time it is loaded again. */
  for (int jx = -radius; jx <= radius; jx++)
    {
      const int reach = plain ? radius : median_reach (radius, plan->disc, jx);

      for (int jy = MAX (places.top, -reach); jy <= MIN (places.bottom, reach); jy++)
        {
          const Sum *centre =
              (const Sum *) tile->table + (radius + places.bottom - jy) * pitch + (2 * radius - jx);
          Sum sum = { 0 };

          if (plain)
            sum = sum_box (centre, pitch, (MedianBox){ -radius, radius, radius });
          else
            {
              sum = sum_box (centre, pitch, (MedianBox){ 0 }) * (SumItem) plan->extra;
              for (int b = 0; b < plan->n_boxes; b++)
                sum = add_sums (sum, sum_box (centre, pitch, plan->boxes[b]));
            }
          offer (tile, locate (tile, x - jx, y - jy), sum,
                 jy * (int) tile->padded_stride + jx * (int) tile->pixel_bytes);
        }
    }
}

LANES_FUNC void
offer_row (const MedianTile *shared, Metric metric, int radius, gboolean plain, int y)
{
  /* A copy that no store can alias, so that its fields stay in registers. */
  const MedianTile tile = *shared;
  const Places places = { MAX (-radius, y - radius - (tile.rect.height - 1)),
                          MIN (radius, y - radius) };
  const gboolean all = tile.plan->method != MEDIAN_SWITCHING;

  for (int x = 0; x < tile.rect.width + 2 * radius; x += LANES)
    if (all || tile.wanted[y * tile.stride + x / LANES])
      {
        fill_table (&tile, metric, radius, x, y, places);
        offer_sums (&tile, radius, plain, x, y, places);
      }
}

LANES_FUNC void
copy_winners_of (const MedianTile *tile, gsize step)
{
  const int radius = tile->plan->radius, width = tile->rect.width;

  for (int y = 0; y < tile->rect.height; y++)
    {
      const MaskItem *winners = (MaskItem *) tile->winners + locate (tile, radius, y + radius);
      const guchar *from = tile->padded + (y + radius) * tile->padded_stride + radius * step;
      guchar *to = tile->target + y * tile->target_stride;

      for (int x = 0; x < width; x++)
        memcpy (to + x * step, from + x * step + winners[x], step);
    }
}

/* Whether none of the sums fitted in some window that matters. That takes a very large window full
 * of the most distant colours. */
LANES_FUNC gboolean
find_overflow (const MedianTile *tile)
{
  const MedianPlan *plan = tile->plan;

  for (int y = 0; y < tile->rect.height; y++)
    for (int x = 0; x < tile->rect.width; x++)
      if (((SumItem *) tile->least)[locate (tile, x + plan->radius, y + plan->radius)]
              == ABOVE_ANY_SUM
          && (plan->method != MEDIAN_SWITCHING || tile->impulses[y * tile->stride + x]))
        return TRUE;
  return FALSE;
}

LANES_FUNC gboolean
find_vector_medians (MedianTile *tile, Metric metric, GError **error)
{
  const MedianPlan *plan = tile->plan;
  const int rows = tile->rect.height + 2 * plan->radius;
  const gsize side = 4 * plan->radius + 2, usual_step = metric.components * sizeof (Sample);
  const gboolean plain = plan->n_boxes == 1 && plan->extra == 0;

  memset (tile->table, 0, side * side * sizeof (Sum));
  memset (tile->winners, 0, rows * tile->stride * sizeof (MaskItem));
  for (gsize i = 0; i < rows * tile->stride; i++)
    ((SumItem *) tile->least)[i] = ABOVE_ANY_SUM;

  for (int y = 0; y < rows; y++)
    {
      if (!assay_worker_check (tile->worker, error))
        return FALSE;
      /* The usual windows are too small to hide the cost of their loops. */
      if (plain && plan->radius == 1)
        offer_row (tile, metric, 1, TRUE, y);
      else if (plain)
        offer_row (tile, metric, plan->radius, TRUE, y);
      else
        offer_row (tile, metric, plan->radius, FALSE, y);
    }

  tile->overflowed = plan->size - 1 + plan->extra > MEDIAN_NARROW_TERMS && find_overflow (tile);
  if (tile->pixel_bytes == usual_step)
    copy_winners_of (tile, usual_step);
  else
    copy_winners_of (tile, tile->pixel_bytes);
  return TRUE;
}
