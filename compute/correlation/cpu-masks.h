/* Sorts the pairs between two tiles into bins, as masks: a row for each point of one tile, with a
 * bit for each point of the other, the frame. Included once for each instruction set. */
#pragma once

#include "correlation/cpu-work.h"

/* A tile's points b, from the centre of a frame. */
typedef struct
{
  _Alignas(32) float x[TILE], y[TILE], z[TILE], squared[TILE], band[TILE];
  float nearest[TILE], farthest[TILE]; /* Bounds on d² to the frame's points, with the band. */
  Masks left;                          /* The pairs not yet given to a bin. */
  const Frame *frame;
  const CorrelationTile *tile;
} Sorter;

TARGET static void
frame_init (Frame *self, const CorrelationTile *tile)
{
  const CorrelationBox *box = tile->box;

  self->tile = *tile;
  for (guint axis = 0; axis < 3; axis++)
    {
      self->centre[axis] = correlation_centre (box, axis);
      self->half_widths[axis] = (float) correlation_half_width (box, axis);
    }
  self->radius_squared = (float) correlation_squared_radius (box);

  for (gsize i = 0; i < TILE; i++)
    {
      const float x = (float) (correlation_get_coordinate (tile, 0, i) - self->centre[0]);
      const float y = (float) (correlation_get_coordinate (tile, 1, i) - self->centre[1]);
      const float z = (float) (correlation_get_coordinate (tile, 2, i) - self->centre[2]);

      self->x[i] = -2 * x;
      self->y[i] = -2 * y;
      self->z[i] = -2 * z;
      self->squared[i] = x * x + y * y + z * z;
    }
}

TARGET static inline void
list_partners (Masks masks, const CorrelationBox *rows, const CorrelationBox *columns,
               gboolean same)
{
  const guint32 all = correlation_first_bits (columns->n), used = correlation_first_bits (rows->n);

  /* As correlation_get_partners() gives them. */
  for (gsize i = 0; i < TILE; i++)
    masks[i] = (used & single_bits[i] ? all : 0) & (same ? -2 * single_bits[i] : G_MAXUINT32);
}

TARGET static inline void
sorter_init (Sorter *restrict self, const Frame *restrict frame, const CorrelationTile *tile,
             gboolean same)
{
  self->frame = frame;
  self->tile = tile;
  list_partners (self->left, tile->box, frame->tile.box, same);
  for (gsize i = 0; i < TILE; i++)
    {
      float b[3], squared = 0, nearest = 0, farthest = 0;

      for (guint axis = 0; axis < 3; axis++)
        {
          b[axis] = (float) (correlation_get_coordinate (tile, axis, i) - frame->centre[axis]);

          const float outside = fabsf (b[axis]) - frame->half_widths[axis];
          const float across = fabsf (b[axis]) + frame->half_widths[axis];

          squared += b[axis] * b[axis];
          nearest += outside * (outside + fabsf (outside));
          farthest += across * across;
        }
      self->x[i] = b[0];
      self->y[i] = b[1];
      self->z[i] = b[2];
      self->squared[i] = squared;
      self->band[i] = correlation_band (frame->radius_squared, squared);
      self->nearest[i] = nearest / 2 - self->band[i];
      self->farthest[i] = farthest + self->band[i];
    }
}

TARGET __attribute__ ((noinline)) static guint32
recheck_row (const Sorter *self, guint32 row, double edge)
{
  double separations[TILE];

  for (gsize i = 0; i < TILE; i++)
    separations[i] = correlation_separation (&self->frame->tile, i, self->tile, row);
  return find_doubles_below (separations, edge);
}

/* Takes the pairs of `slot`, which is the next of `slots`. */
TARGET static inline void
sorter_take (Sorter *restrict self, const CorrelationRuler *ruler, CorrelationSlots slots,
             guint32 slot, guint32 *restrict masks)
{
  if (slot == slots.high)
    {
      memcpy (masks, self->left, sizeof (Masks));
      return;
    }

  const double edge = ruler->edges[slot];
  const float rough = (float) edge;
  const guint32 all_closer = find_below (self->farthest, rough);
  const guint32 used = correlation_first_bits (self->tile->box->n);

  for (gsize i = 0; i < TILE; i++)
    masks[i] = all_closer & single_bits[i] ? G_MAXUINT32 : 0;
  for (guint32 rest = find_below (self->nearest, rough) & ~all_closer & used; rest != 0;)
    {
      const guint32 i = correlation_take_bit (&rest);

      if (G_UNLIKELY (!filter_row (self->frame, self->x[i], self->y[i], self->z[i],
                                   self->squared[i] - rough, self->band[i], &masks[i])))
        masks[i] = recheck_row (self, i, edge);
    }
  for (gsize i = 0; i < TILE; i++)
    {
      masks[i] &= self->left[i];
      self->left[i] ^= masks[i];
    }
}

TARGET static inline guint32
find_filled (const Masks masks)
{
  guint32 rows = 0;

  for (gsize i = 0; i < TILE; i++)
    rows |= masks[i] != 0 ? single_bits[i] : 0;
  return rows;
}

TARGET static inline void
make_scales (const CorrelationTile *tile, CorrelationWeight *scales)
{
  for (guint32 i = 0; i < CORRELATION_SCALES; i++)
    scales[i] = correlation_make_scale (tile, i);
}
