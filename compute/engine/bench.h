/* Times analyses against the size of the problem on each device, and stores that for --device auto.
 *
 * The result has a table and a figure named `overview`, and then a pair named after each analysis.
 * It has none if there is no curve to show. */
#pragma once

#include "engine/calibration.h"

typedef struct
{
  const AssayPlugin *const *plugins; /* With none, nothing is measured. */
  guint n_plugins;
  const AssaySettings *settings; /* Of assay_bench_get_options(); may be NULL. */
  gboolean with_stored;          /* The result also shows what was measured before. */
} AssayBenchRequest;

const AssayOption *assay_bench_get_options (void);

/* Its runs take turns with others on the compute thread (engine/background.h). Each analysis is
 * stored when it is done, so cancelling loses only the one in hand. */
void assay_bench_async (const AssayBenchRequest *request, AssayProgress *progress,
                        GAsyncReadyCallback callback, gpointer data);
AssayResult *assay_bench_finish (GAsyncResult *result, GError **error);

/* Adds the values, tables and figures of these analyses' curves. */
void assay_bench_report (const AssayCalibration *calibration, const AssayPlugin *const *plugins,
                         guint n_plugins, AssayResult *result);
