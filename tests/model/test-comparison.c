/* The table and the figures that compare runs. */
#include "engine/registry.h"
#include "model/comparison.h"
#include "model/run-words.h"
#include "session.h"

static const AssayRun *
pin (Session *self, const char *option, const char *text)
{
  const AssayRun *run = session_run (self, option, text);

  assay_document_pin_run (self->document, run, TRUE);
  return run;
}

static void
choose (Session *self, const char *analysis)
{
  assay_document_choose_plugin (self->document, assay_registry_find (analysis, NULL));
}

static AssayTable *
tabulate (Session *self)
{
  g_autoptr (GPtrArray) pinned = assay_document_list_pinned (self->document);

  return assay_runs_tabulate ((const AssayRun *const *) pinned->pdata, pinned->len);
}

static void
overlaid_cb (GObject *object, GAsyncResult *outcome, gpointer result)
{
  *(AssayResult **) result = assay_runs_overlay_finish (outcome);
}

static AssayResult *
overlay (Session *self)
{
  g_autoptr (GPtrArray) pinned = assay_document_list_pinned (self->document);
  AssayResult *result = NULL;

  assay_runs_overlay_async ((const AssayRun *const *) pinned->pdata, pinned->len, NULL, overlaid_cb,
                            (gpointer) &result);
  while (result == NULL)
    g_main_context_iteration (NULL, TRUE);
  return result;
}

static const AssayFigure *
get_figure (const AssayResult *result, guint index, const char *name, guint panels)
{
  guint n = 0;
  const AssayFigure *const *figures = assay_result_get_figures (result, &n);

  g_assert_cmpuint (n, >, index);
  g_assert_cmpstr (assay_figure_get_name (figures[index]), ==, name);
  assay_figure_get_panels (figures[index], &n);
  g_assert_cmpuint (n, ==, panels);
  return figures[index];
}

/* Those of the first panel that are like `like`, and have data. `last` gets the last of them. */
static guint
count_layers (const AssayFigure *figure, AssayLayer like, const AssayLayer **last)
{
  guint n = 0, count = 0;
  const AssayLayer *layers = assay_figure_get_layers (figure, 0, &n);

  for (const AssayLayer *layer = layers; layer < layers + n; layer++)
    if (layer->kind == like.kind && layer->colour == like.colour && layer->dashed == like.dashed
        && assay_column_get_rows (layer->x) > 0)
      {
        count++;
        if (last != NULL)
          *last = layer;
      }
  return count;
}

static double
get_slope (const AssayLayer *line)
{
  const double *x = assay_column_peek (line->x), *y = assay_column_peek (line->y);

  return (y[1] - y[0]) / (x[1] - x[0]);
}

static void
assert_cell (const AssayTable *table, const char *column, gsize row, const char *expected)
{
  g_autofree char *cell = assay_column_format_cell (assay_table_find (table, column, NULL), row);

  g_assert_cmpstr (cell, ==, expected);
}

static void
test_table (Session *self)
{
  const AssayRun *first = pin (self, "method", "lms");

  session_run (self, "method", "lts");
  session_set (self, "method", "lms");
  assay_document_set_shaping (self->document, "exclude-rows", "5,30");
  assay_document_name_run (self->document, pin (self, "h", "30"), "clean");

  g_autoptr (AssayTable) table = tabulate (self);

  g_assert_cmpuint (assay_table_get_rows (table), ==, 2);
  assert_cell (table, "run", 1, "3");
  assert_cell (table, "name", 1, "clean");
  assert_cell (table, "exclude-rows", 1, "5,30");
  assert_cell (table, "h_option", 0, "");
  assert_cell (table, "h", 1, "30");
  assert_cell (table, "n", 1, "38");
  g_assert_null (assay_table_find (table, "method", NULL));
  g_assert_cmpfloat (assay_column_get_number (assay_table_find (table, "slope", NULL), 0), ==,
                     assay_result_find_value (first->digest, "slope")->number);
  g_assert_cmpfloat (assay_column_get_number (assay_table_find (table, "cpu_time", NULL), 1), >, 0);
}

static void
test_curves (Session *self)
{
  static const char *const methods[] = { "lms", "lts", "ols", "theil-sen" };
  const AssayRun *runs[G_N_ELEMENTS (methods)];
  const AssayLayer *layer = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (methods); i++)
    runs[i] = pin (self, "method", methods[i]);

  g_autoptr (AssayResult) result = overlay (self);
  const AssayFigure *fit = get_figure (result, 0, "compare-fit", 1);

  for (guint i = 0; i < G_N_ELEMENTS (methods); i++)
    {
      g_assert_cmpuint (count_layers (fit, (AssayLayer){ ASSAY_LAYER_POINTS, .colour = i }, NULL),
                        ==, 0);
      g_assert_cmpuint (count_layers (fit, (AssayLayer){ ASSAY_LAYER_LINE, .colour = i }, &layer),
                        ==, 1);
      g_assert_cmpfloat_with_epsilon (
          get_slope (layer), assay_result_find_value (runs[i]->digest, "slope")->number, 1e-9);
    }

  /* The three robust runs have the same least-squares line. */
  g_assert_cmpuint (
      count_layers (fit, (AssayLayer){ ASSAY_LAYER_LINE, NULL, ASSAY_COLOUR_INK, TRUE }, NULL), ==,
      1);

  /* Residuals differ, so each run has its own. */
  g_assert_cmpuint (count_layers (get_figure (result, 1, "compare-residuals", 2),
                                  (AssayLayer){ ASSAY_LAYER_POINTS, .colour = 3 }, NULL),
                    >, 0);
}

static void
test_shared_points (Session *self)
{
  const AssayLayer *data = NULL;

  assay_document_set_shaping (self->document, "exclude-rows", "5");
  pin (self, NULL, NULL);
  assay_document_set_shaping (self->document, "exclude-rows", "30:40");
  pin (self, NULL, NULL);

  g_autoptr (AssayResult) result = overlay (self);

  g_assert_cmpuint (count_layers (get_figure (result, 0, "compare-fit", 1),
                                  (AssayLayer){ ASSAY_LAYER_POINTS, NULL, ASSAY_COLOUR_MUTED },
                                  &data),
                    ==, 1);
  g_assert_cmpuint (assay_column_get_rows (data->x), ==, 40);
  for (gsize row = 0; row < 40; row++)
    g_assert_cmpfloat_with_epsilon (assay_column_get_number (data->x, row), row + 1.0, 1e-9);
}

static void
test_side_by_side (Session *self)
{
  pin (self, "method", "lms");
  pin (self, "method", "ols");
  pin (self, "log", "y");

  g_autoptr (AssayResult) result = overlay (self);
  guint n = 0;

  g_assert_cmpstr (assay_figure_get_panels (get_figure (result, 0, "compare-fit", 2), &n)->title,
                   ==, "#1, #2");
}

static void
test_rasters (Session *self)
{
  choose (self, "recurrence");
  session_set (self, "column", "y");
  pin (self, "dimension", "2");
  pin (self, "dimension", "3");

  g_autoptr (AssayResult) result = overlay (self);
  guint n = 0;
  const AssayFigure *figure = assay_result_get_figures (result, &n)[0];

  assay_figure_get_panels (figure, &n);
  g_assert_cmpuint (n, ==, 2);
  g_assert_cmpint (assay_figure_get_layers (figure, 1, &n)->kind, ==, ASSAY_LAYER_RASTER);
}

static void
test_two_analyses (Session *self)
{
  pin (self, NULL, NULL);
  choose (self, "summary");
  pin (self, NULL, NULL);

  g_autoptr (AssayResult) result = overlay (self);
  g_autoptr (AssayTable) table = tabulate (self);
  guint n = 0;

  assay_result_get_figures (result, &n);
  g_assert_cmpuint (n, ==, 0);
  assert_cell (table, "analysis", 1, "summary");
  assert_cell (table, "slope", 1, "");
}

static void
test_words (Session *self)
{
  session_run (self, NULL, NULL);
  session_run (self, "cutoff", "3");
  assay_document_set_shaping (self->document, "exclude-rows",
                              "1,3,5,7,9,11,13,15,17,19,21,23,25,27");
  session_run (self, "cutoff", NULL);

  guint n = 0;
  const AssayRun *const *runs = assay_document_get_runs (self->document, &n);
  g_auto (GStrv) labels = assay_runs_make_labels (runs, n);

  g_assert_cmpstr (labels[0], ==, "#1 Robust Regression");
  g_assert_cmpstr (labels[1], ==, "#2 Cutoff: 3");
  g_assert_cmpstr (labels[2], ==, "#3 Excluded Rows: 14 rows");
}

static void
test_twins (Session *self)
{
  static const char *const labels[] = { "first", "= third", "second" };

  assay_document_name_run (self->document, pin (self, "method", "lms"), "first");
  assay_document_name_run (self->document, pin (self, "method", "theil-sen"), "second");
  session_set (self, "method", "lms");
  assay_document_name_run (self->document, pin (self, "cutoff", "3"), "third");

  g_autoptr (AssayResult) result = overlay (self);
  const AssayFigure *fit = get_figure (result, 0, "compare-fit", 1);
  guint n = 0;
  const AssayLayer *keys = assay_figure_get_layers (fit, 0, &n) + 1;

  for (guint i = 0; i < G_N_ELEMENTS (labels); i++)
    {
      g_assert_cmpstr (keys[i].label, ==, labels[i]);
      g_assert_cmpuint (keys[i].colour, ==, i / 2);
      g_assert_cmpuint (count_layers (fit, (AssayLayer){ ASSAY_LAYER_LINE, .colour = i }, NULL), ==,
                        i < 2);
    }
}

static void
test_band_of_some (Session *self)
{
  pin (self, NULL, NULL);
  pin (self, "method", "lms");
  pin (self, "cutoff", "3");

  g_autoptr (AssayResult) result = overlay (self);

  g_assert_cmpuint (count_layers (get_figure (result, 0, "compare-fit", 1),
                                  (AssayLayer){ ASSAY_LAYER_BAND, .colour = ASSAY_COLOUR_MUTED },
                                  NULL),
                    ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  session_add_test ("/comparison/table", test_table);
  session_add_test ("/comparison/curves", test_curves);
  session_add_test ("/comparison/shared-points", test_shared_points);
  session_add_test ("/comparison/side-by-side", test_side_by_side);
  session_add_test ("/comparison/rasters", test_rasters);
  session_add_test ("/comparison/two-analyses", test_two_analyses);
  session_add_test ("/comparison/words", test_words);
  session_add_test ("/comparison/twins", test_twins);
  session_add_test ("/comparison/band-of-some", test_band_of_some);
  return g_test_run ();
}
