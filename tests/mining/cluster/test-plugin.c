/* The cluster analysis as a front end runs it. */
#include <glib/gstdio.h>
#include <math.h>

#include "base/random.h"
#include "data/input.h"
#include "engine/result-document.h"
#include "support/runs.h"

static const AssayPlugin *
get_plugin (void)
{
  return assay_registry_find ("cluster", NULL);
}

static AssayInput *
make_grains (void)
{
  g_autoptr (AssayTable) table = get_plugin ()->examples[0].make ();

  return assay_input_new_for_table ("grains", table);
}

/* Two groups of three, about (1, 10) and (11, 30), and a row with a gap. */
static AssayInput *
make_small (void)
{
  return make_input (7, "x", (double[]){ 0, 10, NAN, 1, 11, 2, 12 }, "y",
                     (double[]){ 10, 30, 5, 10, 30, 10, 30 }, NULL);
}

static char *
name_file (const char *name)
{
  g_assert_cmpint (g_mkdir_with_parents (g_get_user_cache_dir (), 0700), ==, 0);
  return g_build_filename (g_get_user_cache_dir (), name, NULL);
}

/* Settings that start from a file with this text. */
static char *
start_from (const char *text, const char *more)
{
  g_autofree char *path = name_file ("start.csv");

  g_assert_true (g_file_set_contents (path, text, -1, NULL));
  return g_strdup_printf ("init=%s %s", path, more);
}

/* Settings that apply this result. */
static char *
apply (const AssayResult *result, const char *more)
{
  g_autofree char *path = name_file ("result.json");
  FILE *stream = fopen (path, "we");

  g_assert_nonnull (stream);
  assay_result_write_json (result, stream);
  g_assert_cmpint (fclose (stream), ==, 0);
  return g_strdup_printf ("apply=%s %s", path, more);
}

static void
assert_figures (const AssayResult *result, const char *expected)
{
  g_autoptr (GString) names = g_string_new (NULL);
  guint n;
  const AssayFigure *const *figures = assay_result_get_figures (result, &n);

  for (guint i = 0; i < n; i++)
    g_string_append_printf (names, i > 0 ? " %s" : "%s", assay_figure_get_name (figures[i]));
  g_assert_cmpstr (names->str, ==, expected);
}

static const char *
get_first_note (const AssayResult *result)
{
  guint n;
  const char *const *notes = assay_result_get_notes (result, &n);

  g_assert_cmpuint (n, >, 0);
  return notes[0];
}

static void
test_small (void)
{
  g_autoptr (AssayInput) input = make_small ();
  g_autoptr (AssayResult) result = must_run ("cluster", input, "k=2");
  static const double rows[] = { 1, 2, 4, 5, 6, 7 }, distances[] = { 1, 1, 0, 0, 1, 1 };

  g_assert_cmpfloat (get_value (result, "inertia"), ==, 4);
  g_assert_cmpfloat (get_value (result, "calinski_harabasz"), ==, 750);
  g_assert_cmpfloat (get_cell (result, "centres", "x", 1), ==, 11);
  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_assert_cmpfloat (get_cell (result, "points", "row", i), ==, rows[i]);
      g_assert_cmpfloat (get_cell (result, "points", "cluster", i), ==, 1 + i % 2);
      g_assert_cmpfloat (get_cell (result, "points", "distance", i), ==, distances[i]);
    }
  g_assert_null (assay_result_find_value (result, "k_elbow"));
  assert_figures (result, "clusters silhouettes profiles");
}

static void
test_example (void)
{
  g_autoptr (AssayInput) input = make_grains ();
  g_autoptr (AssayResult) range = must_run ("cluster", input, "scale");
  g_autoptr (AssayResult) alone = must_run ("cluster", input, "scale k=5");
  g_autoptr (AssayResult) tree = must_run ("cluster", input, "scale method=bisecting");

  g_assert_cmpfloat (get_value (range, "k"), ==, 5);
  g_assert_cmpfloat (get_value (range, "inertia"), ==, get_value (alone, "inertia"));
  g_assert_cmpfloat_with_epsilon (get_value (range, "silhouette"), get_value (alone, "silhouette"),
                                  1e-14);
  assert_contains (get_first_note (range),
                   "k = 5 was chosen from 2 to 8 for the highest silhouette");
  g_assert_true (has_warning (range, "“crop” holds text"));
  assert_figures (range, "clusters choice silhouettes profiles");
  assert_figures (tree, "clusters choice silhouettes profiles tree");
}

static void
test_range_limits (void)
{
  g_autoptr (AssayInput) input = make_small ();
  g_autoptr (AssayResult) trimmed = must_run ("cluster", input, "k=1..99999999999");
  g_autoptr (AssayResult) no_elbow = must_run ("cluster", input, "k=2..3 choose=elbow");

  g_assert_cmpuint (get_rows (trimmed, "scores"), ==, 6);
  g_assert_true (has_warning (trimmed, "distinct"));
  g_assert_true (isnan (get_cell (trimmed, "scores", "silhouette", 0)));
  g_assert_true (isnan (get_cell (trimmed, "scores", "davies_bouldin", 5)));
  g_assert_cmpfloat (get_value (trimmed, "k"), ==, 2);
  g_assert_cmpfloat (get_value (no_elbow, "k"), ==, 2);
  g_assert_true (isnan (get_value (no_elbow, "k_elbow")));
  g_assert_true (has_warning (no_elbow, "three values"));
}

static void
test_warnings (void)
{
  enum
  {
    ROWS = 120,
    NOISY_COLUMNS = 40
  };
  g_autoptr (AssayTable) noise = assay_table_new ();
  double ids[ROWS], flat[ROWS] = { 0 };

  for (gsize i = 0; i < ROWS; i++)
    ids[i] = (double) i + 1;
  for (gsize j = 0; j < NOISY_COLUMNS; j++)
    {
      g_autofree char *name = g_strdup_printf ("x%zu", j);
      double *values = g_new (double, ROWS);

      for (gsize i = 0; i < ROWS; i++)
        values[i] = assay_random_normal (j, i);
      assay_table_add (noise, assay_column_new_numbers (name, NULL, values, ROWS));
    }

  g_autoptr (AssayInput) wide = assay_input_new_for_table ("noise", noise);
  g_autoptr (AssayInput) odd =
      make_input (ROWS, "id", ids, "x", assay_column_peek (assay_table_get_column (noise, 0)),
                  "flat", flat, NULL);
  g_autoptr (AssayResult) plain = must_run ("cluster", odd, "k=2");
  g_autoptr (AssayResult) scaled =
      must_run ("cluster", odd, "k=3 columns=id,x,flat scale max-iterations=1");
  g_autoptr (AssayResult) merged = must_run ("cluster", wide, "k=3 method=fuzzy restarts=1");
  g_autoptr (AssayResult) apart =
      must_run ("cluster", wide, "k=3 method=fuzzy restarts=1 fuzziness=1.01");

  g_assert_true (has_warning (plain, "“id” looks like"));
  g_assert_true (has_warning (plain, "of the variance"));
  g_assert_false (has_warning (scaled, "looks like"));
  g_assert_true (has_warning (scaled, "“flat” is constant"));
  g_assert_true (has_warning (scaled, "not converged"));
  g_assert_true (has_warning (merged, "merged"));
  g_assert_false (has_warning (apart, "merged"));
}

static void
test_start_file (void)
{
  static const char *const files[] = { "note,y,x\na,29,9\nb,9,0\n", "a,b\n9,29\n0,9\n" };
  g_autoptr (AssayInput) input = make_small ();

  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autofree char *settings = start_from (files[i], "scale");
      g_autoptr (AssayResult) result = must_run ("cluster", input, settings);

      g_assert_cmpfloat_with_epsilon (get_cell (result, "centres", "x", 0), 11, 1e-13);
      g_assert_cmpfloat_with_epsilon (get_cell (result, "centres", "y", 1), 10, 1e-13);
    }
}

static void
test_refusals (void)
{
  static const Refusal refusals[] = {
    { "k=0", ASSAY_ERROR_USAGE, "--k" },
    { "k=", ASSAY_ERROR_USAGE, "--k" },
    { "k=5..2", ASSAY_ERROR_USAGE, "--k" },
    { "k=2.5", ASSAY_ERROR_USAGE, "--k" },
    { "k=7", ASSAY_ERROR_INPUT, "distinct" },
    { "k=7..9", ASSAY_ERROR_INPUT, "distinct" },
    { "k=99999999999", ASSAY_ERROR_INPUT, "distinct" },
    { "method=fuzzy fuzziness=1", ASSAY_ERROR_USAGE, "--fuzziness" },
    { "init=random", ASSAY_ERROR_INPUT, "kmeans++, first or a file" },
    { "plot=x,x", ASSAY_ERROR_USAGE, "twice" },
    { "plot=x", ASSAY_ERROR_USAGE, "--plot" },
    { "columns=x plot=x,y", ASSAY_ERROR_USAGE, "“y”" },
  };
  static const struct
  {
    const char *text;
    Refusal refusal;
  } files[] = {
    { "x,y\n1,2\n3,4\n", { "k=2..3", ASSAY_ERROR_USAGE, "range" } },
    { "x,y\n1,2\n3,4\n", { "k=3", ASSAY_ERROR_USAGE, "rows" } },
    { "x,y\n1,2\n3,4\n", { "method=bisecting", ASSAY_ERROR_USAGE, "bisecting" } },
    { "x,y\n1,2\n3,\n", { "", ASSAY_ERROR_INPUT, "Centre 2 has no number in column “y”" } },
    { "a,b,c\n1,2,3\n4,5,6\n", { "", ASSAY_ERROR_INPUT, "“x”, “y”" } },
  };
  g_autoptr (AssayInput) input = make_small ();

  for (const Refusal *r = refusals; r < refusals + G_N_ELEMENTS (refusals); r++)
    assert_refused ("cluster", input, r->settings, r->code, r->words);
  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autofree char *settings = start_from (files[i].text, files[i].refusal.settings);

      assert_refused ("cluster", input, settings, files[i].refusal.code, files[i].refusal.words);
    }
}

static void
test_apply (void)
{
  g_autoptr (AssayInput) input = make_small ();
  g_autoptr (AssayInput) fresh = make_input (2, "other", (double[]){ 7, 8 }, "y",
                                             (double[]){ 30, 10 }, "x", (double[]){ 11, 4 }, NULL);
  g_autoptr (AssayInput) lacking = make_input (2, "x", (double[]){ 11, 4 }, NULL);
  g_autoptr (AssayResult) earlier = must_run ("cluster", input, "k=2 scale");
  g_autofree char *settings = apply (earlier, ""), *with_k = apply (earlier, "k=2");
  g_autoptr (AssayResult) result = must_run ("cluster", fresh, settings);

  g_assert_cmpfloat (get_cell (result, "points", "cluster", 0), ==, 2);
  g_assert_cmpfloat (get_cell (result, "points", "cluster", 1), ==, 1);
  g_assert_cmpfloat_with_epsilon (get_cell (result, "points", "distance", 1),
                                  3 / get_cell (earlier, "scaling", "sd", 0), 1e-14);
  g_assert_cmpfloat (get_cell (result, "centres", "x", 1), ==,
                     get_cell (earlier, "centres", "x", 1));
  assert_refused ("cluster", lacking, settings, ASSAY_ERROR_INPUT, "“y”");
  assert_refused ("cluster", fresh, with_k, ASSAY_ERROR_USAGE, "--k");
}

/* A result that was itself applied can be applied in turn. */
static void
test_apply_fuzzy (void)
{
  g_autoptr (AssayInput) input = make_grains ();
  g_autoptr (AssayResult) first =
      must_run ("cluster", input, "k=4 method=fuzzy fuzziness=1.5 restarts=1");
  g_autofree char *settings = apply (first, "scale");
  g_autoptr (AssayResult) second = must_run ("cluster", input, settings);
  g_autofree char *again = apply (second, "");
  g_autoptr (AssayResult) third = must_run ("cluster", input, again);

  g_assert_cmpfloat (get_value (third, "objective"), ==, get_value (first, "objective"));
  for (gsize i = 0; i < get_rows (first, "points"); i++)
    g_assert_cmpfloat (get_cell (third, "memberships", "u3", i), ==,
                       get_cell (first, "memberships", "u3", i));
}

static void
test_apply_does_not_scale (void)
{
  g_autoptr (AssayInput) input = make_small ();
  g_autoptr (AssayResult) earlier = must_run ("cluster", input, "k=2");
  g_autofree char *settings = apply (earlier, "scale");
  g_autoptr (AssayResult) result = must_run ("cluster", input, settings);

  g_assert_true (has_warning (result, "--scale has no effect"));
  g_assert_cmpfloat (get_value (result, "inertia"), ==, 4);
}

/* They would take 8 TB. */
static void
test_memberships_refused_at_once (void)
{
  const gsize n = 1000000;
  g_autofree double *x = g_new (double, n);

  for (gsize i = 0; i < n; i++)
    x[i] = (double) i;

  g_autoptr (AssayInput) input = make_input (n, "x", x, NULL);

  assert_refused ("cluster", input, "method=fuzzy k=1000000", ASSAY_ERROR_MEMORY, "memberships");
}

static void
test_suggest (void)
{
  g_autoptr (AssayInput) input =
      make_input (3, "year", (double[]){ 2007, 2008, 2009 }, "a", (double[]){ 1.5, 2, 3 }, "b",
                  (double[]){ 4, 2.5, 1 }, NULL);
  g_autoptr (AssaySettings) settings = assay_settings_new ();

  g_assert_true (get_plugin ()->suggest (assay_input_get_table (input), settings));
  g_assert_cmpstr (assay_settings_get (settings, "columns"), ==, "a,b");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/cluster/plugin/small", test_small);
  g_test_add_func ("/cluster/plugin/example", test_example);
  g_test_add_func ("/cluster/plugin/range-limits", test_range_limits);
  g_test_add_func ("/cluster/plugin/warnings", test_warnings);
  g_test_add_func ("/cluster/plugin/start-file", test_start_file);
  g_test_add_func ("/cluster/plugin/refusals", test_refusals);
  g_test_add_func ("/cluster/plugin/apply", test_apply);
  g_test_add_func ("/cluster/plugin/apply-fuzzy", test_apply_fuzzy);
  g_test_add_func ("/cluster/plugin/apply-does-not-scale", test_apply_does_not_scale);
  g_test_add_func ("/cluster/plugin/memberships-refused", test_memberships_refused_at_once);
  g_test_add_func ("/cluster/plugin/suggest", test_suggest);
  return g_test_run ();
}
