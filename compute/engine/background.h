/* Loading and running without waiting. Callbacks come in the caller's main context, and arguments
 * are copied. To supersede a request, cancel its progress and make the next. */
#pragma once

#include "engine/devices.h"
#include "engine/run.h"

/* Looks for GPUs and starts their contexts on the compute thread, so the first run need not. */
void assay_warm_up_async (GAsyncReadyCallback callback, gpointer data);
const AssayGpus *assay_warm_up_finish (GAsyncResult *result);

/* Before `paths` are loaded for this request, starts just the GPUs that it is likely to use. */
void assay_warm_up_for (const AssayRequest *request, const char *const *paths);

/* On a thread of its own, so a file opens while an analysis runs. Follows `threads` in settings. */
void assay_load_async (const char *path, const AssaySettings *settings, AssayProgress *progress,
                       GAsyncReadyCallback callback, gpointer data);

/* Likewise, but a file that is not an image is refused unread. */
void assay_load_image_async (const char *path, const AssaySettings *settings,
                             AssayProgress *progress, GAsyncReadyCallback callback, gpointer data);
AssayInput *assay_load_finish (GAsyncResult *result, GError **error);

/* On the compute thread, one request after another. */
void assay_run_async (const AssayRequest *request, AssayProgress *progress,
                      GAsyncReadyCallback callback, gpointer data);
AssayResult *assay_run_finish (GAsyncResult *result, GError **error);

/* From now on the CPU's workers have a lower priority, so that a window stays quick while they keep
 * every core busy. */
void assay_background_favour_main_thread (void);

/* Waits until the compute thread is idle. Cancel, then call this, before the process exits: the
 * CUDA runtime must not be torn down under a running kernel. */
void assay_background_drain (void);
