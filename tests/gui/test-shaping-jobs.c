/* Four whole jobs that need a cut, a derived column or groups, done with the window's controls. */
#include "base/random.h"
#include "data/calendar.h"
#include "harness.h"
#include "pages.h"

static void
run (Fixture *fixture)
{
  gui_settle (fixture);
  gui_activate (fixture, "run");
  gui_settle (fixture);
  g_assert_null (assay_document_get_problem (fixture->document));
}

static void
click (Fixture *fixture, const char *name)
{
  GtkWidget *button = gui_find (fixture->window, name);

  g_assert_true (gtk_widget_is_visible (button));
  g_signal_emit_by_name (button, "clicked");
}

static char *
list_cells (const AssayTable *table, const char *name)
{
  const AssayColumn *column = assay_table_find (table, name, NULL);
  GString *cells = g_string_new (NULL);

  for (gsize row = 0; row < assay_table_get_rows (table); row++)
    {
      g_autofree char *cell = assay_column_format_cell (column, row);

      g_string_append_printf (cells, "%s;", cell);
    }
  return g_string_free (cells, FALSE);
}

static const AssayTable *
get_shown_table (Fixture *fixture)
{
  return assay_pages_get_table (gui_find (fixture->window, "pages"))->table;
}

static void
assert_shown_cells (Fixture *fixture, const char *column, const char *expected)
{
  g_autofree char *cells = list_cells (get_shown_table (fixture), column);

  g_assert_cmpstr (cells, ==, expected);
}

static const AssayAxis *
get_axis (Fixture *fixture, const char *name, gboolean vertical)
{
  guint n = 0, unused = 0;
  const AssayFigure *const *figures =
      assay_result_get_figures (assay_document_get_result (fixture->document), &n);

  for (guint i = 0; i < n; i++)
    if (g_str_equal (assay_figure_get_name (figures[i]), name))
      {
        const AssayPanel *panel = assay_figure_get_panels (figures[i], &unused);

        return &assay_figure_get_axes (figures[i],
                                       &unused)[vertical ? panel->y_axis : panel->x_axis];
      }
  g_error ("There is no figure “%s”", name);
}

static char *
make_catalogue (const char *z_name, guint64 seed, gsize rows, gboolean only_slice)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text, "ra,dec,%s\n", z_name);
  for (gsize row = 0; row < rows; row++)
    {
      const guint64 bits = assay_random (seed, row);
      const guint z = bits % 10;

      if (!only_slice || z == 3 || z == 4)
        g_string_append_printf (text, "1.%04u,2.%04u,0.%u\n", (guint) (bits / 10 % 10000),
                                (guint) (bits / 100000 % 10000), z);
    }
  return g_string_free (text, FALSE);
}

/* Gives w, from whole files that the filter cuts, or from files that were cut beforehand. */
static char *
correlate (Fixture *fixture, gboolean cut_before)
{
  g_autofree char *galaxies = make_catalogue ("redshift", 1, 800, cut_before);
  g_autofree char *randoms = make_catalogue ("Z_SPEC", 2, 2000, cut_before);
  g_autofree char *path = gui_write_file (fixture, cut_before ? "cut.csv" : "all.csv", randoms);

  gui_open (fixture, cut_before ? "slice.csv" : "galaxies.csv", galaxies);
  gtk_drop_down_set_selected (gui_find (fixture->window, "Randoms"), 1);
  gui_drop_file (gui_find (gui_find (fixture->window, "randoms"), "AssayFilePicker"), path);
  gui_type (fixture->window, "min", "0.05");
  gui_type (fixture->window, "max", "0.8");
  gui_type (fixture->window, "bins", "4");
  gui_type (fixture->window, "where", cut_before ? "" : "0.3 <= z < 0.5");
  run (fixture);
  g_assert_cmpint (gui_shows (gui_find (fixture->window, "shaping_bar"), " of 800 rows"), ==,
                   !cut_before);
  return list_cells (
      assay_result_find_table (assay_document_get_result (fixture->document), "correlation"), "w");
}

static void
test_redshift_slice (Fixture *fixture)
{
  g_autofree char *found = correlate (fixture, FALSE);
  g_autofree char *expected = correlate (fixture, TRUE);

  g_assert_true (g_regex_match_simple ("^([-.0-9e]+;){4}$", found, 0, 0));
  g_assert_cmpstr (found, ==, expected);
}

static void
test_labels_beside_rows (Fixture *fixture)
{
  gui_open (
      fixture, "birds.csv",
      "ring,length,depth,mass\n"
      "A07,1.50,2.1,3.5\nA08,NA,2.2,3.6\nA09,9.0,8.1,7.5\nA10,1.60,2.2,3.4\nA11,9.1,8.2,7.6\n");
  gui_type (fixture->window, "k", "2");
  gtk_switch_set_active (gui_find (gui_find (fixture->window, "with-input"), "GtkSwitch"), TRUE);
  run (fixture);
  click (fixture, "show-annotated");
  assert_shown_cells (fixture, "ring", "A07;A08;A09;A10;A11;");
  assert_shown_cells (fixture, "length", "1.50;NA;9.0;1.60;9.1;");
  assert_shown_cells (fixture, "cluster", "1;;2;1;2;");

  /* The cursor starts in the first of the new columns, that of the clusters. */
  gui_press (gui_find (fixture->window, "table_view"), "<Control>c");

  g_autofree char *cell = gui_read_clipboard ();

  g_assert_cmpstr (cell, ==, "1");
}

/* A day a row for three years. Without its cycle, the level is 0 in the middle year, and
 * alternates between 0 and ±1 in the others. */
static char *
make_weather (void)
{
  GString *text = g_string_new ("year,month,day,hour,level\n");
  AssayDate date;

  for (gint64 day = assay_date_to_days (2013, 1, 1); day < assay_date_to_days (2016, 1, 1); day++)
    {
      assay_time_to_date ((double) day * ASSAY_SECONDS_PER_DAY, &date);
      g_string_append_printf (text, "%d,%d,%d,12,%d\n", date.year, date.month, date.day,
                              10 * date.month + (date.year - 2014) * (date.day % 2));
    }
  return g_string_free (text, FALSE);
}

static void
test_years_of_weather (Fixture *fixture)
{
  g_autofree char *weather = make_weather ();
  GtkWidget *bar = gui_find (fixture->window, "shaping_bar");

  gui_open (fixture, "weather.csv", weather);
  gtk_drop_down_set_selected (gui_find (fixture->window, "Radius"), 0);
  gui_type (fixture->window, "threshold", "0.5");
  gtk_widget_activate_action (gui_find (gui_find (fixture->window, "deseason"), "GtkMenuButton"),
                              "keyword.pick", "s", "calendar");

  /* The run's error leads to the time column. */
  gui_activate (fixture, "run");
  gui_settle (fixture);
  g_assert_true (gui_is_marked (bar, "time_line"));
  g_assert_true (gui_shows (bar, "Use year,month,day,hour"));
  click (fixture, "time_guess");
  gui_pick (gui_find (fixture->window, "group_form"), "group", "year");
  run (fixture);
  g_assert_true (get_axis (fixture, "plot", TRUE)->hidden);
  click (fixture, "show-groups");
  assert_shown_cells (fixture, "group", "2013;2014;2015;");

  /* A year has 186 odd days and 179 even ones. */
  assert_shown_cells (fixture, "recurrence_points", "66637;133225;66637;");

  gui_pick (gui_find (fixture->window, "group_form"), "group", "None");
  gui_type (fixture->window, "window", "100");
  run (fixture);
  g_assert_cmpint (get_axis (fixture, "windows", FALSE)->scale, ==, ASSAY_SCALE_TIME);
}

static void
test_fit_in_another_unit (Fixture *fixture)
{
  gui_open (fixture, "beat.csv",
            "probe,beat\n40,10e6\n41,12e6\n42,14e6\n43,90e6\n44,18e6\n45,20e6\n");
  click (fixture, "add_column");

  GtkWidget *line = gui_find (fixture->window, "definition-1");

  gtk_editable_set_text (gui_find (line, "name"), "f");
  gtk_editable_set_text (gui_find (line, "unit"), "MHz");
  gui_type (line, "expression", "beat / 1e6");
  gui_settle (fixture);
  gui_pick (gui_find (fixture->window, "form"), "y", "f");
  run (fixture);
  gui_assert_value (fixture, "slope", "2");
  g_assert_cmpstr (get_axis (fixture, "fit", TRUE)->unit, ==, "MHz");
}

int
main (int argc, char **argv)
{
  gui_test_init (&argc, &argv);
  gui_add_test ("/shaping-jobs/redshift-slice", test_redshift_slice);
  gui_add_test ("/shaping-jobs/labels-beside-rows", test_labels_beside_rows);
  gui_add_test ("/shaping-jobs/years-of-weather", test_years_of_weather);
  gui_add_test ("/shaping-jobs/fit-in-another-unit", test_fit_in_another_unit);
  return g_test_run ();
}
