/* One column of a block of rows, measured in an order that is the same on every processor. */
#pragma once

#include <glib.h>

/* The sums are of (x - shift) * gain. */
typedef struct
{
  double shift, gain;
  double min, max, least, sum, squares;
} MiningStrip;

typedef void (*MiningScanFunc) (MiningStrip *strip, const double *x, gsize n, const double *ahead);

/* The best for this processor. */
MiningScanFunc mining_strip_choose_scan (void);

/* A gap makes the squares NaN. The `n` cells at `ahead` are brought into the cache meanwhile. */
void mining_strip_measure (MiningStrip *self, MiningScanFunc scan, const double *x, gsize n,
                           const double *ahead);
