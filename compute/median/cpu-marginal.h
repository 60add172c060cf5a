/* The median of each channel, bit by bit from the top: a bit is set if more than half of the window
 * reaches the value with it. That takes the same comparisons for any data and any shape of window,
 * and needs to know nothing of channels. */
#pragma once

#include <string.h>

#define SAMPLE_BITS (8 * (int) sizeof (Sample))
#define LOWEST_SAMPLE ((Sample) (1u << (SAMPLE_BITS - 1)))
#define GROUP 4 /* Vectors at a time. */

/* Counters are as wide as samples, so bytes must be emptied into these in time. */
typedef VECTOR_OF (gint16) Totals;
#define MOST_UNCOUNTED 127

/* The processor compares only signed numbers. */
LANES_FUNC void
shift_samples (const MedianTile *tile)
{
  const gsize rows = tile->rect.height + 2 * tile->plan->radius;

  for (gsize at = 0; at < rows * tile->padded_stride; at += VECTOR_BYTES)
    *(Samples *) (tile->shifted + at) = *(const Samples *) (tile->padded + at) ^ LOWEST_SAMPLE;
}

/* Sets every bit of the lanes in which at most half of the window lies below `trials`. */
LANES_FUNC void
find_reached (const guchar *centre, const int *offsets, int size, const Samples *trials,
              Samples *reached)
{
  Totals even[GROUP] = { 0 }, odd[GROUP] = { 0 };
  const gint16 half = (gint16) (size / 2 + 1);

  for (int first = 0; first < size; first += MOST_UNCOUNTED)
    {
      Samples below[GROUP] = { 0 };

      for (int i = first; i < MIN (first + MOST_UNCOUNTED, size); i++)
        for (int g = 0; g < GROUP; g++)
          below[g] -= trials[g] > ((const Samples *) (centre + offsets[i]))[g];
      for (int g = 0; g < GROUP; g++)
        {
          even[g] += (Totals) below[g] & 0xff;
          odd[g] += (Totals) below[g] >> 8;
        }
    }
  for (int g = 0; g < GROUP; g++)
    reached[g] = (Samples) (SAMPLE_BITS == 16
                                ? even[g] < half
                                : ((even[g] < half) & 0xff) | ((odd[g] < half) & (gint16) ~0xff));
}

LANES_FUNC void
select_medians (const guchar *centre, const int *offsets, int size, Samples *medians)
{
  for (int g = 0; g < GROUP; g++)
    medians[g] = (Samples){ 0 };

  for (int bit = SAMPLE_BITS - 1; bit >= 0; bit--)
    {
      const Sample value = (Sample) (1u << bit);
      Samples trials[GROUP], reached[GROUP];

      for (int g = 0; g < GROUP; g++)
        trials[g] = (medians[g] | value) ^ LOWEST_SAMPLE;
      find_reached (centre, offsets, size, trials, reached);
      for (int g = 0; g < GROUP; g++)
        medians[g] |= reached[g] & value;
    }
}

LANES_FUNC gboolean
find_marginal_medians (const MedianTile *tile, GError **error)
{
  const MedianPlan *plan = tile->plan;
  const int stride = (int) tile->padded_stride, step = (int) tile->pixel_bytes;
  const gsize row_bytes = tile->rect.width * tile->pixel_bytes;
  int offsets[MEDIAN_MAX_SPAN * MEDIAN_MAX_SPAN], size = 0;

  for (const MedianBox *box = plan->boxes; box < plan->boxes + plan->n_boxes; box++)
    for (int dy = box->top; dy <= box->bottom; dy++)
      for (int dx = -box->reach; dx <= box->reach; dx++)
        offsets[size++] = (plan->radius + dy) * stride + (plan->radius + dx) * step;

  /* A group of vectors holds several rows of a narrow tile. */
  const int rows = 1 + MAX (GROUP * VECTOR_BYTES - (int) row_bytes, 0) / stride;

  shift_samples (tile);
  for (int top = 0; top < tile->rect.height; top += rows)
    {
      if (!assay_worker_check (tile->worker, error))
        return FALSE;
      for (gsize at = 0; at < row_bytes; at += GROUP * sizeof (Samples))
        {
          Samples medians[GROUP];

          select_medians (tile->shifted + top * tile->padded_stride + at, offsets, size, medians);
          for (int y = top; y < MIN (top + rows, tile->rect.height); y++)
            memcpy (tile->target + y * tile->target_stride + at,
                    (guchar *) medians + (y - top) * tile->padded_stride,
                    MIN (sizeof medians, row_bytes - at));
        }
    }
  return TRUE;
}
