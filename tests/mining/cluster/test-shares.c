/* The cluster analysis on ranks that each have a share of the table, against one device. */
#include <math.h>

#include "base/random.h"
#include "shares.h"

/* Three groups, a column that counts the rows, and one with a run of gaps. */
static AssayInput *
make_groups (gsize n)
{
  g_autofree double *x = g_new (double, 4 * n);

  for (gsize i = 0; i < n; i++)
    {
      x[i] = assay_random_normal (1, i) + 5 * floor (3 * (double) i / (double) n);
      x[n + i] = assay_random_normal (2, i);
      x[2 * n + i] = i < 12 || i % 17 == 0 ? NAN : assay_random_normal (3, i);
      x[3 * n + i] = (double) i;
    }
  return make_input (n, "x", x, "y", x + n, "z", x + 2 * n, "t", x + 3 * n, NULL);
}

/* The first share has only rows with gaps, and the third is empty. */
static void
test_results (void)
{
  static const char *const settings[] = {
    "device=cpu k=2..4 restarts=2",
    "device=cpu columns=x,y,z scale=true method=fuzzy k=3 restarts=2 silhouette-rows=90",
    "device=cpu columns=x,z method=bisecting k=3..5 init=first",
    "device=cpu columns=z k=2 restarts=1",
  };
  g_autoptr (AssayInput) input = make_groups (500);

  for (gsize s = 0; s < G_N_ELEMENTS (settings); s++)
    {
      g_autoptr (AssayResult) whole =
          assert_same_on_ranks ("cluster", input, (gsize[]){ 0, 7, 301, 301, 500 }, settings[s]);

      g_assert_cmpint (has_warning (whole, "“t” looks like a row number"), ==, s == 0);
    }
}

static void
test_sampled_scatter (void)
{
  g_autoptr (AssayInput) input = make_groups (130000);
  g_auto (Shares) shares = { "cluster", input, (gsize[]){ 0, 100, 70000, 90000, 130000 },
                             "device=cpu columns=t,x k=3 init=first silhouette-rows=50" };
  guint n;

  g_assert_true (shares_run (&shares));

  const AssayLayer *points =
      assay_figure_get_layers (*assay_result_get_figures (shares.results[0], &n), 0, &n);

  g_assert_cmpuint (assay_column_get_rows (points->x), ==, 100000);
  g_assert_cmpuint (assay_column_get_count (points->rows, 99999), >, 129990);
  for (gsize i = 0; i < 100000; i++)
    g_assert_cmpfloat (assay_column_get_number (points->x, i) + 1, ==,
                       assay_column_get_number (points->rows, i));

  const char *const *notes = assay_result_get_notes (shares.results[0], &n);

  assert_contains (notes[n - 1], "scatter plot shows a sample");
}

/* Every rank refuses for the same reason, though its own rows would not tell. */
static void
test_refusals (void)
{
  static const Refusal refusals[] = {
    { "columns=x k=4", ASSAY_ERROR_INPUT, "number only 3" },
    { "columns=x,none k=1", ASSAY_ERROR_INPUT, "no values in “none”" },
    { "columns=early,late k=1", ASSAY_ERROR_INPUT, "No row is left: each" },
  };
  g_autoptr (AssayInput) input = make_input (
      4, "x", (double[]){ 1, 2, 1, 3 }, "none", (double[]){ NAN, NAN, NAN, NAN }, "early",
      (double[]){ 1, 2, NAN, NAN }, "late", (double[]){ NAN, NAN, 1, 2 }, NULL);

  for (const Refusal *r = refusals; r < refusals + G_N_ELEMENTS (refusals); r++)
    assert_refused_on_shares ("cluster", input, (gsize[]){ 0, 1, 2, 3, 4 }, r);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/cluster/shares/results", test_results);
  g_test_add_func ("/cluster/shares/sampled-scatter", test_sampled_scatter);
  g_test_add_func ("/cluster/shares/refusals", test_refusals);
  return g_test_run ();
}
