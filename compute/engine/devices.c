#include "engine/devices.h"

#include <glib/gi18n-lib.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

#include "engine/gpu.h"

static AssayCpuInfo cpu = { "CPU", 1 };
static AssayGpus gpus;

static void
set_cpu_name (const char *model)
{
  g_autoptr (GString) name = g_string_new (model);

  g_string_replace (name, "(R)", "", 0);
  g_string_replace (name, "(TM)", "", 0);
  g_string_replace (name, "(tm)", "", 0);
  g_strlcpy (cpu.name, g_strstrip (name->str), sizeof cpu.name);
}

static void
probe_cpu (void)
{
  FILE *info = fopen ("/proc/cpuinfo", "re");
  char line[256];
  cpu_set_t allowed;

  /* A batch system may have given this process only some of the cores. */
  cpu.threads = sched_getaffinity (0, sizeof allowed, &allowed) == 0 ? (guint) CPU_COUNT (&allowed)
                                                                     : g_get_num_processors ();
  if (info == NULL)
    return;
  while (fgets (line, sizeof line, info) != NULL)
    if (g_str_has_prefix (line, "model name") && strchr (line, ':') != NULL)
      {
        set_cpu_name (strchr (line, ':') + 1);
        break;
      }
  fclose (info);
}

const AssayCpuInfo *
assay_devices_get_cpu (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;

  pthread_once (&once, probe_cpu);
  return &cpu;
}

AssaySimd
assay_devices_get_simd (void)
{
#ifdef __x86_64__
  if (__builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("fma")
      && __builtin_cpu_supports ("bmi2") && g_strcmp0 (g_getenv ("ASSAY_SIMD"), "portable") != 0)
    return ASSAY_SIMD_AVX2;
#endif
  return ASSAY_SIMD_PORTABLE;
}

gboolean
assay_devices_has_avx512 (void)
{
#ifdef __x86_64__
  return assay_devices_get_simd () == ASSAY_SIMD_AVX2 && __builtin_cpu_supports ("avx512dq")
         && __builtin_cpu_supports ("avx512vl") && g_strcmp0 (g_getenv ("ASSAY_SIMD"), "avx2") != 0;
#else
  return FALSE;
#endif
}

const char *
assay_devices_describe_simd (void)
{
  if (assay_devices_has_avx512 ())
    return "AVX-512";
  return assay_devices_get_simd () == ASSAY_SIMD_AVX2 ? "AVX2" : _ ("portable code");
}

static void
probe_gpus (void)
{
  gpus = assay_gpu_probe ();
}

const AssayGpus *
assay_devices_get_gpus (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;

  pthread_once (&once, probe_gpus);
  return &gpus;
}
