/* Whole analyses give the answer of one CPU thread on ranks, on several devices, and when a GPU
 * fails. */
#include <string.h>

#include "base/random.h"
#include "engine/devices.h"
#include "engine/result-private.h"
#include "support/backends.h"
#include "support/images.h"
#include "support/ranks.h"
#include "support/runs.h"

#define ROWS 600
#define MANY_ROWS 2600

typedef struct
{
  const char *plugin, *name, *settings;
  gboolean undivided;   /* One search, which each rank makes for itself. */
  gboolean large_units; /* It takes many rows for one of a GPU's workers to get a second piece. */
} Case;

static const Case cases[] = {
  { "recurrence", "threshold", "column=x dimension=2 delay=1 threshold=0.5" },
  { "recurrence", "cross", "column=x cross=y dimension=3 delay=2 threshold=2" },
  { "recurrence", "rate", "column=x dimension=2 delay=1 rate=0.1" },
  { "recurrence", "windows", "column=x dimension=1 delay=1 threshold=0.5 window=150 step=90" },
  { "regression", "lms", "x=x y=y method=lms", TRUE },
  { "regression", "lms-groups", "x=x y=y method=lms group=g" },
  { "regression", "pairs", "x=x y=y method=lms-pairs rows=1:150" },
  { "regression", "pairs-groups", "x=x y=y method=lms-pairs group=g" },
  { "regression", "lts-exact", "x=x y=y method=lts" },
  { "regression", "lts-fast", "x=x,ra y=y method=lts starts=40" },
  { "regression", "theil-sen", "x=x y=y method=theil-sen bootstrap=12" },
  { "regression", "repeated-median", "x=x y=y method=repeated-median group=g" },
  { "beat", "windows", "i=x q=y fs=1000 window=32 step=8" },
  { "correlation", "pairs", "random-box=0,10,0,10 random-factor=2 max=5 patches=4 weight=g" },
  { "correlation", "triangles", "kind=three-point random-box=0,10,0,10 random-factor=1 max=1" },
  { "median-filter", "one-pass", "radius=2" },
  { "median-filter", "passes", "radius=1 passes=3 method=switching" },
  { "cluster", "k-means", "columns=x,y,ra k=4" },
  { "pca", "components", "columns=x,y,ra,dec", .large_units = TRUE },
};

static AssayInput *
make_case_input (const Case *self)
{
  const gsize rows = self->large_units ? MANY_ROWS : ROWS;
  double x[MANY_ROWS], y[MANY_ROWS], group[MANY_ROWS], ra[MANY_ROWS], dec[MANY_ROWS];

  if (assay_registry_find (self->plugin, NULL)->takes_images)
    {
      g_autoptr (AssayStack) stack = make_random_stack ((AssayImageShape){ 70, 61, 3, 8 }, 1, 5);

      return assay_input_new_for_stack ("generated", stack);
    }
  for (gsize i = 0; i < rows; i++)
    {
      x[i] = assay_random_normal (1, i);
      y[i] = 2 * x[i] + assay_random_normal (2, i) * (i % 5 == 0 ? 20 : 1);
      group[i] = (double) (1 + i % 7);
      ra[i] = 10 * assay_random_uniform (3, i);
      dec[i] = 10 * assay_random_uniform (4, i);
    }
  return make_input (rows, "x", x, "y", y, "g", group, "ra", ra, "dec", dec, NULL);
}

/* On ranks if there are several. Asserts that the answer is that of one thread. */
static AssayResult *
run_and_compare (const Case *self, const char *device, guint ranks, gboolean tiny,
                 const char *failure)
{
  g_autoptr (AssayInput) input = make_case_input (self);
  g_autofree char *plain = g_strdup_printf ("%s device=cpu threads=1", self->settings);
  g_autofree char *settings = g_strdup_printf ("%s device=%s threads=2", self->settings, device);
  g_autoptr (AssayResult) expected = must_run (self->plugin, input, plain);

  if (tiny)
    g_setenv ("ASSAY_TINY_PIECES", "1", TRUE);
  if (failure != NULL)
    g_setenv ("ASSAY_FAIL_GPU", failure, TRUE);
  AssayResult *result = ranks > 1 ? must_run_on_ranks (ranks, self->plugin, input, settings)
                                  : must_run (self->plugin, input, settings);
  g_unsetenv ("ASSAY_TINY_PIECES");
  g_unsetenv ("ASSAY_FAIL_GPU");

  g_assert_cmpstr (assay_result_find_difference (result, expected), ==, NULL);
  return result;
}

static const AssayTiming *
get_timing (const AssayResult *result)
{
  guint n;

  return assay_result_get_timings (result, &n);
}

static void
test_ranks (gconstpointer data)
{
  const Case *self = data;
  g_autoptr (AssayResult) usual = run_and_compare (self, "cpu", 2, FALSE, NULL);
  g_autoptr (AssayResult) tiny = run_and_compare (self, "cpu", 3, TRUE, NULL);

  g_assert_cmpuint (get_timing (usual)->ranks, ==, 2);
  g_assert_cmpuint (get_timing (tiny)->n_workers, ==, 3);
  g_assert_cmpint (get_timing (tiny)->bytes_exchanged == 0, ==, self->undivided);
}

static void
test_gpu_fails_at_once (gconstpointer data)
{
#ifdef ASSAY_WITH_CUDA
  g_autoptr (AssayResult) result = run_and_compare (data, "hybrid", 1, TRUE, "0");

  g_assert_true (has_warning (result, "dropped out"));
  g_assert_false (get_timing (result)->on_gpu);
#else
  g_test_skip ("Built without CUDA");
#endif
}

static void
test_gpus (gconstpointer data)
{
  const Case *self = data;

  if (skip_without_gpu ())
    return;

  g_autoptr (AssayResult) hybrid = run_and_compare (self, "hybrid", 1, TRUE, NULL);
  g_autoptr (AssayResult) twice = run_and_compare (self, "gpu:0,0", 1, TRUE, NULL);
  g_autoptr (AssayResult) ranks = run_and_compare (self, "gpu", 3, TRUE, NULL);
  g_autoptr (AssayResult) whole_ranks = run_and_compare (self, "gpu", 3, FALSE, NULL);
  g_autoptr (AssayResult) failed = run_and_compare (self, "hybrid", 1, TRUE, "1");

  g_assert_true (get_timing (ranks)->on_gpu && get_timing (whole_ranks)->on_gpu);
  if (self->undivided)
    return;
  g_assert_true (get_timing (hybrid)->hybrid);
  g_assert_cmpint (get_timing (twice)->workers[1].gpu, ==, 0);
  g_assert_true (has_warning (failed, "dropped out"));
}

/* No analysis can do with so few bytes, but each must get as far as saying so. */
static void
test_tiny_gpu_memory (gconstpointer data)
{
#ifdef ASSAY_WITH_CUDA
  const Case *self = data;
  const gboolean has_gpu = assay_devices_get_gpus ()->n > 0;
  g_autoptr (AssayInput) input = make_case_input (self);
  g_autofree char *settings = g_strdup_printf ("%s device=gpu gpu-memory=16", self->settings);
  g_autoptr (AssayResult) taken_over =
      run_and_compare (self, "hybrid gpu-memory=16", 1, TRUE, has_gpu ? NULL : "0");

  g_assert_true (has_warning (taken_over, has_gpu ? "Raise --gpu-memory" : "dropped out"));
  if (!has_gpu)
    return;
  assert_refused (self->plugin, input, settings, ASSAY_ERROR_MEMORY, "Raise --gpu-memory");

  g_autoptr (AssayResult) next = run_and_compare (self, "gpu", 1, FALSE, NULL);
  g_assert_true (get_timing (next)->on_gpu);
#else
  g_test_skip ("Built without CUDA");
#endif
}

static void
test_hybrid_without_gpu (void)
{
  if (assay_devices_get_gpus ()->n > 0)
    {
      g_test_skip ("There is a GPU");
      return;
    }

  g_autoptr (AssayResult) result = run_and_compare (&cases[0], "hybrid", 1, FALSE, NULL);
  g_assert_true (has_warning (result, "This ran on the CPU"));
}

static void
add_case (const Case *one, const char *way, GTestDataFunc test)
{
  g_autofree char *path = g_strdup_printf ("/anywhere/%s/%s/%s", way, one->plugin, one->name);

  g_test_add_data_func (path, one, test);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (const Case *one = cases; one < cases + G_N_ELEMENTS (cases); one++)
    {
      add_case (one, "ranks", test_ranks);
      add_case (one, "gpu-fails-at-once", test_gpu_fails_at_once);
      add_case (one, "gpus", test_gpus);
      add_case (one, "tiny-gpu-memory", test_tiny_gpu_memory);
    }
  g_test_add_func ("/anywhere/hybrid-without-gpu", test_hybrid_without_gpu);
  return g_test_run ();
}
