/* A wide table is summed across its columns, so each rank takes a band of them, with all the rows.
 */
#pragma once

#include "mining/rows.h"

typedef struct
{
  MiningRows rows; /* Whole, but with only the band's columns, which may be none. */
  gsize first;     /* Of those columns; a multiple of PCA_SLAB unless there are none. */

  /* The working values, if the rows were shared. */
  MiningColumn *columns;
  double *cells;
} PcaBand;

/* Every rank calls this. Free it before `rows`. */
PcaBand *pca_band_new (AssayJob *job, const MiningRows *rows, GError **error);
void pca_band_free (PcaBand *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PcaBand, pca_band_free)
