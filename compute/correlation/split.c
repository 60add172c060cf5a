#include "correlation/split.h"

#include <string.h>

#include "base/random.h"

/* So many points show well enough which axis is widest. */
#define POINTS_MEASURED 64

/* Also gives a coordinate on it that lies among the points'. */
static guint
find_widest_axis (const CorrelationPoint *points, const CorrelationKey *keys, gsize n,
                  double redshift_scale, double *origin)
{
  const gsize step = MAX (n / POINTS_MEASURED, 1);
  CorrelationPoint low = points[(guint32) keys[0]], high = low;
  double widest = 0;
  guint best = 0;

  for (gsize i = step; i < n; i += step)
    for (guint axis = 0; axis < CORRELATION_AXES; axis++)
      {
        const double value = points[(guint32) keys[i]].at[axis];

        low.at[axis] = MIN (low.at[axis], value);
        high.at[axis] = MAX (high.at[axis], value);
      }
  for (guint axis = 0; axis < CORRELATION_AXES; axis++)
    {
      const double width =
          (high.at[axis] - low.at[axis]) * (axis == CORRELATION_REDSHIFT ? redshift_scale : 1);

      if (width > widest)
        {
          widest = width;
          best = axis;
        }
    }
  *origin = low.at[best];
  return best;
}

/* Bits that rise with the value. */
static inline guint32
get_order (float value)
{
  guint32 bits;

  memcpy (&bits, &value, sizeof bits);
  return bits ^ (-(bits >> 31) | 0x80000000);
}

/* Gives the number of keys below the pivot, which it moves to the front. It has no branch to
 * mispredict, and so is several times as fast as the C++ library's. */
static gsize
partition (CorrelationKey *keys, gsize n, CorrelationKey pivot)
{
  gsize below = 0;

  for (gsize i = 0; i < n; i++)
    {
      const CorrelationKey key = keys[i];

      keys[i] = keys[below];
      keys[below] = key;
      below += key < pivot;
    }
  return below;
}

/* No two keys are equal, so the median of three from different thirds leaves neither side empty. */
static void
select_rank (CorrelationKey *keys, gsize n, gsize rank)
{
  while (n > 2 && rank > 0)
    {
      const gsize third = n / 3, at = (guint32) assay_random (n, rank) * third >> 32;
      const CorrelationKey a = keys[at], b = keys[at + third], c = keys[at + 2 * third];
      const gsize below = partition (keys, n, MAX (MIN (a, b), MIN (MAX (a, b), c)));
      const gsize skipped = rank >= below ? below : 0;

      n = rank >= below ? n - below : below;
      keys += skipped;
      rank -= skipped;
    }
  if (n == 2)
    partition (keys, n, MAX (keys[0], keys[1]));
}

guint
correlation_split (const CorrelationPoint *points, CorrelationKey *keys, gsize n, gsize rank,
                   double redshift_scale)
{
  double origin;
  const guint axis = find_widest_axis (points, keys, n, redshift_scale, &origin);

  for (gsize i = 0; i < n; i++)
    {
      const guint32 index = keys[i];

      keys[i] = (guint64) get_order ((float) (points[index].at[axis] - origin)) << 32 | index;
    }
  select_rank (keys, n, rank);
  return axis;
}
