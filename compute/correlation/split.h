/* The step from which trees are built: cutting points across their widest axis. */
#pragma once

#include <glib.h>

#include "correlation/tile.h"

typedef struct
{
  double at[CORRELATION_AXES];
} CorrelationPoint;

/* A point's index in the low half. The high half is for sorting. */
typedef guint64 CorrelationKey;

/* Rearranges `n` keys so that the first `rank` name the lowest points, nearly enough, on the axis
 * that it gives. A unit of redshift is as wide as a chord of `redshift_scale`. */
guint correlation_split (const CorrelationPoint *points, CorrelationKey *keys, gsize n, gsize rank,
                         double redshift_scale);

/* Likewise into slabs of whole parts of `part` points, as many as will leave the parts about
 * square. Gives their number. `spare` is room for 2n keys. */
gsize correlation_split_into_slabs (const CorrelationPoint *points, CorrelationKey *keys,
                                    CorrelationKey *spare, gsize n, gsize part,
                                    double redshift_scale);

static inline gsize
correlation_get_slab_start (gsize n, gsize part, gsize slabs, gsize slab)
{
  return MIN (((n + part - 1) / part * slab + slabs - 1) / slabs * part, n);
}
