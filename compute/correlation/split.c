#include "correlation/split.h"

#include <string.h>

#include "base/random.h"
#include "base/shared.h"

/* So many points show well enough how they spread. */
#define POINTS_MEASURED 64
#define FEWEST_MEASURED 24

#define MOST_SLABS 8
#define MOST_HEAPS 512

/* Points that spread further lie on so curved a sheet that its slabs would fall apart. */
#define FLAT_VARIANCE 0.08

/* How some points spread. Variances are in squared chords. */
typedef struct
{
  guint axis;                 /* The widest. */
  double origin;              /* A point's coordinate on it. */
  double mean, deviation;     /* Likewise on it, from the origin. */
  double along;               /* The variance that goes with that axis. */
  double across, in_redshift; /* The rest. */
} Spread;

static Spread
measure (const CorrelationPoint *points, const CorrelationKey *keys, gsize n, double redshift_scale)
{
  const gsize taken = MIN (n, CLAMP (n / 16, FEWEST_MEASURED, POINTS_MEASURED)), step = n / taken;
  const CorrelationPoint origin = points[(guint32) keys[0]];
  const CorrelationPoint scales = { { 1, 1, 1, redshift_scale } };
  CorrelationPoint offsets[POINTS_MEASURED], mean = { { 0 } }, variance = mean, covariance = mean;
  Spread self = { 0 };

  for (gsize i = 0; i < taken; i++)
    for (guint axis = 0; axis < CORRELATION_AXES; axis++)
      {
        const double offset =
            (points[(guint32) keys[i * step]].at[axis] - origin.at[axis]) * scales.at[axis];

        offsets[i].at[axis] = offset;
        mean.at[axis] += offset;
        variance.at[axis] += offset * offset;
      }
  for (guint axis = 0; axis < CORRELATION_AXES; axis++)
    {
      mean.at[axis] /= (double) taken;
      variance.at[axis] = variance.at[axis] / (double) taken - mean.at[axis] * mean.at[axis];
      self.axis = variance.at[axis] <= variance.at[self.axis] ? self.axis : axis;
    }
  for (gsize i = 0; i < taken; i++)
    for (guint axis = 0; axis < CORRELATION_AXES; axis++)
      covariance.at[axis] += offsets[i].at[axis] * (offsets[i].at[self.axis] - mean.at[self.axis]);

  for (guint axis = 0; axis < CORRELATION_AXES; axis++)
    {
      const double shared = covariance.at[axis] / (double) taken;
      const double explained = shared * shared / variance.at[self.axis];

      self.along += explained;
      *(axis == CORRELATION_REDSHIFT ? &self.in_redshift : &self.across) +=
          variance.at[axis] - explained;
    }
  self.origin = origin.at[self.axis];
  self.mean = mean.at[self.axis] / scales.at[self.axis];
  self.deviation = sqrt (variance.at[self.axis]) / scales.at[self.axis];
  return self;
}

/* The parts are cubes, or squares or mere slices where the points are thinner than that. */
static gsize
count_slabs (const Spread *spread, gsize parts)
{
  const gboolean deep = spread->axis == CORRELATION_REDSHIFT;
  const double a = deep ? spread->across / 2 : spread->across, b = deep ? a : spread->in_redshift;
  const double second = sqrt (MAX (MAX (a, b), 0) / spread->along);
  const double third = sqrt (MAX (MIN (a, b), 0) / spread->along);
  double slabs = (double) parts;

  if (slabs * second > 1)
    slabs = sqrt ((double) parts / second);
  if (slabs * third > 1)
    slabs = cbrt ((double) parts / (second * third));
  if (!((deep ? a : spread->along) < FLAT_VARIANCE && slabs > 2))
    return 2;
  return MIN ((gsize) lround (MIN (slabs, MOST_SLABS)), parts);
}

/* Bits that rise with the value. */
static inline guint32
get_order (float value)
{
  guint32 bits;

  memcpy (&bits, &value, sizeof bits);
  return bits ^ (-(bits >> 31) | 0x80000000);
}

static inline float
get_offset (const Spread *spread, const CorrelationPoint *points, CorrelationKey key)
{
  return (float) (points[(guint32) key].at[spread->axis] - spread->origin);
}

static inline CorrelationKey
make_key (float offset, CorrelationKey key)
{
  return (guint64) get_order (offset) << 32 | (guint32) key;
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
  const Spread spread = measure (points, keys, n, redshift_scale);

  for (gsize i = 0; i < n; i++)
    keys[i] = make_key (get_offset (&spread, points, keys[i]), keys[i]);
  select_rank (keys, n, rank);
  return spread.axis;
}

/* One pass deals the keys into heaps in the order of the axis, and only those with a cut in them
 * are looked into. */
gsize
correlation_split_into_slabs (const CorrelationPoint *points, CorrelationKey *keys,
                              CorrelationKey *spare, gsize n, gsize part, double redshift_scale)
{
  const Spread spread = measure (points, keys, n, redshift_scale);
  const gsize slabs = count_slabs (&spread, assay_divide_up (n, part)),
              n_heaps = MIN (n / 4, MOST_HEAPS);
  const float last = (float) n_heaps - 1, scale = (float) (last / (4 * spread.deviation));
  const float shift = last / 2 - (float) spread.mean * scale;
  guint32 *heaps = (guint32 *) (spare + n), ends[MOST_HEAPS + 1];

  for (gsize i = 0; i < n; i++)
    {
      const float offset = get_offset (&spread, points, keys[i]), heap = offset * scale + shift;
      const float above = heap > 0 ? heap : 0;

      spare[i] = make_key (offset, keys[i]);
      heaps[i] = (gint32) (above < last ? above : last);
    }
  memset (ends, 0, (n_heaps + 1) * sizeof *ends);
  for (gsize i = 0; i < n; i++)
    ends[heaps[i] + 1]++;
  for (gsize heap = 0; heap < n_heaps; heap++)
    ends[heap + 1] += ends[heap];
  for (gsize i = 0; i < n; i++)
    keys[ends[heaps[i]]++] = spare[i];

  for (gsize slab = 1, heap = 0, first = 0; slab < slabs; slab++)
    {
      const gsize rank = correlation_get_slab_start (n, part, slabs, slab);

      for (; ends[heap] <= rank; heap++)
        first = ends[heap];
      select_rank (keys + first, ends[heap] - first, rank - first);
      first = rank;
    }
  return slabs;
}
