#include <math.h>
#include <string.h>

#include "data/row-numbers.h"
#include "engine/registry.h"
#include "model/plot.h"
#include "model/selection.h"
#include "session.h"

static const AssaySource *
get_source (Session *self)
{
  return assay_document_get_current (self->document);
}

static void
select_rows (Session *self, AssayRowsChange change, const char *list)
{
  g_autoptr (AssayRowSet) rows = assay_row_set_parse (list, 1000, NULL);

  assay_document_select_rows (self->document, change, rows);
}

static void
assert_selected (Session *self, const char *expected)
{
  g_autofree char *list = assay_row_set_format (get_source (self)->selection);

  g_assert_cmpstr (list, ==, expected);
}

/* Gives the list of excluded rows, before their preview has landed. */
static const char *
cut (Session *self, AssayCut how, const char *list)
{
  select_rows (self, ASSAY_ROWS_REPLACE, list);
  assay_document_cut_selection (self->document, how);
  return assay_settings_get (get_source (self)->shaping, "exclude-rows");
}

static void
test_changes (Session *self)
{
  select_rows (self, ASSAY_ROWS_REPLACE, "3:9,38:900");
  assert_selected (self, "3:9,38:40");
  select_rows (self, ASSAY_ROWS_SUBTRACT, "1:4,39");
  select_rows (self, ASSAY_ROWS_TOGGLE, "9,10");
  select_rows (self, ASSAY_ROWS_ADD, "1");
  assert_selected (self, "1,5:8,10,38,40");
  select_rows (self, ASSAY_ROWS_REPLACE, "41");
  g_assert_null (get_source (self)->selection);
}

static void
test_exclude_and_refit (Session *self)
{
  session_run (self, "method", "ols");
  g_assert_cmpstr (cut (self, ASSAY_CUT_EXCLUDE, "5,30"), ==, "5,30");
  g_assert_null (get_source (self)->selection);
  session_settle (self);
  g_assert_false (assay_document_is_stale (self->document));

  const AssayTable *points = assay_result_find_table (get_source (self)->result, "points");
  g_autoptr (AssayColumn) rows = assay_source_dup_row_numbers (
      get_source (self), &(AssayNamedTable){ .table = (AssayTable *) points, .per_row = TRUE });

  g_assert_cmpuint (assay_column_get_rows (rows), ==, 38);
  g_assert_cmpuint (assay_column_get_count (rows, 4), ==, 6);
  g_assert_cmpuint (assay_table_get_rows (get_source (self)->preview->listed), ==, 40);

  assay_document_undo (self->document);
  g_assert_null (assay_settings_get (get_source (self)->shaping, "exclude-rows"));
  assert_selected (self, "5,30");
}

static void
test_cuts_add_up (Session *self)
{
  g_assert_cmpstr (cut (self, ASSAY_CUT_EXCLUDE, "5"), ==, "5");
  g_assert_cmpstr (cut (self, ASSAY_CUT_EXCLUDE, "6:8"), ==, "5:8");
  session_settle (self);
  select_rows (self, ASSAY_ROWS_REPLACE, "7:20");
  g_assert_cmpuint (assay_source_count_selected_excluded (get_source (self)), ==, 2);
  g_assert_cmpstr (cut (self, ASSAY_CUT_INCLUDE, "7:20"), ==, "5,6");
  g_assert_cmpstr (cut (self, ASSAY_CUT_KEEP_ONLY, "2:6,39"), ==, "1,7:38,40");
  g_assert_null (cut (self, ASSAY_CUT_INCLUDE, "1:40"));
  g_assert_cmpuint (session_count_runs (self), ==, 0);
}

static void
test_bad_list_loses_nothing (Session *self)
{
  assay_document_set_shaping (self->document, "exclude-rows", "3-5");
  g_assert_cmpstr (cut (self, ASSAY_CUT_EXCLUDE, "9"), ==, "3-5");
  g_assert_nonnull (strstr (assay_document_get_problem (self->document)->message, "“3-5”"));
  assert_selected (self, "9");
}

static void
test_span_of_series (Session *self)
{
  assay_document_choose_plugin (self->document, assay_registry_find ("recurrence", NULL));
  g_assert_null (cut (self, ASSAY_CUT_KEEP_ONLY, "11:30"));
  g_assert_cmpstr (session_get (self, "rows"), ==, "11:30");
  g_assert_cmpstr (cut (self, ASSAY_CUT_KEEP_ONLY, "11:20,22:30"), ==, "1:10,21,31:40");
}

static void
test_plot (Session *self)
{
  assay_document_set_definition (
      self->document, 0, &(AssayDefinition){ .name = "less", .unit = "", .expression = "x - 4" });
  assay_document_set_shaping (self->document, "where", "x <= 20");
  cut (self, ASSAY_CUT_EXCLUDE, "5,30");
  session_settle (self);
  assay_document_set_plot_option (self->document, "x", "x");
  assay_document_set_plot_option (self->document, "y", "less");
  assay_document_set_plot_option (self->document, "log-y", "true");

  g_autoptr (AssaySettings) settings = assay_source_dup_plot_settings (get_source (self));
  gsize unplaced = 0;
  g_autoptr (AssayFigure) figure =
      assay_plot_new (get_source (self)->preview, settings, &unplaced, NULL);
  guint n = 0;
  const AssayLayer *layers = assay_figure_get_layers (figure, 0, &n);

  g_assert_cmpstr (assay_figure_get_name (figure), ==, "plot-x-log-less");
  g_assert_cmpuint (unplaced, ==, 4);
  g_assert_cmpuint (n, ==, 2);
  g_assert_cmpuint (assay_column_get_rows (layers[0].rows), ==, 1);
  g_assert_cmpfloat (assay_column_get_number (layers[0].y, 0), ==, 1);
  g_assert_cmpuint (assay_column_get_rows (layers[1].rows), ==, 19);
  g_assert_cmpuint (assay_column_get_count (layers[1].rows, 4), ==, 6);
  g_assert_cmpfloat (assay_column_get_number (layers[1].y, 4), ==, 2);

  assay_document_set_definition (self->document, 0, NULL);
  session_settle (self);

  g_autoptr (AssaySettings) guess = assay_source_dup_plot_settings (get_source (self));

  g_assert_cmpstr (assay_settings_get (guess, "x"), ==, "x");
}

/* Runs of every length, across the seams of the words, against plain flags. */
static void
test_set_against_flags (void)
{
  enum
  {
    ROWS = 5000
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  gboolean flags[ROWS + 1] = { FALSE };
  AssayRowCollector collector = { 0 };

  for (int row = 1, on = 0; row <= ROWS; on = !on)
    for (int left = g_rand_int_range (random, 1, row % 3 == 0 ? 200 : 4); left > 0 && row <= ROWS;
         left--, row++)
      {
        flags[row] = on;
        assay_row_collector_add (&collector, on ? (double) row : NAN);
      }

  g_autoptr (AssayRowSet) set = assay_row_collector_finish (&collector);
  g_autofree char *list = assay_row_set_format (set);
  g_autoptr (AssayRowSet) parsed = assay_row_set_parse (list, ROWS, NULL);
  gsize previous = 0, count = 0;

  g_assert_true (assay_row_set_equal (set, parsed));
  for (gsize row = 1; row <= ROWS; row++)
    {
      g_assert_cmpint (assay_row_set_contains (parsed, row), ==, flags[row]);
      g_assert_cmpuint (assay_row_set_previous (set, row), ==, previous);
      if (!flags[row])
        continue;
      g_assert_cmpuint (assay_row_set_next (set, previous), ==, row);
      previous = row;
      count++;
    }
  g_assert_cmpuint (assay_row_set_count (set), ==, count);
  g_assert_cmpuint (assay_row_set_next (set, previous), ==, 0);
  g_assert_cmpuint (assay_row_set_previous (set, G_MAXSIZE), ==, previous);
  g_assert_null (assay_row_set_parse ("18446744073709551617", ROWS, NULL));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/selection/set-against-flags", test_set_against_flags);
  session_add_test ("/selection/changes", test_changes);
  session_add_test ("/selection/exclude-and-refit", test_exclude_and_refit);
  session_add_test ("/selection/cuts-add-up", test_cuts_add_up);
  session_add_test ("/selection/bad-list-loses-nothing", test_bad_list_loses_nothing);
  session_add_test ("/selection/span-of-series", test_span_of_series);
  session_add_test ("/selection/plot", test_plot);
  return g_test_run ();
}
