/* The bins that the options ask for. */
#pragma once

#include "angles.h"
#include "correlation/count.h"
#include "params.h"

typedef struct
{
  AngleUnit unit;
  gboolean logarithmic;
  double edges[CORRELATION_MAX_BINS + 1], centres[CORRELATION_MAX_BINS]; /* In `unit`. */
  double chords[CORRELATION_MAX_BINS + 1];
  double dz_edges[CORRELATION_MAX_DZ_BINS + 1];
  CorrelationBins bins; /* Points into the above. */
} Binning;

/* Free it with g_free(). */
Binning *binning_new (const Params *params, GError **error);

/* The bin that holds `angle`, or the nearest. */
guint binning_find (const Binning *self, double angle);
