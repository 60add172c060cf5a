/* The engine's only contact with the CUDA runtime. gpu-none.c stands in when there is no toolkit.
 */
#pragma once

#include "engine/devices.h"
#include "engine/round.h"

/* Two streams on each GPU, so that one computes while the other copies. */
#define ASSAY_LANES_PER_GPU 2

#define ASSAY_LANE_MAX_BUFFERS 32

/* Long transfers go half as fast again in chunks of this size as in chunks of a quarter of it. */
#define ASSAY_STAGE_BYTES ((gsize) 16 << 20)

/* A stream with its pinned staging and its device buffers. Lanes outlive jobs, because allocating
 * these is slow. */
typedef struct AssayLane AssayLane;

AssayGpus assay_gpu_probe (void);

/* Starts the context, once. */
gboolean assay_gpu_start (int gpu, GError **error);
gboolean assay_gpu_is_started (int gpu);

/* Most of the memory that was free at the start. */
guint64 assay_gpu_get_usable_memory (int gpu);

AssayLane *assay_lane_acquire (int gpu, GError **error);
void assay_lane_release (AssayLane *self);

/* Makes its device the calling thread's. The calls below need that. */
gboolean assay_lane_enter (AssayLane *self, GError **error);

/* Larger buffers from before are reused as long as all together stay within `budget`. One that is
 * asked for with the same size again keeps its place and its content. */
gboolean assay_lane_reserve (AssayLane *self, guint n, const gsize *sizes, guint64 budget,
                             gpointer *buffers, GError **error);

/* Transfers in chunks of at most ASSAY_STAGE_BYTES. An upload is not waited for. */
gboolean assay_lane_upload (AssayLane *self, gpointer device, gsize bytes, gsize chunk,
                            AssaySpanFunc fill, gpointer data, GError **error);
gboolean assay_lane_download (AssayLane *self, gconstpointer device, gsize bytes, gsize chunk,
                              AssaySpanFunc take, gpointer data, GError **error);
gboolean assay_lane_wait (AssayLane *self, GError **error);
gpointer assay_lane_get_stream (AssayLane *self);

/* Turns a cudaError_t into an error. */
gboolean assay_gpu_check (int status, GError **error);
