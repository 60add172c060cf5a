/* What a count will take on each device, before anything is sorted. */
#pragma once

#include "correlation/count.h"

/* The pairs between a few of a catalogue's rows. */
typedef struct
{
  const double *chords; /* Not squared, and rising. */
  gsize n;
  double dz_share; /* Of them, below the last edge of Δz. */
} CorrelationSample;

/* `n_second` is 0 without a second catalogue. */
AssayCost correlation_estimate (CorrelationShape shape, const CorrelationBins *bins,
                                const CorrelationSample *sample, gsize n_first, gsize n_second,
                                gboolean weighted);

/* What a run takes besides its counts, for catalogues of so many rows in all. */
AssayCost correlation_estimate_sorting (gsize rows);
