#include <string.h>

#include "base/random.h"
#include "engine/result-document.h"
#include "engine/result-private.h"
#include "support/backends.h"
#include "support/runs.h"

static const char *const methods[] = { "lms", "lms-pairs", "lts", "theil-sen", "repeated-median",
                                       "mm",  "ols" };

static AssayResult *G_GNUC_PRINTF (2, 3) run (const AssayInput *input, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *settings = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_test_message ("%s", settings);
  return must_run ("regression", input, settings);
}

/* y = 5 + 2x + noise, with every fifth row 100 higher; w has no effect; g takes turns among three.
 */
static AssayInput *
make_line (gsize n, double noise, double origin)
{
  g_autofree double *x = g_new (double, 4 * n);
  double *y = x + n, *w = y + n, *g = w + n;

  for (gsize i = 0; i < n; i++)
    {
      x[i] = origin + i;
      y[i] = 5 + 2.0 * i + noise * (2 * assay_random_uniform (1, i) - 1) + (i % 5 == 2 ? 100 : 0);
      w[i] = assay_random_normal (2, i);
      g[i] = (double) (9 - i % 3);
    }
  return make_input (n, "x", x, "y", y, "w", w, "g", g, NULL);
}

static void
assert_same (const AssayResult *a, const AssayResult *b)
{
  g_autofree char *difference = assay_result_find_difference (a, b);

  g_assert_cmpstr (difference, ==, NULL);
}

static void
test_robust_methods_find_the_outliers (void)
{
  g_autoptr (AssayInput) input = make_line (60, 0.1, 0);

  for (gsize m = 0; m + 1 < G_N_ELEMENTS (methods); m++)
    {
      g_autoptr (AssayResult) result = run (input, "x=x y=y cutoff=6 method=%s", methods[m]);
      const gboolean exact = !g_str_equal (methods[m], "mm");

      g_assert_cmpfloat_with_epsilon (get_value (result, "slope"), 2, 0.01);
      g_assert_cmpfloat_with_epsilon (get_value (result, "rls_intercept"), 5, 0.05);
      g_assert_cmpfloat (get_value (result, "outliers"), ==, 12);
      for (gsize i = 0; i < 12; i++)
        g_assert_cmpfloat (get_cell (result, "outliers", "row", i), ==, 5 * i + 3);
      g_assert_cmpfloat (get_value (result, "exact"), ==, exact);
      g_assert_true (has_note (result, exact ? "is exact" : "not exact"));
    }
}

/* Worked by hand: Sxx = 5, Sxy = 4, Syy = 5, so the residual sum is 1.8 on two degrees of freedom.
 */
static void
test_least_squares (void)
{
  g_autoptr (AssayInput) input =
      make_input (4, "x", (double[]){ 1, 2, 3, 4 }, "y", (double[]){ 1, 3, 2, 4 }, NULL);
  g_autoptr (AssayResult) result = run (input, "x=x y=y method=ols");

  g_assert_cmpfloat_with_epsilon (get_value (result, "slope"), 0.8, 1e-14);
  g_assert_cmpfloat_with_epsilon (get_value (result, "intercept"), 0.5, 1e-14);
  g_assert_cmpfloat_with_epsilon (get_value (result, "objective"), 1.8, 1e-14);
  g_assert_cmpfloat_with_epsilon (get_value (result, "scale"), sqrt (0.9), 1e-14);
  g_assert_cmpfloat_with_epsilon (get_value (result, "ols_r2"), 0.64, 1e-14);
  g_assert_cmpfloat_with_epsilon (get_value (result, "ols_slope_se"), sqrt (0.18), 1e-14);
  g_assert_cmpfloat_with_epsilon (get_value (result, "ols_intercept_se"), sqrt (1.35), 1e-14);
  g_assert_cmpfloat_with_epsilon (get_cell (result, "coefficients", "ols_p", 1), 0.2, 1e-14);
  g_assert_cmpfloat_with_epsilon (get_cell (result, "points", "fitted", 1), 2.1, 1e-14);
  g_assert_cmpfloat_with_epsilon (get_cell (result, "points", "residual", 1), 0.9, 1e-14);
  g_assert_true (isnan (get_value (result, "raw_scale")));
}

/* At half coverage the scales estimate the deviation of normal noise. */
static void
test_scales_are_consistent (void)
{
  const gsize n = 1500;
  g_autofree double *x = g_new (double, 2 * n);

  for (gsize i = 0; i < n; i++)
    {
      x[i] = i;
      x[n + i] = i + 3 * assay_random_normal (3, i);
    }

  g_autoptr (AssayInput) input = make_input (n, "x", x, "y", x + n, NULL);
  for (gsize m = 0; m < G_N_ELEMENTS (methods); m++)
    if (!g_str_equal (methods[m], "lms-pairs"))
      {
        g_autoptr (AssayResult) result = run (input, "x=x y=y starts=20 method=%s", methods[m]);

        g_assert_cmpfloat_with_epsilon (get_value (result, "scale"), 3, 0.25);
      }
}

/* An instrument at rest: 25 of 40 rows are 0 in every column. */
static AssayInput *
make_mostly_zeros (double of_square, gsize spoilt)
{
  double x[40] = { 0 }, w[40] = { 0 }, y[40] = { 0 };

  for (gsize i = 25; i < 40; i++)
    {
      x[i] = 0.37 * (double) (i - 24);
      w[i] = x[i] * x[i];
      y[i] = 0.3 * x[i] + of_square * w[i] + (i + spoilt >= 40 ? 5 : 0);
    }
  return make_input (40, "x", x, "w", w, "y", y, NULL);
}

static void
test_exact_fit_of_mostly_zeros (void)
{
  static const char *const several[] = { "lts", "mm", "ols" };
  g_autoptr (AssayInput) input = make_mostly_zeros (0.1, 0);

  for (gsize m = 0; m < G_N_ELEMENTS (several); m++)
    {
      g_autoptr (AssayResult) result = run (input, "x=x,w y=y method=%s", several[m]);

      g_assert_cmpfloat (get_value (result, "exact_fit"), ==, 1);
      g_assert_cmpfloat (get_value (result, "scale"), ==, 0);
      g_assert_cmpfloat (get_value (result, "outliers"), ==, 0);
    }
}

static void
test_mm_of_mostly_zeros (void)
{
  g_autoptr (AssayInput) input = make_mostly_zeros (0, 5);

  for (int seed = 0; seed < 10; seed++)
    {
      g_autoptr (AssayResult) result = run (input, "x=x y=y method=mm seed=%d", seed);

      g_assert_cmpfloat_with_epsilon (get_value (result, "slope"), 0.3, 1e-14);
      g_assert_cmpfloat (get_value (result, "outliers"), ==, 5);
    }
}

static void
test_exact_fit_on_timestamps (void)
{
  g_autoptr (AssayInput) input = make_line (40, 0, 1.7e9);
  g_autoptr (AssayInput) flat =
      make_input (5, "x", (double[]){ 1, 2, 3, 4, 5 }, "y", (double[]){ 7, 7, 7, 7, 7 }, NULL);

  for (gsize m = 0; m < G_N_ELEMENTS (methods); m++)
    {
      g_autoptr (AssayResult) result = run (input, "x=x y=y method=%s", methods[m]);
      g_autoptr (AssayResult) constant = run (flat, "x=x y=y method=%s", methods[m]);

      g_assert_cmpfloat (get_value (constant, "exact_fit"), ==, 1);
      g_assert_cmpfloat (get_value (constant, "intercept"), ==, 7);
      g_assert_true (isnan (get_value (constant, "ols_r2")));
      if (g_str_equal (methods[m], "ols"))
        continue;
      g_assert_cmpfloat_with_epsilon (get_value (result, "slope"), 2, 1e-13);
      g_assert_cmpfloat_with_epsilon (get_value (result, "intercept"), 5 - 3.4e9, 1e-3);
      g_assert_cmpfloat (get_value (result, "scale"), ==, 0);
      g_assert_cmpfloat (get_value (result, "outliers"), ==, 8);
      g_assert_true (has_warning (result, "exact fit"));
    }
}

static void
test_gaps_and_logarithms (void)
{
  g_autoptr (AssayInput) input = make_input (8, "x", (double[]){ 1, 2, NAN, 0, 3, 4, 5, 6 }, "y",
                                             (double[]){ 10, 40, 1, 1, 90, 160, 7, 360 }, NULL);
  g_autoptr (AssayResult) result = run (input, "x=x y=y log=xy h=4");

  g_assert_cmpuint (result->rows_dropped[0], ==, 2);
  g_assert_true (has_warning (result, "--log"));
  g_assert_cmpfloat_with_epsilon (get_value (result, "slope"), 2, 1e-12);
  g_assert_cmpfloat_with_epsilon (get_value (result, "intercept"), 1, 1e-12);
  g_assert_cmpuint (get_rows (result, "outliers"), ==, 1);
  g_assert_cmpfloat (get_cell (result, "outliers", "row", 0), ==, 7);
  g_assert_cmpfloat (get_cell (result, "points", "row", 2), ==, 5);
}

static void
test_refusals (void)
{
  static const Refusal cases[] = {
    { "y=y", ASSAY_ERROR_USAGE, "--x" },
    { "x=x y=y h=9", ASSAY_ERROR_USAGE, "--h" },
    { "x=x,y y=top h=3", ASSAY_ERROR_USAGE, "--h" },
    { "x=x,top y=y method=theil-sen", ASSAY_ERROR_USAGE, "one predictor" },
    { "x=x,flat y=y", ASSAY_ERROR_INPUT, "“flat” is constant" },
    { "x=x,twice y=y method=ols", ASSAY_ERROR_INPUT, "collinear" },
    { "x=top y=y", ASSAY_ERROR_INPUT, "“top”" },
    { "x=low y=y h=3 method=lts", ASSAY_ERROR_INPUT, "“low”" },
    { "x=x,top,low y=y", ASSAY_ERROR_INPUT, "at least 9" },
    { "x=x y=gaps", ASSAY_ERROR_INPUT, "Too few" },
    { "x=x y=y group=gaps", ASSAY_ERROR_INPUT, "--group" },
    { "x=x y=huge", ASSAY_ERROR_INPUT, "“huge”" },
  };
  g_autoptr (AssayInput) input = make_input (
      8, "x", (double[]){ 1, 2, 3, 4, 5, 6, 7, 8 }, "y", (double[]){ 3, 1, 4, 1, 5, 9, 2, 6 },
      "twice", (double[]){ 0.3, 0.5, 0.7, 0.9, 1.1, 1.3, 1.5, 1.7 }, "flat", (double[8]){ 0 },
      "top", (double[]){ 9, 1, 9, 2, 9, 3, 9, 4 }, "low", (double[]){ 0, 5, 0, 6, 7, 0, 8, 9 },
      "gaps", (double[]){ NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN }, "huge",
      (double[8]){ 1e308, -1e308 }, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_refused ("regression", input, cases[i].settings, cases[i].code, cases[i].words);
}

static void
test_groups_fit_as_if_alone (void)
{
  const gsize n = 90, each = n / 3;
  g_autoptr (AssayInput) input = make_line (n, 1, 0);
  const AssayTable *table = assay_input_get_table (input);

  for (gsize m = 0; m < G_N_ELEMENTS (methods); m++)
    {
      g_autoptr (AssayResult) all =
          run (input, "x=x y=y group=g bootstrap=9 starts=30 method=%s", methods[m]);
      double x[30], y[30];

      for (gsize i = 0; i < each; i++)
        {
          x[i] = assay_column_get_number (assay_table_get_column (table, 0), 3 * i + 1);
          y[i] = assay_column_get_number (assay_table_get_column (table, 1), 3 * i + 1);
        }

      g_autoptr (AssayInput) second = make_input (each, "x", x, "y", y, NULL);
      g_autoptr (AssayResult) alone =
          run (second, "x=x y=y bootstrap=9 starts=30 method=%s", methods[m]);

      g_assert_cmpfloat (get_value (all, "groups"), ==, 3);
      g_assert_cmpfloat (get_cell (all, "groups", "slope", 1), ==, get_value (alone, "slope"));
      g_assert_cmpfloat (get_cell (all, "groups", "rls_sigma", 1), ==,
                         get_value (alone, "rls_sigma"));
      g_assert_cmpfloat (get_cell (all, "coefficients", "low", 3), ==,
                         get_cell (alone, "coefficients", "low", 1));
      for (gsize i = 0; i < each; i++)
        {
          g_assert_cmpfloat (get_cell (all, "points", "row", 3 * i + 1), ==, 3 * i + 2);
          g_assert_cmpfloat (get_cell (all, "points", "residual", 3 * i + 1), ==,
                             get_cell (alone, "points", "residual", i));
        }
      g_assert_cmpstr (assay_column_get_text (
                           assay_table_get_column (assay_result_find_table (all, "points"), 0), 4),
                       ==, "8");
    }
}

static void
test_refused_groups (void)
{
  g_autoptr (AssayInput) input = make_input (8, "x", (double[]){ NAN, 1, 1, 2, 3, 4, 2, 9 }, "y",
                                             (double[]){ 0, 0, 1, 3, 2, 4, 0, 9 }, "g",
                                             (double[]){ 5, 6, 7, 7, 7, 7, 6, NAN }, NULL);
  g_autoptr (AssayResult) result = run (input, "x=x y=y group=g method=ols bootstrap=5");

  g_assert_cmpfloat (get_value (result, "n"), ==, 6);
  g_assert_cmpuint (result->rows_dropped[0], ==, 2);
  g_assert_cmpfloat (get_cell (result, "groups", "n", 0), ==, 0);
  g_assert_cmpfloat (get_cell (result, "groups", "n", 1), ==, 2);
  g_assert_true (isnan (get_cell (result, "groups", "slope", 1)));
  g_assert_true (isnan (get_cell (result, "points", "residual", 0)));
  g_assert_cmpfloat_with_epsilon (get_cell (result, "groups", "slope", 2), 0.8, 1e-14);
  g_assert_true (has_warning (result, "“5”") && has_warning (result, "“6”"));
}

static void
test_bootstrap (void)
{
  g_autoptr (AssayInput) input = make_line (400, 1, 0);
  g_autoptr (AssayInput) tiny =
      make_input (3, "x", (double[]){ 1, 2, 3 }, "y", (double[]){ 1, 3, 2 }, NULL);
  g_autoptr (AssayResult) result = run (input, "x=x,w y=y method=ols bootstrap=2000 threads=3");
  g_autoptr (AssayResult) degenerate = run (tiny, "x=x y=y bootstrap=200");

  /* For least squares the textbook errors say how wide the intervals should be. */
  for (gsize term = 0; term < 3; term++)
    {
      const double estimate = get_cell (result, "coefficients", "ols", term);
      const double error = get_cell (result, "coefficients", "ols_se", term);

      g_assert_cmpfloat_with_epsilon (get_cell (result, "coefficients", "low", term),
                                      estimate - 1.96 * error, 0.4 * error);
      g_assert_cmpfloat_with_epsilon (get_cell (result, "coefficients", "high", term),
                                      estimate + 1.96 * error, 0.4 * error);
    }
  g_assert_true (has_warning (degenerate, "resamples could not be fitted"));
  g_assert_true (has_note (degenerate, "rough guide"));

  g_setenv ("ASSAY_TINY_PIECES", "1", TRUE);
  g_autoptr (AssayResult) in_batches = run (input, "x=x,w y=y method=ols bootstrap=2000 threads=1");
  g_unsetenv ("ASSAY_TINY_PIECES");
  assert_same (result, in_batches);
}

static void
test_many_rows (void)
{
  const gsize n = 100005;
  g_autoptr (AssayInput) input = make_line (n, 1, 0);
  g_autoptr (AssayResult) one = run (input, "x=x y=y method=theil-sen device=cpu threads=1");
  g_autoptr (AssayResult) several = run (input, "x=x y=y method=theil-sen device=cpu threads=4");
  g_autofree char *json = NULL;
  gsize size;
  FILE *stream = open_memstream (&json, &size);

  assert_same (one, several);
  g_assert_cmpfloat (get_value (one, "rls_sigma"), ==, get_value (several, "rls_sigma"));
  g_assert_cmpuint (get_rows (several, "points"), ==, n);
  g_assert_cmpuint (get_rows (several, "outliers"), ==, n / 5);
  g_assert_cmpfloat (get_cell (several, "outliers", "row", n / 5 - 1), ==, n - 2);

  assay_result_write_json (several, stream);
  fclose (stream);
  assert_contains (json, "\"tables_left_out\": [\"points\"]");
  assert_contains (json, "\"cutoff\":2.5");
  g_assert_null (strstr (json, "\"fitted\""));
}

/* The cluster is ordinary in each predictor alone, and far only in the two together. */
static void
test_outlier_map (void)
{
  double a[100], b[100], y[100];
  guint n;

  for (gsize i = 0; i < 100; i++)
    {
      a[i] = i < 15 ? 1 + 0.1 * assay_random_normal (1, i) : assay_random_normal (1, i);
      b[i] = (i < 15 ? -a[i] : a[i]) + 0.1 * assay_random_normal (2, i);
      y[i] = assay_random_normal (3, i);
    }

  g_autoptr (AssayInput) input = make_input (100, "a", a, "b", b, "y", y, NULL);
  g_autoptr (AssayResult) result = run (input, "x=a,b y=y method=ols");
  const AssayFigure *map = assay_result_get_figures (result, &n)[3];
  const AssayLayer *layers = assay_figure_get_layers (map, 0, &n);

  g_assert_cmpstr (assay_figure_get_name (map), ==, "outlier-map");
  for (gsize i = 0; i < 100; i++)
    g_assert_cmpint (assay_column_get_number (layers[3].x, i) > 6, ==, i < 15);
}

static void
test_objective_figure_touches_the_answer (void)
{
  g_autoptr (AssayInput) input = make_line (70, 1, 0);
  g_autoptr (AssayResult) result = run (input, "x=x y=y");
  guint n;
  const AssayFigure *const *figures = assay_result_get_figures (result, &n);
  const AssayColumn *curve = assay_figure_get_layers (figures[n - 1], 0, &n)->y;
  double least = INFINITY;

  for (gsize i = 0; i < assay_column_get_rows (curve); i++)
    least = fmin (least, assay_column_get_number (curve, i));
  g_assert_cmpfloat_with_epsilon (least, get_value (result, "objective"), 1e-12);
}

static void
test_examples_and_guesses (void)
{
  const AssayPlugin *plugin = assay_registry_find ("regression", NULL);

  for (const AssayExample *example = plugin->examples; example->name != NULL; example++)
    {
      g_autoptr (AssayTable) table = example->make ();
      g_autoptr (AssayInput) input = assay_input_new_for_table (example->name, table);
      g_autoptr (AssaySettings) guessed = assay_settings_new ();
      g_autoptr (GString) settings = g_string_new (NULL);

      g_assert_true (plugin->suggest (table, guessed));
      for (const char *const *pair = example->settings; *pair != NULL; pair += 2)
        {
          g_assert_cmpstr (assay_settings_get (guessed, pair[0]), ==, pair[1]);
          g_string_append_printf (settings, "%s=%s ", pair[0], pair[1]);
        }

      g_autoptr (AssayResult) result = run (input, "%s", settings->str);
      g_assert_cmpuint (result->warnings->len, ==, 0);
      g_assert_cmpuint (result->figures->len, ==, 5);
      g_assert_cmpfloat (get_value (result, "outliers"), >, get_value (result, "n") / 20);
    }
}

static void
test_devices_agree (void)
{
  g_autoptr (AssayInput) input = make_line (300, 1, 0);

  if (skip_without_gpu ())
    return;
  for (gsize m = 0; !g_str_equal (methods[m], "mm"); m++)
    {
      g_autoptr (AssayResult) result =
          run (input, "x=x y=y group=g bootstrap=20 device=compare method=%s", methods[m]);

      g_assert_cmpint (assay_result_get_agreement (result), ==, ASSAY_DEVICES_AGREE);
    }
}

static void
test_bookkeeping_is_not_guessed (void)
{
  static const char *const names[] = { "Mouse ID", "length", "mass", "Year" };
  static const double cells[] = { 7, 9, 8, 7 };
  g_autoptr (AssayTable) table = assay_table_new ();
  g_autoptr (AssaySettings) guessed = assay_settings_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    assay_table_add (table,
                     assay_column_new_numbers (names[i], NULL, g_memdup2 (cells, sizeof cells),
                                               G_N_ELEMENTS (cells)));
  g_assert_true (assay_registry_find ("regression", NULL)->suggest (table, guessed));
  g_assert_cmpstr (assay_settings_get (guessed, "x"), ==, "length");
  g_assert_cmpstr (assay_settings_get (guessed, "y"), ==, "mass");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/regression/outliers", test_robust_methods_find_the_outliers);
  g_test_add_func ("/regression/least-squares", test_least_squares);
  g_test_add_func ("/regression/scales", test_scales_are_consistent);
  g_test_add_func ("/regression/exact-fit", test_exact_fit_on_timestamps);
  g_test_add_func ("/regression/mostly-zeros/exact-fit", test_exact_fit_of_mostly_zeros);
  g_test_add_func ("/regression/mostly-zeros/mm", test_mm_of_mostly_zeros);
  g_test_add_func ("/regression/gaps-and-logarithms", test_gaps_and_logarithms);
  g_test_add_func ("/regression/refusals", test_refusals);
  g_test_add_func ("/regression/groups", test_groups_fit_as_if_alone);
  g_test_add_func ("/regression/refused-groups", test_refused_groups);
  g_test_add_func ("/regression/bootstrap", test_bootstrap);
  g_test_add_func ("/regression/many-rows", test_many_rows);
  g_test_add_func ("/regression/outlier-map", test_outlier_map);
  g_test_add_func ("/regression/objective-figure", test_objective_figure_touches_the_answer);
  g_test_add_func ("/regression/examples", test_examples_and_guesses);
  g_test_add_func ("/regression/devices-agree", test_devices_agree);
  g_test_add_func ("/regression/bookkeeping-is-not-guessed", test_bookkeeping_is_not_guessed);
  return g_test_run ();
}
