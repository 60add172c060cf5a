/* Timing one analysis at growing sizes. */
#pragma once

#include "engine/calibration.h"
#include "engine/devices.h"

typedef struct
{
  gboolean on_cpu;
  guint threads;
  const AssayGpuInfo *gpus[ASSAY_MAX_GPUS]; /* Started. */
  guint n_gpus;

  double seconds; /* A device stops before the size that would take longer. */
  gsize max_size;
} AssayBenchPlan;

/* Adds a curve for each device to `calibration`. Fails only if cancelled: whatever else ends a
 * curve is told in `result`. Iterates the thread's default main context. */
gboolean assay_bench_series_measure (const AssayBenchPlan *plan, const AssayPlugin *plugin,
                                     AssayProgress *progress, AssayCalibration *calibration,
                                     AssayResult *result, GError **error);
