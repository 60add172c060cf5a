#include "backends.h"

#include "engine/job-private.h"

typedef struct
{
  const char *name;
  AssaySimd simd;
  guint threads, gpus;
  gboolean hybrid;
} Backend;

typedef struct
{
  const Backend *backend;
  gboolean tiny;
  BackendTest test;
} Case;

static const Backend backends[] = {
  { "portable", ASSAY_SIMD_PORTABLE, 1 },
  { "avx2", ASSAY_SIMD_AVX2, 3 },
  { "gpu", .gpus = 1 },
  { "two-gpus", .gpus = 2 },
  { "hybrid", ASSAY_SIMD_PORTABLE, 3, 1, TRUE },
};

gboolean
skip_without_gpu (void)
{
  const AssayGpus *gpus = assay_devices_get_gpus ();

  if (gpus->n == 0)
    g_test_skip_printf ("No GPU: %s", gpus->why_none);
  return gpus->n == 0;
}

static void
run_case (gconstpointer data)
{
  const Case *self = data;
  const Backend *backend = self->backend;
  AssayPlacement placement = { .threads = backend->threads,
                               .n_gpus = backend->gpus,
                               .hybrid = backend->hybrid };
  g_autoptr (GError) error = NULL;

  if (backend->simd > assay_devices_get_simd ())
    {
      g_test_skip ("This processor has no AVX2");
      return;
    }
  if (backend->gpus > 0)
    {
      if (skip_without_gpu ())
        return;
      /* One GPU named twice is two independent workers. */
      placement.gpus[0] = placement.gpus[1] = assay_devices_get_gpus ()->items[0].index;
      assay_placement_start_gpus (&placement, &error);
      g_assert_no_error (error);
    }

  if (backend->gpus == 0 && backend->simd == ASSAY_SIMD_PORTABLE)
    g_setenv ("ASSAY_SIMD", "portable", TRUE);
  if (self->tiny)
    g_setenv ("ASSAY_TINY_PIECES", "1", TRUE);

  g_autoptr (AssayJob) job = assay_job_new_placed (&placement, NULL);
  self->test (job);
  g_assert_cmpint (assay_job_get_timing (job).on_gpu, ==, backend->gpus > 0);

  g_unsetenv ("ASSAY_SIMD");
  g_unsetenv ("ASSAY_TINY_PIECES");
}

static void
add_tests (const char *path, BackendTest test, gboolean with_gpus)
{
  for (gsize b = 0; b < G_N_ELEMENTS (backends); b++)
    for (gboolean tiny = FALSE; tiny <= TRUE && (with_gpus || backends[b].gpus == 0); tiny++)
      {
        g_autofree char *name =
            g_strdup_printf ("%s/%s%s", path, backends[b].name, tiny ? "-tiny" : "");
        const Case one = { &backends[b], tiny, test };

        g_test_add_data_func_full (name, g_memdup2 (&one, sizeof one), run_case, g_free);
      }
}

void
add_backend_tests (const char *path, BackendTest test)
{
  add_tests (path, test, TRUE);
}

void
add_cpu_tests (const char *path, BackendTest test)
{
  add_tests (path, test, FALSE);
}
