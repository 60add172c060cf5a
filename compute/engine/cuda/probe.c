/* Which GPUs the CUDA runtime can use, or why there is none. */
#include <cuda_runtime_api.h>
#include <glib/gi18n-lib.h>

#include "engine/gpu.h"
#include "engine/timing.h"

/* The kernels are built for nothing older than compute capability 7.5. */
#define OLDEST_ARCHITECTURE 75

/* The runtime's own words for a missing driver are "driver version is insufficient". */
static const char *
explain_absence (cudaError_t status)
{
  int driver = 0;

  if (cudaDriverGetVersion (&driver) != cudaSuccess || driver == 0)
    return _ ("No NVIDIA driver is installed.");
  if (status == cudaErrorInsufficientDriver)
    return g_strdup_printf (_ ("The NVIDIA driver supports CUDA %d.%d, and this build needs %d.0. "
                               "Update the driver."),
                            driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
  if (status == cudaSuccess || status == cudaErrorNoDevice)
    return _ ("The NVIDIA driver finds no GPU.");
  return g_strdup_printf (_ ("The NVIDIA driver does not start: %s."), cudaGetErrorString (status));
}

AssayGpus
assay_gpu_probe (void)
{
  static AssayGpuInfo infos[ASSAY_MAX_GPUS];
  AssayGpus gpus = { infos };
  int count = 0;
  cudaError_t status = cudaGetDeviceCount (&count);

  if (status != cudaSuccess || count == 0)
    return (AssayGpus){ .why_none = explain_absence (status) };

  for (int index = 0; index < MIN (count, ASSAY_MAX_GPUS); index++)
    {
      struct cudaDeviceProp device;

      status = cudaGetDeviceProperties (&device, index);
      if (status != cudaSuccess || device.major * 10 + device.minor < OLDEST_ARCHITECTURE)
        continue;
      infos[gpus.n] = (AssayGpuInfo){ .index = index,
                                      .major = device.major,
                                      .minor = device.minor,
                                      .multiprocessors = device.multiProcessorCount,
                                      .memory = device.totalGlobalMem };
      g_strlcpy (infos[gpus.n++].name, device.name, sizeof infos->name);
    }

  /* Or this thread's first launch would be blamed for a GPU that was passed over. */
  cudaGetLastError ();
  if (gpus.n == 0)
    gpus.why_none = status != cudaSuccess
                        ? explain_absence (status)
                        : _ ("The GPU is too old: Assay needs compute capability 7.5 or later.");
  return gpus;
}
