#include "oven.h"

#include <glib/gstdio.h>

#include "pages.h"
#include "table-view-private.h"

#define TOLERANCE 1e-12

char *
oven_write (Fixture *fixture)
{
  /* In hundredths. Every four rows leave the line of least squares as it is. */
  static const int noise[] = { 25, -25, -25, 25 };
  g_autoptr (GString) text = g_string_new ("Test of 3 March\n\nOven 3;Series A\ntime;heat\n");
  g_autofree char *path = gui_make_path (fixture, OVEN_FILE);
  g_autofree char *folder = g_path_get_dirname (path);

  for (int row = 1; row <= 60; row++)
    {
      const int heat =
          2000 + 125 * row + noise[(row - 1) % 4] + (row >= 45 && row <= 48 ? 6000 : 0);

      g_string_append_printf (text, "%d,%d;%d,%02d\n", row / 2, row % 2 * 5, heat / 100,
                              heat % 100);
    }
  g_assert_no_errno (g_mkdir (folder, 0700));
  return gui_write_file (fixture, OVEN_FILE, text->str);
}

void
oven_assert_names (GtkWindow *preview, const char *first, const char *second)
{
  const AssayTableView *view = gui_find (preview, "table_view");

  g_assert_cmpfloat (gui_get_cell (view->grid->table, first, 0), ==, 0.5);
  g_assert_cmpfloat (gui_get_cell (view->grid->table, second, 1), ==, 22.25);
}

void
oven_assert_fit (Fixture *fixture, guint run, guint rows, double slope)
{
  const AssayResult *result = gui_wait_for_run (fixture, run)->result;
  g_autofree char *shown = g_strdup_printf ("%u", rows);

  gui_assert_value (fixture, "n", shown);
  g_assert_cmpfloat_with_epsilon (assay_result_find_value (result, "slope")->number, slope,
                                  TOLERANCE);
}

void
oven_assert_comparison (Fixture *fixture)
{
  AssayPages *pages = gui_find (fixture->window, "pages");

  gui_wait_for_scene (assay_pages_get_figure_view (pages), "compare-fit");

  const AssayTable *table = assay_pages_get_table (pages)->table;

  g_assert_cmpuint (assay_table_get_rows (table), ==, 2);
  g_assert_cmpfloat_with_epsilon (gui_get_cell (table, "slope", 0), OVEN_SPOILT_SLOPE, TOLERANCE);
  g_assert_cmpfloat_with_epsilon (gui_get_cell (table, "slope", 1), OVEN_SLOPE, TOLERANCE);
  g_assert_cmpstr (assay_column_get_text (assay_table_find (table, "exclude-rows", NULL), 1), ==,
                   OVEN_OUTLIERS);
}
