/* Sorts the values on one axis into equally wide bins, at a few instructions each. */
#pragma once

#include "figure/projection.h"

/* A row of a block, and the bin that it has come to so far. */
typedef struct
{
  guint32 offset, bin;
} AssayPlacing;

typedef struct
{
  AssayInterval covered; /* In the axis's measure. */
  AssayInterval values;  /* Likewise, as values. */
  int bins;

  /* On a linear axis. */
  double bins_per_unit, first, last;

  /* On a log axis: the bin for the leading bits of a value's distance from the least. */
  guint32 *table;
  int shift;
} AssayBinning;

/* `bins` span what is shown, and `margin` more lie beyond each end. */
void assay_binning_init (AssayBinning *self, AssayInterval shown, gboolean is_log, int bins,
                         int margin);
void assay_binning_clear (AssayBinning *self);

/* Copies to `to` the placings whose values it covers, adding `stride` times their bin. Gives how
 * many there are. */
gsize assay_binning_place (const AssayBinning *self, const double *values, guint32 stride,
                           const AssayPlacing *from, gsize n, AssayPlacing *to);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AssayBinning, assay_binning_clear)
