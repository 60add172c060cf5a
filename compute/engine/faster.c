/* Which device --device auto takes. */
#include "engine/gpu.h"
#include "engine/placement.h"

/* Loading the driver and starting a context. */
#define GPU_START_SECONDS 0.5

/* Of the GPU that plugins estimate their cost for. */
#define REFERENCE_MULTIPROCESSORS 132.0

gboolean
assay_placement_prefers_gpu (const AssayPlacement *self, const AssayPlugin *plugin, AssayCost cost)
{
  const guint cores = assay_devices_get_cpu ()->threads;
  const double on_cpu = cost.cpu_seconds / (self->threads > 0 ? MIN (self->threads, cores) : cores);
  double start = GPU_START_SECONDS;

  for (int gpu = 0; gpu < ASSAY_MAX_GPUS; gpu++)
    if (assay_gpu_is_started (gpu))
      start = 0;
  if (on_cpu <= start + cost.gpu_seconds)
    return FALSE;

  const AssayGpus *gpus = assay_devices_get_gpus ();
  return gpus->n > 0
         && start + cost.gpu_seconds * REFERENCE_MULTIPROCESSORS / gpus->items[0].multiprocessors
                < on_cpu;
}
