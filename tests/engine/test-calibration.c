/* Stored speeds, and the choice of a device by them. Each test has a state folder of its own. */
#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

#include "engine/faster.h"
#include "engine/registry.h"
#include "support/files.h"
#include "support/runs.h"

static const AssayGpuInfo card = { "Card; [β]", 0, 9, 0, 132 };
static guint probes;

static const AssayGpus *
get_card (void)
{
  static const AssayGpus gpus = { &card, 1 };

  probes++;
  return &gpus;
}

/* A device that takes `factor` times what was estimated. The CPU has four threads. */
static void
add_curve (AssayCalibration *calibration, const char *gpu_name, double factor)
{
  g_autoptr (AssayCurve) curve =
      assay_curve_new ("fit", gpu_name != NULL ? gpu_name : "Chip", gpu_name != NULL ? 0 : -1, 4);
  const AssayCurvePoint points[] = { { 1e3, 0.1 * factor, 0.1 }, { 1e5, 10 * factor, 10 } };

  g_array_append_vals (curve->points, points, G_N_ELEMENTS (points));
  assay_calibration_add (calibration, curve);
}

static void
test_correction (void)
{
  g_autoptr (AssayCurve) curve = assay_curve_new ("fit", "Chip", -1, 1);
  const AssayCurvePoint points[] = { { 10, 5, 0 }, { 100, 2, 1 }, { 1000, 800, 100 } };

  g_array_append_vals (curve->points, points, 1);
  g_assert_true (isnan (assay_curve_correct (curve, 1)));

  g_array_append_vals (curve->points, points + 1, 2);
  g_assert_cmpfloat (assay_curve_correct (curve, 0.5), ==, 1);
  g_assert_cmpfloat_with_epsilon (assay_curve_correct (curve, 10), 40, 1e-12);
  g_assert_cmpfloat (assay_curve_correct (curve, 1000), ==, 8000);
  g_assert_true (isinf (assay_curve_correct (curve, INFINITY)));
}

static void
test_choice (void)
{
  g_autoptr (AssayCalibration) calibration = assay_calibration_new ();
  AssayRace race = { calibration, "fit", { 4, 0.2 }, 4, .get_gpus = get_card };

  /* Unmeasured, it is 1 s against 0.2 s and 0.18 s to start and end. */
  g_assert_true (assay_race_is_won_by_gpu (&race));

  probes = 0;
  calibration->gpu_start_seconds = 0.9;
  g_assert_false (assay_race_is_won_by_gpu (&race));
  g_assert_cmpuint (probes, ==, 0);
  race.gpu_is_started = TRUE;
  g_assert_true (assay_race_is_won_by_gpu (&race));

  /* The GPU turns out to take 2 s, whatever another model took. */
  add_curve (calibration, card.name, 10);
  add_curve (calibration, "Other", 0.1);
  g_assert_false (assay_race_is_won_by_gpu (&race));

  /* And the CPU 1.6 s on four threads, and so 3.2 s on two. */
  add_curve (calibration, NULL, 0.4);
  g_assert_cmpfloat_with_epsilon (assay_race_predict (&race).cpu_seconds, 6.4, 1e-12);
  g_assert_false (assay_race_is_won_by_gpu (&race));
  race.threads = 2;
  g_assert_true (assay_race_is_won_by_gpu (&race));

  race.cost.gpu_seconds = INFINITY;
  g_assert_false (assay_race_is_won_by_gpu (&race));
}

static void
store_one (const char *gpu_name, double factor, double start)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayCalibration) calibration = assay_calibration_new ();

  add_curve (calibration, gpu_name, factor);
  calibration->gpu_start_seconds = start;
  assay_calibration_store (calibration, &error);
  g_assert_no_error (error);
}

static double
get_last_seconds (const AssayCalibration *calibration, const char *gpu_name)
{
  const AssayCurve *curve = assay_calibration_find (calibration, "fit", gpu_name);

  g_assert_nonnull (curve);
  return g_array_index (curve->points, AssayCurvePoint, 1).seconds;
}

static void
test_store (void)
{
  g_autoptr (GError) damage = NULL;

  store_one (NULL, 1, 0);
  store_one (card.name, 1.0 / 3, 0.25);
  store_one (NULL, 2, 0);

  g_autoptr (AssayCalibration) stored = assay_calibration_load (&damage);

  g_assert_no_error (damage);
  g_assert_cmpuint (stored->curves->len, ==, 2);
  g_assert_cmpfloat (stored->gpu_start_seconds, ==, 0.25);
  g_assert_cmpfloat (get_last_seconds (stored, NULL), ==, 20);
  g_assert_cmpfloat (get_last_seconds (stored, card.name), ==, 10 * (1.0 / 3));
}

static void
test_damage (void)
{
#define CURVE "[Speeds]\n[Curve]\nanalysis=fit\nname=Chip\ngpu=-1\nthreads=1\n"
  static const char *const texts[] = {
    "",
    "\xff rubbish",
    "[Speeds]\ngpu-start=-1\n",
    CURVE,
    CURVE "points=1;2\n",
    CURVE "points=1;nan;1\n",
    CURVE "points=1;0;1\n",
    CURVE "points=1;1;1\nmeasured=-5\n",
    CURVE "points=2;1;1;1;1;1\n",
  };
  g_autofree char *path = assay_calibration_dup_path ();
  g_autoptr (AssayInput) input = make_input (4, "x", (const double[]){ 1, 2, 4, 8 }, NULL);

  store_one (NULL, 1, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GError) damage = NULL;

      g_assert_true (g_file_set_contents (path, texts[i], -1, NULL));

      g_autoptr (AssayCalibration) stored = assay_calibration_load (&damage);
      g_assert_error (damage, ASSAY_ERROR, ASSAY_ERROR_INPUT);
      g_assert_cmpuint (stored->curves->len, ==, 0);
    }

  g_autoptr (AssayResult) warned = must_run ("recurrence", input, "column=x threshold=1");
  g_assert_true (has_warning (warned, path));

  store_one (NULL, 1, 0);

  g_autoptr (AssayResult) mended = must_run ("recurrence", input, "column=x threshold=1");
  g_assert_false (has_warning (mended, path));
}

static gboolean
starts_early (const char *analysis, AssayDeviceChoice choice, const char *path)
{
  return assay_placement_should_start_early (assay_registry_find (analysis, NULL), choice,
                                             (const char *[]){ path, NULL });
}

static void
test_early_start (void)
{
  g_autofree char *path = g_build_filename (g_get_user_data_dir (), "table.npy", NULL);

  g_assert_cmpint (g_mkdir_with_parents (g_get_user_data_dir (), 0700), ==, 0);
  write_file (path, "small");
  g_assert_true (starts_early ("pca", ASSAY_DEVICE_GPU, path));
  g_assert_true (starts_early ("pca", ASSAY_DEVICE_HYBRID, path));
  g_assert_false (starts_early ("pca", ASSAY_DEVICE_AUTO, path));

  g_assert_cmpint (truncate (path, 1 << 30), ==, 0);
  g_assert_true (starts_early ("pca", ASSAY_DEVICE_AUTO, path));
  g_assert_false (starts_early ("pca", ASSAY_DEVICE_CPU, path));
  g_assert_false (starts_early ("summary", ASSAY_DEVICE_AUTO, path));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/calibration/correction", test_correction);
  g_test_add_func ("/calibration/choice", test_choice);
  g_test_add_func ("/calibration/early-start", test_early_start);
  g_test_add_func ("/calibration/store", test_store);
  g_test_add_func ("/calibration/damage", test_damage);
  return g_test_run ();
}
