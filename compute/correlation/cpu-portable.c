/* The innermost steps in plain C, and the rest built on them. */
#include "correlation/cpu-work.h"

#define TARGET

/* A bit for each of a tile's worth of values that is below the limit. */
static inline guint32
find_below (const float *values, float limit)
{
  guint32 mask = 0;

  for (gsize i = 0; i < TILE; i++)
    mask |= single_bits[i] & -(guint32) (values[i] < limit);
  return mask;
}

static inline guint32
find_doubles_below (const double *values, double limit)
{
  guint64 mask = 0;

  for (gsize i = 0; i < TILE; i++)
    mask |= single_bits[i] & -(guint64) (values[i] < limit);
  return mask;
}

/* Sets a bit for each point a of the frame with |a|² − 2a·b + offset < 0. Gives FALSE if any of
 * those values is within `band` of 0. */
static inline gboolean
filter_row (const Frame *frame, float x, float y, float z, float offset, float band, guint32 *mask)
{
  guint32 below = 0, unsure = 0;

  for (gsize i = 0; i < TILE; i++)
    {
      /* Each product rounds, but by little: together they are at most R²/2. */
      const float value =
          (frame->x[i] * x + frame->y[i] * y) + (frame->z[i] * z + (frame->squared[i] + offset));

      below |= single_bits[i] & -(guint32) (value < 0);
      unsure |= -(guint32) (fabsf (value) <= band);
    }
  *mask = below;
  return unsure == 0;
}

static inline guint32
count_bits (guint32 bits)
{
  bits -= bits >> 1 & 0x55555555;
  bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
  bits = (bits + (bits >> 4)) & 0x0F0F0F0F;
  bits += bits >> 8;
  return (bits + (bits >> 16)) & 0xFF;
}

static inline guint32
count_masks (const Masks masks)
{
  guint32 n = 0;

  for (gsize i = 0; i < TILE; i++)
    n += count_bits (masks[i]);
  return n;
}

/* Adds to shared[p][q] the number of bits that row p of `a` and row q of `b` have in common. */
static inline void
count_overlaps (const Layer *a, const Layer *b, guint32 (*restrict shared)[TILE])
{
  for (guint32 rest = a->filled_rows; rest != 0;)
    {
      const guint32 p = correlation_take_bit (&rest);

      for (gsize q = 0; q < TILE; q++)
        shared[p][q] += count_bits (a->masks[p] & b->masks[q]);
    }
}

/* The sum of values[p][q], for the bits q of masks[p] and the bits p of `rows`. */
static inline guint32
sum_under_masks (guint32 (*values)[TILE], const Masks masks, guint32 rows)
{
  guint32 sum = 0;

  while (rows != 0)
    {
      const guint32 p = correlation_take_bit (&rows);

      for (gsize q = 0; q < TILE; q++)
        sum += values[p][q] & -(guint32) ((masks[p] & single_bits[q]) != 0);
    }
  return sum;
}

/* Sets the labels, still 0, at the bits of a mask. */
static inline void
label_bits (guint8 *labels, guint32 mask, guint8 label)
{
  while (mask != 0)
    labels[correlation_take_bit (&mask)] = label;
}

#include "correlation/cpu-pairs.h"
#include "correlation/cpu-triangles.h"

gboolean
correlation_do_unit_portable (const Work *work, GError **error)
{
  return work->task->corners == 2 ? do_pairs (work, error) : do_triangles (work, error);
}
