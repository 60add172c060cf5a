/* The engine's only contact with the CUDA runtime. gpu-none.c stands in when there is no toolkit.
 */
#pragma once

#include "engine/devices.h"
#include "engine/round.h"

/* Two streams on each GPU, so that one computes while the other copies. */
#define ASSAY_LANES_PER_GPU 2

#define ASSAY_LANE_MAX_BUFFERS 32

/* Pageable memory crosses the bus several times slower than pinned, so copies go through slots of
 * that. In these the bus comes within 5% of its best. Two stages' worth can wait for it. */
#define ASSAY_SLOT_BYTES ((gsize) 4 << 20)
#define ASSAY_LANE_SLOTS 8
#define ASSAY_STAGE_BYTES (ASSAY_LANE_SLOTS / 2 * ASSAY_SLOT_BYTES)

/* A stream with its pinned staging and its device buffers. Lanes outlive jobs, because allocating
 * these is slow. */
typedef struct AssayLane AssayLane;

AssayGpus assay_gpu_probe (void);

/* Starts the context if need be, and sees how much memory there is now. */
gboolean assay_gpu_start (int gpu, GError **error);
gboolean assay_gpu_is_started (int gpu);

/* Most of the memory that was free, or in Assay's own buffers, at the last start. */
guint64 assay_gpu_get_usable_memory (int gpu);

AssayLane *assay_lane_acquire (int gpu, GError **error);
void assay_lane_release (AssayLane *self);

/* Makes its device the calling thread's. The calls below need that. */
gboolean assay_lane_enter (AssayLane *self, GError **error);

/* Larger buffers from before are reused as long as all together stay within `budget`. One that is
 * asked for with the same size again keeps its place and its content. */
gboolean assay_lane_reserve (AssayLane *self, guint n, const gsize *sizes, guint64 budget,
                             gpointer *buffers, GError **error);

char *assay_lane_get_slot (AssayLane *self, guint slot);

/* The one after the last that was sent, and so the first to be free. */
guint assay_lane_get_next_slot (AssayLane *self);

/* These start a copy from or to a slot, in the order of the stream. One that goes `beside` it
 * overlaps kernels: sending does not wait for earlier ones, and later ones do not wait for
 * fetching. */
gboolean assay_lane_send (AssayLane *self, guint slot, gpointer device, gsize bytes,
                          gboolean beside, GError **error);
gboolean assay_lane_fetch (AssayLane *self, guint slot, gconstpointer device, gsize bytes,
                           gboolean beside, GError **error);

/* Says whether a slot's last copy has ended, or `waits` until it has. */
gboolean assay_lane_poll (AssayLane *self, guint slot, gboolean waits, gboolean *ended,
                          GError **error);

gboolean assay_lane_wait (AssayLane *self, GError **error);
gpointer assay_lane_get_stream (AssayLane *self);
