/* What this machine computes on. */
#pragma once

#include <glib.h>

typedef enum
{
  ASSAY_SIMD_PORTABLE,
  ASSAY_SIMD_AVX2, /* With FMA, BMI2 and POPCNT. */
} AssaySimd;

typedef struct
{
  char name[128];
  guint threads; /* That this process may use. */
} AssayCpuInfo;

typedef struct
{
  char name[256];
  int index;        /* As in --device gpu:N. */
  int major, minor; /* Compute capability. */
  int multiprocessors;
  guint64 memory;
} AssayGpuInfo;

typedef struct
{
  const AssayGpuInfo *items;
  guint n;
  const char *why_none; /* With no usable GPU, the reason as a translated sentence. */
} AssayGpus;

const AssayCpuInfo *assay_devices_get_cpu (void);

/* The best that the processor has, unless ASSAY_SIMD=portable is in the environment. */
AssaySimd assay_devices_get_simd (void);

/* Whether code marked ASSAY_AVX512 may run too, which ASSAY_SIMD=avx2 forbids. */
gboolean assay_devices_has_avx512 (void);

/* The widest of those that are used, translated. */
const char *assay_devices_describe_simd (void);

/* The first call loads the driver, which can take a second: keep it off the main thread. */
const AssayGpus *assay_devices_get_gpus (void);
