/* The summary plugin as a front end runs it. */
#include <math.h>

#include "data/input.h"
#include "support/runs.h"

static AssayInput *
make_small (void)
{
  return make_input (5, "x", (double[]){ 4, 0, NAN, 1, 3 }, "cancels",
                     (double[]){ 1e16, 1, -1e16, 0, 0 }, "probability",
                     (double[]){ 0.1, 0.1, 0.1, 0.1, 0.1 }, "none",
                     (double[]){ NAN, NAN, NAN, NAN, NAN }, NULL);
}

static void
test_known_answers (void)
{
  g_autoptr (AssayInput) input = make_small ();
  g_autoptr (AssayResult) result = must_run ("summary", input, "quantiles=0.25,1");

  g_assert_cmpfloat (get_cell (result, "columns", "missing", 0), ==, 1);
  g_assert_cmpfloat (get_cell (result, "columns", "variance", 0), ==, 10.0 / 3);
  g_assert_cmpfloat (get_cell (result, "columns", "median", 0), ==, 2);
  g_assert_cmpfloat (get_cell (result, "columns", "sum", 1), ==, 1);
  g_assert_cmpfloat (get_cell (result, "columns", "variance", 2), ==, 0);
  g_assert_true (isnan (get_cell (result, "columns", "sum", 3)));
  g_assert_true (has_warning (result, "no values in “none”"));
  g_assert_cmpfloat (get_cell (result, "quantiles", "x", 0), ==, 0.75);
  g_assert_cmpfloat (get_cell (result, "quantiles", "probability", 1), ==, 1);
  g_assert_cmpfloat (get_cell (result, "quantiles", "probability_2", 1), ==, 0.1);
  g_assert_cmpuint (get_rows (result, "histogram"), ==, 3 + 4 + 1);
}

static void
test_bins_hold_their_lower_edge (void)
{
  g_autoptr (AssayInput) input = make_input (6, "x", (double[]){ -1, 0, 0.3, 0.1 * 3, 1, 2 }, NULL);
  g_autoptr (AssayResult) result = must_run ("summary", input, "bins=10 range=0,1");
  static const double counts[] = { 1, 0, 1, 1, 0, 0, 0, 0, 0, 1 };

  g_assert_cmpfloat (get_cell (result, "histogram", "lower", 3), ==, 0.30000000000000004);
  for (gsize bin = 0; bin < G_N_ELEMENTS (counts); bin++)
    g_assert_cmpfloat (get_cell (result, "histogram", "count", bin), ==, counts[bin]);
  g_assert_cmpfloat (get_cell (result, "columns", "below", 0), ==, 1);
  g_assert_cmpfloat (get_cell (result, "columns", "above", 0), ==, 1);
}

static void
test_refusals (void)
{
  g_autoptr (AssayInput) input = make_small ();
  static const Refusal refusals[] = {
    { "bins=1e12", ASSAY_ERROR_USAGE, "--bins" },
    { "range=2,1", ASSAY_ERROR_USAGE, "--range" },
    { "range=2", ASSAY_ERROR_USAGE, "--range" },
    { "quantiles=1.5", ASSAY_ERROR_USAGE, "--quantiles" },
    { "columns=x plot=cancels", ASSAY_ERROR_USAGE, "--plot" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (refusals); i++)
    assert_refused ("summary", input, refusals[i].settings, refusals[i].code, refusals[i].words);
}

static void
test_many_columns (void)
{
  g_autoptr (AssayTable) table = assay_table_new ();
  guint n_figures, n_panels;

  for (int j = 0; j < 300; j++)
    {
      g_autofree char *name = g_strdup_printf ("c%d", j);
      const double values[] = { j, 2 * j, -1 };

      assay_table_add (table,
                       assay_column_new_numbers (name, NULL, g_memdup2 (values, sizeof values), 3));
    }

  g_autoptr (AssayInput) input = assay_input_new_for_table ("wide", table);
  g_autoptr (AssayResult) result = must_run ("summary", input, "");
  const AssayFigure *const *figures = assay_result_get_figures (result, &n_figures);

  assay_figure_get_panels (figures[0], &n_panels);
  g_assert_cmpuint (n_figures, ==, 3);
  g_assert_cmpuint (n_panels, ==, 24);
  g_assert_cmpfloat (get_cell (result, "columns", "median", 299), ==, 299);
  assert_refused ("summary", input, "bins=1e6", ASSAY_ERROR_USAGE, "--bins asks for");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/summary/known-answers", test_known_answers);
  g_test_add_func ("/summary/edges", test_bins_hold_their_lower_edge);
  g_test_add_func ("/summary/refusals", test_refusals);
  g_test_add_func ("/summary/many-columns", test_many_columns);
  return g_test_run ();
}
