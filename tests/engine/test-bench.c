/* Timing the devices. Each test has a state folder of its own. */
#include <glib/gstdio.h>
#include <math.h>

#include "engine/bench.h"
#include "engine/devices.h"
#include "support/runs.h"

/* So that the sizes do not depend on how busy the machine is. */
#define UNHURRIED "seconds=3600 "

static void
finished_cb (GObject *source, GAsyncResult *outcome, gpointer place)
{
  *(GAsyncResult **) place = g_object_ref (outcome);
}

static AssayResult *
try_bench (const AssayPlugin *const *plugins, guint n, const char *words, AssayProgress *progress,
           GError **error)
{
  g_autoptr (AssaySettings) settings = make_settings (words);
  g_autoptr (GAsyncResult) outcome = NULL;

  assay_bench_async (&(AssayBenchRequest){ plugins, n, settings, .with_stored = n == 0 }, progress,
                     finished_cb, &outcome);
  while (outcome == NULL)
    g_main_context_iteration (NULL, TRUE);
  return assay_bench_finish (outcome, error);
}

static AssayResult *
must_bench (const AssayPlugin *plugin, const char *words)
{
  g_autoptr (GError) error = NULL;
  AssayResult *result = try_bench (&plugin, plugin != NULL, words, NULL, &error);

  g_assert_no_error (error);
  return result;
}

static void
assert_no_warnings (const AssayResult *result)
{
  guint n;
  const char *const *warnings = assay_result_get_warnings (result, &n);

  g_assert_cmpstr (n > 0 ? warnings[0] : NULL, ==, NULL);
}

static void
test_every_analysis (void)
{
  guint n;
  const AssayPlugin *const *plugins = assay_registry_get_plugins (&n);

  for (guint i = 0; i < n; i++)
    {
      g_autoptr (AssayResult) result = must_bench (plugins[i], UNHURRIED "max-size=10000");
      g_autoptr (AssayResult) stored = must_bench (NULL, "seconds=1");
      const char *name = plugins[i]->name;

      assert_no_warnings (result);
      g_assert_cmpuint (get_rows (result, name), ==, 3);
      g_assert_cmpfloat (get_cell (result, name, "size", 2), ==, 10000);
      g_assert_cmpfloat (get_cell (result, name, "cpu_s", 2), >, 0);
      g_assert_cmpfloat (get_cell (stored, name, "cpu_s", 2), ==,
                         get_cell (result, name, "cpu_s", 2));
    }
}

/* As a third party's plugin may be: it is timed on its first example. */
static void
test_without_benchmark (void)
{
  static const char *const names[] = { "regression", "median-filter" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      AssayPlugin plugin = *assay_registry_find (names[i], NULL);

      plugin.benchmark = NULL;

      g_autoptr (AssayResult) result = must_bench (&plugin, UNHURRIED "max-size=10000 device=cpu");
      assert_no_warnings (result);
      g_assert_cmpfloat (get_cell (result, "overview", "largest_size", 0), ==, 10000);

      plugin.examples = NULL;

      g_autoptr (AssayResult) nothing = must_bench (&plugin, "device=cpu");
      g_assert_true (has_warning (nothing, "no benchmark and no example"));
      g_assert_null (assay_result_find_table (nothing, "overview"));
    }
}

/* What the plugin below does from 3000 rows on. */
static enum { FAIL, DAWDLE, CANCEL } mischief;
static AssayProgress *to_cancel;

static gboolean
misbehave (const AssayCall *call, AssayJob *job, AssayResult *result, GError **error)
{
  if (assay_table_get_rows (call->tables[0]) < 3000)
    return TRUE;
  if (mischief == FAIL)
    return assay_fail (error, ASSAY_ERROR_INPUT, "Too many.");
  if (mischief == CANCEL)
    assay_progress_cancel (to_cancel);

  assay_job_set_stage (job, "Dawdling", 1);
  while (assay_job_check (job, error))
    g_usleep (1000);
  return FALSE;
}

static AssayPlugin
make_misbehaving_plugin (void)
{
  AssayPlugin plugin = *assay_registry_find ("summary", NULL);

  plugin.name = plugin.title = "odd";
  plugin.run = misbehave;
  return plugin;
}

static void
test_ends_of_curves (void)
{
  const AssayPlugin odd = make_misbehaving_plugin ();

  for (mischief = FAIL; mischief <= DAWDLE; mischief++)
    {
      g_autoptr (AssayResult) result = must_bench (&odd, "device=cpu seconds=0.5");

      g_assert_cmpuint (get_rows (result, "odd"), ==, 1);
      g_assert_cmpint (has_warning (result, "odd failed at size 3,000. Too many."), ==,
                       mischief == FAIL);
    }

  g_autoptr (AssayResult) hurried =
      must_bench (assay_registry_find ("recurrence", NULL), "device=cpu seconds=0.001");
  g_assert_cmpfloat (get_cell (hurried, "overview", "largest_size", 0), <=, 30000);
}

static void
test_cancel (void)
{
  const AssayPlugin odd = make_misbehaving_plugin ();
  const AssayPlugin *const plugins[] = { assay_registry_find ("beat", NULL), &odd };
  g_autoptr (AssayProgress) progress = to_cancel = assay_progress_new (NULL);
  g_autoptr (GError) error = NULL;

  mischief = CANCEL;
  g_assert_null (try_bench (plugins, 2, UNHURRIED "device=cpu max-size=3000", progress, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  g_autoptr (AssayCalibration) stored = assay_calibration_load (NULL);
  g_assert_nonnull (assay_calibration_find (stored, "beat", NULL));
  g_assert_null (assay_calibration_find (stored, "odd", NULL));
}

static void
test_unwritable_folder (void)
{
  g_autofree char *path = assay_calibration_dup_path ();
  g_autofree char *folder = g_path_get_dirname (path);

  g_assert_no_errno (g_mkdir_with_parents (g_get_user_state_dir (), 0700));
  g_assert_true (g_file_set_contents (folder, "", 0, NULL));

  g_autoptr (AssayResult) result = must_bench (assay_registry_find ("beat", NULL), "max-size=1000");
  g_assert_true (has_warning (result, "could not be kept"));
  g_assert_cmpuint (get_rows (result, "beat"), ==, 1);
}

static void
add_curve (AssayCalibration *calibration, int gpu, const double *seconds, guint n)
{
  g_autoptr (AssayCurve) curve = assay_curve_new ("beat", gpu >= 0 ? "Card" : "Chip", gpu, 2);

  for (guint i = 0; i < n; i++)
    g_array_append_val (curve->points, ((AssayCurvePoint){ pow (10, i + 1), seconds[i] }));
  assay_calibration_add (calibration, curve);
}

static void
test_report (void)
{
  const AssayPlugin *plugin = assay_registry_find ("beat", NULL);
  g_autoptr (AssayCalibration) calibration = assay_calibration_new ();
  g_autoptr (AssayResult) result = assay_result_new ();
  guint n;

  add_curve (calibration, 1, (const double[]){ 0.5, 4, 4, 5, 6 }, 5);
  add_curve (calibration, -1, (const double[]){ 1, 2, 8, 40 }, 4);
  assay_bench_report (calibration, &plugin, 1, result);

  g_assert_cmpfloat (get_cell (result, "beat", "gpu1_speed_up", 1), ==, 0.5);
  g_assert_true (isnan (get_cell (result, "beat", "cpu_s", 4)));
  g_assert_cmpfloat (get_cell (result, "overview", "largest_size", 1), ==, 1e5);
  g_assert_cmpfloat (get_cell (result, "overview", "speed_up", 1), ==, 8);
  g_assert_cmpfloat (get_cell (result, "overview", "faster_from", 1), ==, 1000);

  const AssayFigure *figure = assay_result_get_figures (result, &n)[1];
  const AssayAxis *axes = assay_figure_get_axes (figure, &n);

  g_assert_cmpuint (n, ==, 3);
  for (guint i = 0; i < n; i++)
    g_assert_cmpint (axes[i].scale, ==, ASSAY_SCALE_LOG);
}

static void
test_gpu (void)
{
  const AssayPlugin *plugin = assay_registry_find ("recurrence", NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayResult) result = try_bench (&plugin, 1, "device=gpu max-size=1000", NULL, &error);

  if (assay_devices_get_gpus ()->n == 0)
    {
      g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_DEVICE);
      g_test_skip ("There is no GPU to time");
      return;
    }
  g_assert_no_error (error);
  g_assert_cmpuint (assay_table_get_n_columns (assay_result_find_table (result, "recurrence")), >=,
                    2);
  g_assert_null (assay_table_find (assay_result_find_table (result, "recurrence"), "cpu_s", NULL));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/bench/every-analysis", test_every_analysis);
  g_test_add_func ("/bench/without-benchmark", test_without_benchmark);
  g_test_add_func ("/bench/ends-of-curves", test_ends_of_curves);
  g_test_add_func ("/bench/cancel", test_cancel);
  g_test_add_func ("/bench/unwritable-folder", test_unwritable_folder);
  g_test_add_func ("/bench/report", test_report);
  g_test_add_func ("/bench/gpu", test_gpu);
  return g_test_run ();
}
