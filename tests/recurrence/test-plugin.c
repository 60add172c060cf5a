/* The recurrence analysis as a user meets it: options in, measures, figures and messages out. */
#include <math.h>

#include "base/random.h"
#include "support/backends.h"
#include "support/runs.h"

static AssayResult *
run (const AssayInput *input, const char *settings)
{
  return must_run ("recurrence", input, settings);
}

/* Two wandering series in steps of 0.1, the first with a gap. */
static AssayInput *
make_walks (gsize rows)
{
  g_autofree double *a = g_new0 (double, rows), *b = g_new0 (double, rows);

  for (gsize t = 1; t < rows; t++)
    {
      a[t] = round (9.7 * a[t - 1] + 3 * assay_random_normal (1, t)) / 10;
      b[t] = round (9 * b[t - 1] + 3 * assay_random_normal (2, t)) / 10;
    }
  for (gsize t = rows / 3; t < rows / 3 + 20; t++)
    a[t] = NAN;
  return make_input (rows, "a", a, "b", b, NULL);
}

/* The plot of 0 0 1 0 0, whose lines can be counted by eye:
 *   # # . # #
 *   # # . # #
 *   . . # . .
 *   # # . # #
 *   # # . # #   */
static void
test_by_eye (void)
{
  g_autoptr (AssayInput) input = make_input (5, "x", (double[]){ 0, 0, 1, 0, 0 }, NULL);
  g_autoptr (AssayResult) result = run (input, "threshold=0");
  g_autoptr (AssayResult) banded = run (input, "threshold=0 theiler-scope=all white-lines=inner");

  g_assert_cmpfloat (get_value (result, "RR"), ==, 17.0 / 25);
  g_assert_cmpfloat (get_value (result, "DET"), ==, 4.0 / 12);
  g_assert_cmpfloat (get_value (result, "L"), ==, 2);
  g_assert_cmpfloat (get_value (result, "DIV"), ==, 0.5);
  g_assert_cmpfloat (get_value (result, "ENTR"), ==, 0);
  g_assert_cmpfloat (get_value (result, "LAM"), ==, 16.0 / 17);
  g_assert_cmpfloat (get_value (result, "W"), ==, 8.0 / 6);
  g_assert_cmpfloat_with_epsilon (get_value (result, "WENTR"), log (3) - 2 * G_LN2 / 3, 1e-15);
  g_assert_true (isnan (get_value (result, "TREND")));
  g_assert_cmpfloat (get_cell (result, "lags", "rate", 2), ==, 1.0 / 3);

  g_assert_cmpfloat (get_value (banded, "RR"), ==, 12.0 / 20);
  g_assert_cmpfloat (get_value (banded, "white_lines"), ==, 4);
}

static void
test_flat_series (void)
{
  double x[100];

  for (gsize t = 0; t < G_N_ELEMENTS (x); t++)
    x[t] = 0.3;

  g_autoptr (AssayInput) input = make_input (G_N_ELEMENTS (x), "x", x, NULL);
  g_autoptr (AssayResult) result = run (input, "");
  g_autoptr (AssayResult) strict = run (input, "threshold=0 strict");

  g_assert_cmpfloat (get_value (result, "threshold"), ==, 0);
  g_assert_cmpfloat (get_value (result, "RR"), ==, 1);
  g_assert_cmpfloat (get_value (result, "TREND"), ==, 0);
  g_assert_true (has_warning (result, "--rate"));
  g_assert_cmpfloat (get_value (strict, "Wmax"), ==, 100);
  g_assert_true (isnan (get_value (strict, "DET")));

  assert_refused ("recurrence", input, "normalize=range", ASSAY_ERROR_INPUT, "constant");
  assert_refused ("recurrence", input, "delay=auto", ASSAY_ERROR_INPUT, "constant");
  assert_refused ("recurrence", input, "dimension=auto", ASSAY_ERROR_INPUT, "constant");
}

/* The cycle comes from the whole file, the scale from the rows that are kept. */
static void
test_preparation (void)
{
  g_autoptr (AssayInput) input = make_input (6, "x", (double[]){ 1, 10, 2, 20, 6, 60 }, NULL);
  g_autoptr (AssayResult) anomalies = run (input, "deseason=2 rows=1:2 rate=0.9");
  g_autoptr (AssayResult) scores = run (input, "normalize=zscore rows=1:2 rate=0.9");

  g_assert_cmpfloat (get_value (anomalies, "threshold"), ==, 18);
  g_assert_cmpfloat_with_epsilon (get_value (scores, "threshold"), G_SQRT2, 1e-15);
}

static void
assert_row_equals (const AssayResult *many, const char *table, gsize row, const AssayResult *one)
{
  static const char *const names[] = {
    "threshold", "cells", "RR", "DET", "Vmax", "WENTR", "TREND"
  };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    g_assert_cmpfloat (get_cell (many, table, names[i], row), ==, get_value (one, names[i]));
}

static void
test_windows_are_plots_of_their_own (void)
{
  g_autoptr (AssayInput) input = make_walks (700);
  g_autoptr (AssayResult) windows =
      run (input, "column=a joint=b rows=11:700 dimension=3 delay=2 rate=0.3 window=200 step=150");
  g_autoptr (AssayResult) second =
      run (input, "column=a joint=b rows=161:364 dimension=3 delay=2 rate=0.3");

  g_assert_cmpuint (get_rows (windows, "windows"), ==, 4);
  g_assert_cmpfloat (get_cell (windows, "windows", "first_row", 1), ==, 161);
  g_assert_cmpfloat (get_cell (windows, "windows", "threshold_second", 1), ==,
                     get_value (second, "threshold_second"));
  assert_row_equals (windows, "windows", 1, second);
  g_assert_true (has_warning (windows, "RR is flat"));
}

static void
test_sweep (void)
{
  g_autoptr (AssayInput) input = make_walks (400);
  g_autoptr (AssayResult) sweep = run (input, "column=a dimension=2 sweep=0.9,0.5");
  g_autoptr (AssayResult) one = run (input, "column=a dimension=2 threshold=0.5");
  guint n;
  const AssayLayer *curve =
      assay_figure_get_layers (assay_result_get_figures (sweep, &n)[0], 0, &n);

  assert_row_equals (sweep, "sweep", 1, one);
  g_assert_cmpfloat (assay_column_get_number (curve->x, 0), ==, 0.5);
  g_assert_cmpfloat (assay_column_get_number (curve->y, 0), ==, get_value (one, "RR"));
}

/* The pairs within 1 are 12, 13, 23, 24 and 34 in x, and 12, 14, 24 and 34 in (u, v). */
static void
test_joint_of_unlike_widths (void)
{
  g_autoptr (AssayInput) input =
      make_input (4, "x", (double[]){ 0, 1, 1, 2 }, "u", (double[]){ 5, 5, 7, 6 }, "v",
                  (double[]){ 3, 3, 4, 3 }, NULL);
  g_autoptr (AssayResult) narrow_first = run (input, "column=x joint=u,v norm=maximum threshold=1");
  g_autoptr (AssayResult) wide_first = run (input, "column=u,v joint=x norm=maximum threshold=1");

  g_assert_cmpfloat (get_value (narrow_first, "recurrence_points"), ==, 10);
  g_assert_cmpfloat (get_value (wide_first, "recurrence_points"), ==, 10);
}

static const AssayRaster *
get_plot (const AssayResult *result)
{
  guint n;

  return assay_figure_get_layers (assay_result_get_figures (result, &n)[0], 0, &n)[0].raster;
}

/* The series is longer than the overview is wide, so single cells must be computed again. */
static void
test_zoom (gconstpointer device)
{
  enum
  {
    ROWS = 5000,
    SIDE = 70
  };

  if (g_str_equal (device, "gpu") && skip_without_gpu ())
    return;

  g_autoptr (AssayInput) input = make_walks (ROWS);
  g_autofree char *settings = g_strdup_printf (
      "column=a threshold=0.45 theiler=4 theiler-scope=all device=%s", (const char *) device);
  g_autoptr (AssayResult) result = run (input, settings);
  const double *x = assay_column_peek (assay_table_get_column (assay_input_get_table (input), 0));
  const AssayRegion near = { ROWS / 3 - 31, ROWS / 3 - 17, SIDE, SIDE, SIDE, SIDE };
  float values[SIDE * SIDE];

  g_assert_true (assay_raster_render (get_plot (result), &near, values, NULL, NULL));
  for (gsize j = near.row, at = 0; j < near.row + SIDE; j++)
    for (gsize i = near.column; i < near.column + SIDE; i++, at++)
      if (isnan (x[i] - x[j]))
        g_assert_true (isnan (values[at]));
      else
        g_assert_cmpfloat (values[at], ==,
                           fabs (x[i] - x[j]) <= 0.45 && MAX (i, j) - MIN (i, j) >= 4);

  /* One pixel for everything is the density, not a sample. */
  g_assert_true (assay_raster_render (get_plot (result), &(AssayRegion){ 0, 0, ROWS, ROWS, 1, 1 },
                                      values, NULL, NULL));
  g_assert_cmpfloat_with_epsilon (
      values[0], get_value (result, "recurrence_points") / ((ROWS - 20) * (ROWS - 20)), 1e-7);

  guint n;
  const AssayFigure *const *figures = assay_result_get_figures (result, &n);
  const AssayFigure *distances = figures[n - 1];

  g_assert_true (assay_raster_render (assay_figure_get_layers (distances, 0, &n)[0].raster, &near,
                                      values, NULL, NULL));
  for (gsize j = near.row, at = 0; j < near.row + SIDE; j++)
    for (gsize i = near.column; i < near.column + SIDE; i++, at++)
      if (isnan (x[i] - x[j]))
        g_assert_true (isnan (values[at]));
      else
        g_assert_cmpfloat (values[at], ==, (float) fabs (x[i] - x[j]));
}

static void
test_warnings (void)
{
  double x[200], time[200];

  for (gsize t = 0; t < G_N_ELEMENTS (x); t++)
    {
      x[t] = sin ((double) t / 20);
      time[t] = (double) (t < 150 ? t : t + 1);
    }

  g_autoptr (AssayInput) input = make_input (G_N_ELEMENTS (x), "time (s)", time, "x", x, NULL);
  g_autoptr (AssayResult) all = run (input, "column=x threshold=0.1");
  g_autoptr (AssayResult) even = run (input, "column=x threshold=0.1 rows=1:150 theiler=10");
  g_autoptr (AssayResult) windows = run (input, "column=x threshold=0.1 window=50");

  g_assert_true (has_warning (windows, "--theiler"));
  g_assert_true (has_warning (all, "row 151"));
  g_assert_true (has_warning (all, "--theiler"));
  g_assert_false (has_warning (even, "uneven"));
  g_assert_false (has_warning (even, "--theiler"));
}

static void
test_refusals (void)
{
  static const Refusal cases[] = {
    { "", ASSAY_ERROR_USAGE, "--column: a, b" },
    { "column=a threshold=1 rate=0.1", ASSAY_ERROR_USAGE, "--threshold and --rate" },
    { "column=a threshold=1,5", ASSAY_ERROR_USAGE, "--joint" },
    { "column=a rate=1", ASSAY_ERROR_USAGE, "below 1" },
    { "column=a cross=a,b", ASSAY_ERROR_USAGE, "as many columns" },
    { "column=a step=5", ASSAY_ERROR_USAGE, "--window" },
    { "column=a sweep=1,2 window=10", ASSAY_ERROR_USAGE, "--sweep and --window" },
    { "column=a,b dimension=4096", ASSAY_ERROR_USAGE, "at most 4096" },
    { "column=a dimension=11 delay=10", ASSAY_ERROR_INPUT, "--dimension 11 with --delay 10" },
    { "column=a rows=50:101", ASSAY_ERROR_INPUT, "--rows" },
    { "column=a rows=35:45", ASSAY_ERROR_INPUT, "missing" },
    { "column=a rows=30:57 dimension=5", ASSAY_ERROR_INPUT, "every state" },
    { "column=a deseason=100", ASSAY_ERROR_INPUT, "--deseason" },
    { "column=a window=101", ASSAY_ERROR_INPUT, "--window" },
  };
  g_autoptr (AssayInput) input = make_walks (100);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_refused ("recurrence", input, cases[i].settings, cases[i].code, cases[i].words);
}

static void
test_examples (void)
{
  const AssayPlugin *plugin = assay_registry_find ("recurrence", NULL);

  for (const AssayExample *example = plugin->examples; example->name != NULL; example++)
    {
      g_autoptr (AssayInput) input = assay_example_make_input (example);
      g_autoptr (AssaySettings) settings = assay_example_make_settings (example);
      g_autoptr (AssaySettings) guessed = assay_settings_new ();
      const AssayRequest request = { plugin, (const AssayInput *[]){ input }, 1, settings, TRUE };
      g_autoptr (AssayResult) result = assay_run (&request, NULL, NULL);
      guint figures, warnings;

      g_assert_nonnull (result);
      assay_result_get_figures (result, &figures);
      assay_result_get_warnings (result, &warnings);
      g_assert_cmpuint (figures, >, 0);
      g_assert_cmpuint (warnings, ==, 0);

      g_assert_true (plugin->suggest (assay_input_get_table (input), guessed));
      g_assert_cmpstr (assay_settings_get (guessed, "column"), ==,
                       assay_settings_get (settings, "column"));
    }
}

/* Sizes that the reference would take too long for, and a series streamed through little memory. */
static void
test_devices_agree (void)
{
  static const char *const cases[] = {
    "column=a dimension=5 delay=3 threshold=1",
    "column=b dimension=3 rate=0.02 norm=manhattan theiler=50 theiler-scope=all",
    "column=a cross=b dimension=2 threshold=0.3 white-lines=inner",
    "column=a joint=b norm=maximum rate=0.2 window=3000 step=1700",
    "column=b joint=a,b dimension=2 threshold=0.5,0.9",
    "column=b dimension=4 threshold=0.7 gpu-memory=3M",
  };

  if (skip_without_gpu ())
    return;

  g_autoptr (AssayInput) input = make_walks (g_test_thorough () ? 150000 : 12000);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *settings = g_strconcat (cases[i], " device=compare", NULL);
      g_autoptr (AssayResult) result = run (input, settings);

      g_assert_cmpint (assay_result_get_agreement (result), ==, ASSAY_DEVICES_AGREE);
    }
  assert_refused ("recurrence", input, "column=a device=gpu gpu-memory=1K", ASSAY_ERROR_MEMORY,
                  "--gpu-memory");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/recurrence/plugin/by-eye", test_by_eye);
  g_test_add_func ("/recurrence/plugin/flat-series", test_flat_series);
  g_test_add_func ("/recurrence/plugin/preparation", test_preparation);
  g_test_add_func ("/recurrence/plugin/windows", test_windows_are_plots_of_their_own);
  g_test_add_func ("/recurrence/plugin/sweep", test_sweep);
  g_test_add_func ("/recurrence/plugin/joint-of-unlike-widths", test_joint_of_unlike_widths);
  g_test_add_data_func ("/recurrence/plugin/zoom/cpu", "cpu", test_zoom);
  g_test_add_data_func ("/recurrence/plugin/zoom/gpu", "gpu", test_zoom);
  g_test_add_func ("/recurrence/plugin/warnings", test_warnings);
  g_test_add_func ("/recurrence/plugin/refusals", test_refusals);
  g_test_add_func ("/recurrence/plugin/examples", test_examples);
  g_test_add_func ("/recurrence/plugin/devices-agree", test_devices_agree);
  return g_test_run ();
}
