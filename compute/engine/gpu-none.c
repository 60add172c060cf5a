/* A build without CUDA finds no GPU, so no lane ever exists. */
#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "engine/gpu.h"

AssayGpus
assay_gpu_probe (void)
{
  return (AssayGpus){ .why_none = _ ("This copy of Assay was built without CUDA. To use an NVIDIA "
                                     "GPU, install the CUDA toolkit and build again.") };
}

static gboolean
refuse (GError **error)
{
  return assay_fail (error, ASSAY_ERROR_DEVICE, "%s", assay_gpu_probe ().why_none);
}

gboolean
assay_gpu_start (int gpu, GError **error)
{
  return refuse (error);
}

gboolean
assay_gpu_is_started (int gpu)
{
  return FALSE;
}

guint64
assay_gpu_get_usable_memory (int gpu)
{
  return 0;
}

AssayLane *
assay_lane_acquire (int gpu, GError **error)
{
  refuse (error);
  return NULL;
}

void
assay_lane_release (AssayLane *self)
{
}

gboolean
assay_lane_enter (AssayLane *self, GError **error)
{
  return refuse (error);
}

gboolean
assay_lane_reserve (AssayLane *self, guint n, const gsize *sizes, guint64 budget, gpointer *buffers,
                    GError **error)
{
  return refuse (error);
}

char *
assay_lane_get_slot (AssayLane *self, guint slot)
{
  return NULL;
}

guint
assay_lane_get_next_slot (AssayLane *self)
{
  return 0;
}

gboolean
assay_lane_send (AssayLane *self, guint slot, gpointer device, gsize bytes, gboolean beside,
                 GError **error)
{
  return refuse (error);
}

gboolean
assay_lane_fetch (AssayLane *self, guint slot, gconstpointer device, gsize bytes, gboolean beside,
                  GError **error)
{
  return refuse (error);
}

gboolean
assay_lane_poll (AssayLane *self, guint slot, gboolean waits, gboolean *ended, GError **error)
{
  return refuse (error);
}

gboolean
assay_lane_wait (AssayLane *self, GError **error)
{
  return refuse (error);
}

gpointer
assay_lane_get_stream (AssayLane *self)
{
  return NULL;
}

gboolean
assay_gpu_check (int status, GError **error)
{
  return refuse (error);
}
