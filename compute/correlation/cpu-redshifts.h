/* Sorts the pairs between two tiles by Δz, as the masks of cpu-masks.h. Included once for each
 * instruction set. */
#pragma once

#include "correlation/cpu-work.h"

/* From the centre of the frame, in widths of a bin. */
TARGET static inline void
get_rough_redshifts (const CorrelationTile *tile, double centre, double scale,
                     float *restrict rough)
{
  for (gsize i = 0; i < TILE; i++)
    rough[i] =
        (float) ((correlation_get_coordinate (tile, CORRELATION_REDSHIFT, i) - centre) * scale);
}

/* The slot of each pair, as a float. */
TARGET static inline void
find_dz_slots (const CorrelationTask *task, const CorrelationTile *frame,
               const CorrelationTile *tile, CorrelationSlots within, float (*restrict slots)[TILE])
{
  const double centre = correlation_centre (frame->box, CORRELATION_REDSHIFT);
  const double scale = correlation_dz_scale (task);
  const float radius = (float) (correlation_half_width (frame->box, CORRELATION_REDSHIFT) * scale);
  float columns[TILE], rows[TILE], off_centre[TILE];

  get_rough_redshifts (frame, centre, scale, columns);
  get_rough_redshifts (tile, centre, scale, rows);
  for (gsize row = 0; row < TILE; row++)
    {
      for (gsize i = 0; i < TILE; i++)
        {
          guint32 slot;

          off_centre[i] = correlation_guess_dz_slot (columns[i] - rows[row], &slot);
          slots[row][i] = (float) (gint32) slot;
        }

      const float margin = correlation_dz_margin (radius + fabsf (rows[row]));
      for (guint32 unsure = ~find_below (off_centre, margin); G_UNLIKELY (unsure != 0);)
        {
          const guint32 i = correlation_take_bit (&unsure);

          slots[row][i] = (float) correlation_find_slot (
              &task->dz, within, correlation_redshift_gap (frame, i, tile, row));
        }
    }
}

/* Fills in the masks of each bin among the slots, and gives how many those are. */
TARGET static guint32
sort_by_dz (const CorrelationTask *task, const CorrelationTile *frame, const CorrelationTile *tile,
            CorrelationSlots within, Masks *masks)
{
  const guint32 n = MIN (within.high, task->dz.n) - within.low + 1;
  _Alignas(32) float slots[TILE][TILE];

  find_dz_slots (task, frame, tile, within, slots);
  for (gsize row = 0; row < TILE; row++)
    for (guint32 k = 0, before = 0; k < n; k++)
      {
        const guint32 up_to_here = find_below (slots[row], (float) (within.low + k + 1));

        masks[k][row] = up_to_here ^ before;
        before = up_to_here;
      }
  return n;
}
