/* The step from which trees are built: cutting points in two across their widest axis. */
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
