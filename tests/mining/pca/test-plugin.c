/* The pca plugin as a front end runs it. */
#include <glib/gstdio.h>
#include <math.h>
#include <stdio.h>

#include "data/input.h"
#include "engine/result-document.h"
#include "support/runs.h"

/* Along (3, 4) / 5 the rows lie at ∓10, and across it at ∓5. The third has a gap. */
static AssayInput *
make_cross (void)
{
  return make_input (5, "x", (double[]){ 94, 106, 1, 96, 104 }, "y",
                     (double[]){ -8, 8, NAN, 3, -3 }, NULL);
}

static void
test_known_answer (void)
{
  g_autoptr (AssayInput) input = make_cross ();
  g_autoptr (AssayResult) result = must_run ("pca", input, "");

  g_assert_cmpfloat (get_value (result, "n"), ==, 4);
  g_assert_cmpfloat_with_epsilon (get_value (result, "total_variance"), 250.0 / 3, 1e-13);
  g_assert_cmpfloat_with_epsilon (get_cell (result, "components", "proportion", 0), 0.8, 1e-15);
  g_assert_cmpfloat_with_epsilon (get_cell (result, "loadings", "pc1", 1), 0.8, 1e-15);
  g_assert_cmpfloat_with_epsilon (get_cell (result, "loadings", "pc2", 1), -0.6, 1e-15);
  g_assert_cmpfloat_with_epsilon (get_cell (result, "scores", "pc2", 2), -5, 1e-14);
  g_assert_cmpfloat (get_cell (result, "scores", "row", 2), ==, 4);
  g_assert_cmpfloat (get_cell (result, "centre", "mean", 0), ==, 100);
}

static void
test_first_of_tied_loadings_is_positive (void)
{
  g_autoptr (AssayInput) input = make_cross ();
  g_autoptr (AssayResult) result = must_run ("pca", input, "scale=true");

  g_assert_cmpfloat_with_epsilon (get_cell (result, "loadings", "pc1", 0), G_SQRT2 / 2, 1e-15);
  g_assert_cmpfloat_with_epsilon (get_cell (result, "loadings", "pc2", 0), G_SQRT2 / 2, 1e-15);
}

static void
test_refusals (void)
{
  g_autoptr (AssayInput) input =
      make_input (3, "x", (double[]){ 1, 2, 4 }, "same", (double[]){ 7, 7, 7 }, "lone",
                  (double[]){ NAN, 1, NAN }, "huge", (double[]){ 1e200, -1e200, 0 }, NULL);
  static const Refusal refusals[] = {
    { "columns=x,same components=3", ASSAY_ERROR_INPUT, "--components is 3" },
    { "columns=same", ASSAY_ERROR_INPUT, "constant" },
    { "columns=x,lone", ASSAY_ERROR_INPUT, "at least 2 rows" },
    { "columns=x,huge", ASSAY_ERROR_INPUT, "--scale" },
    { "columns=x,x", ASSAY_ERROR_USAGE, "twice" },
    { "columns=x,same plot=1,3", ASSAY_ERROR_USAGE, "--plot" },
    { "columns=x,same plot=2", ASSAY_ERROR_USAGE, "--plot" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (refusals); i++)
    assert_refused ("pca", input, refusals[i].settings, refusals[i].code, refusals[i].words);

  g_autoptr (AssayResult) scaled = must_run ("pca", input, "columns=huge,same scale=true");

  g_assert_cmpfloat (get_value (scaled, "constant_columns"), ==, 1);
  g_assert_true (has_warning (scaled, "“same” is constant"));
  g_assert_true (has_warning (scaled, "From PC2 on"));
}

static void
test_columns_by_default (void)
{
  g_autoptr (AssayTable) table = assay_table_new ();
  static const char *const names[] = { "n", "sampleId", "Year", "mass", "index" };
  const char *kinds[12];
  double *values[G_N_ELEMENTS (names) + 1];

  for (gsize c = 0; c < G_N_ELEMENTS (values); c++)
    values[c] = g_new (double, 12);
  for (int i = 0; i < 12; i++)
    {
      kinds[i] = i % 2 ? "odd" : "even";
      values[0][i] = i;
      values[1][i] = i * 7 % 12;
      values[2][i] = 1850 + i % 3;
      values[3][i] = 500 * (i % 5);
      values[4][i] = 1.3 + i % 4 * 0.01;
      values[5][i] = 86400.0 * i;
    }
  assay_table_add (table, assay_column_new_texts ("kind", kinds, 12));
  assay_table_add (table, assay_column_new_times ("day", values[5], 12));
  for (gsize c = 0; c < G_N_ELEMENTS (names); c++)
    assay_table_add (table, assay_column_new_numbers (names[c], NULL, values[c], 12));

  g_autoptr (AssayInput) input = assay_input_new_for_table ("table", table);
  g_autoptr (AssayResult) result = must_run ("pca", input, "");
  g_autoptr (AssaySettings) settings = assay_settings_new ();
  guint n;
  const AssayLayer *points =
      assay_figure_get_layers (assay_result_get_figures (result, &n)[0], 0, &n);

  g_assert_cmpfloat (get_value (result, "d"), ==, 5);
  g_assert_true (has_warning (result, "“kind” holds text"));
  g_assert_true (has_warning (result, "“day” holds times"));
  g_assert_true (has_warning (result, "Columns “n”, “sampleId”, “Year” look like"));
  g_assert_true (has_warning (result, "“mass” holds 99.9"));
  g_assert_cmpstr (points->label, ==, "kind");
  g_assert_true (assay_registry_find ("pca", NULL)->suggest (table, settings));
  g_assert_cmpstr (assay_settings_get (settings, "columns"), ==, "mass,index");
}

static char *
save (const char *analysis, const char *settings)
{
  g_autoptr (AssayInput) input = make_cross ();
  g_autoptr (AssayResult) result = must_run (analysis, input, settings);
  char *path = NULL;
  FILE *stream = fdopen (g_file_open_tmp (NULL, &path, NULL), "w");

  assay_result_write_json (result, stream);
  fclose (stream);
  return path;
}

static void
test_apply (gconstpointer settings)
{
  g_autoptr (AssayInput) input = make_cross ();
  g_autoptr (AssayResult) fitted = must_run ("pca", input, settings);
  g_autofree char *path = save ("pca", settings);
  g_autofree char *apply = g_strdup_printf ("apply=%s", path);
  g_autofree char *renamed = g_strdup_printf ("apply=%s columns=other,Y", path);
  g_autofree char *too_many = g_strdup_printf ("apply=%s components=3", path);
  g_autoptr (AssayInput) one_row =
      make_input (1, "Y", (double[]){ 3 }, "other", (double[]){ 94 }, "x", (double[]){ 96 }, NULL);
  g_autoptr (AssayInput) no_y = make_input (1, "x", (double[]){ 96 }, NULL);
  g_autoptr (AssayResult) applied = must_run ("pca", one_row, apply);
  g_autoptr (AssayResult) by_position = must_run ("pca", one_row, renamed);

  g_assert_cmpfloat (get_cell (applied, "scores", "pc1", 0), ==,
                     get_cell (fitted, "scores", "pc1", 2));
  g_assert_cmpfloat (get_cell (applied, "scores", "pc2", 0), ==,
                     get_cell (fitted, "scores", "pc2", 2));
  g_assert_cmpfloat (get_cell (by_position, "scores", "pc1", 0), <,
                     get_cell (applied, "scores", "pc1", 0));
  assert_refused ("pca", no_y, apply, ASSAY_ERROR_INPUT, "“y”");
  assert_refused ("pca", one_row, too_many, ASSAY_ERROR_INPUT, "kept only 2");
  g_unlink (path);
}

static void
test_apply_refuses_other_files (void)
{
  static const char *const cases[][2] = {
    { "x,y\n1,2\n", "not a result" },
    { "{\"x\": [1]}", "not a result" },
    { "{\"schema\": 2, \"analysis\": \"pca\"}", "schema 2" },
    { "{\"schema\": 1, \"analysis\": \"beat\"}", "one of beat" },
    { "{\"schema\": 1, \"analysis\": \"pca\"}", "“loadings” is missing" },
    { "{\"tables\": {\"t\": {\"a\": [1],\n\"b\": [1, 2]}}}", "line 2" },
  };
  g_autoptr (AssayInput) input = make_cross ();
  g_autofree char *path = save ("pca", "");
  g_autofree char *apply = g_strdup_printf ("apply=%s", path);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_assert_true (g_file_set_contents (path, cases[i][0], -1, NULL));
      assert_refused ("pca", input, apply, ASSAY_ERROR_INPUT, cases[i][1]);
    }
  g_unlink (path);
}

static void
test_gaps_are_told_of (void)
{
  g_autoptr (AssayInput) input = make_input (5, "a", (const double[]){ 1, NAN, 4, 2, 7 }, "b",
                                             (const double[]){ 3, 1, NAN, 5, 4 }, NULL);
  g_autoptr (AssayResult) result = must_run ("pca", input, "device=cpu");

  g_assert_true (has_note (result, "missing cell: 2."));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/pca/known-answer", test_known_answer);
  g_test_add_func ("/pca/signs", test_first_of_tied_loadings_is_positive);
  g_test_add_func ("/pca/refusals", test_refusals);
  g_test_add_func ("/pca/default-columns", test_columns_by_default);
  g_test_add_data_func ("/pca/apply/plain", "", test_apply);
  g_test_add_data_func ("/pca/apply/scaled", "scale=true", test_apply);
  g_test_add_func ("/pca/apply/other-files", test_apply_refuses_other_files);
  g_test_add_func ("/pca/gaps-are-told-of", test_gaps_are_told_of);
  return g_test_run ();
}
