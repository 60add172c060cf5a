/* The strongest frequency in each window of some sweeps, as one round on any device. */
#pragma once

#include "beat/plan.h"
#include "beat/sweeps.h"
#include "engine/plugin.h"

/* With larger samples a power could overflow. */
#define BEAT_LARGEST_SAMPLE 1e150

typedef struct
{
  const BeatPlan *plan;
  const BeatSweeps *sweeps;
  const AssayColumn *i, *q; /* No sample is missing or beyond ±BEAT_LARGEST_SAMPLE. */
} BeatSignal;

typedef struct
{
  BeatSignal signal;
  double *beats, *powers; /* Filled for each window. A beat is NaN if there is no power. */
} BeatPeaks;

/* Its work is beat_plan_get_work() for each window. */
gboolean beat_peaks_find (const BeatPeaks *self, AssayJob *job, GError **error);

AssayCost beat_peaks_estimate (const BeatMethod *method, gsize samples, gsize windows);
