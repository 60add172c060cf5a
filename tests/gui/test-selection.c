/* Selecting rows in figures and tables, and the plot of two columns. */
#include <string.h>

#include "figure-view-private.h"
#include "input.h"
#include "steps.h"
#include "table-view-private.h"

static const AssaySource *
get_source (Fixture *fixture)
{
  return assay_document_get_current (fixture->document);
}

/* y = 2 x + 1, but for rows 150 and 151. */
static void
fit_line (Fixture *fixture, int rows)
{
  g_autoptr (GString) text = g_string_new ("x,y,kind\n");

  for (int x = 1; x <= rows; x++)
    g_string_append_printf (text, "%d,%d,%s\n", x, x / 2 == 75 ? 2000 : 2 * x + 1,
                            x % 2 == 0 ? "<even>" : "odd");

  g_autofree char *path = gui_write_file (fixture, "line.csv", text->str);

  gui_launch (fixture, "regression --x x --y y --method ols", path);
  gui_settle (fixture);
}

/* Between two pairs of values. */
static void
drag (AssayFigureView *view, AssayPoint from, AssayPoint to)
{
  const AssayProjection *axes =
      &assay_loader_get_scene (view->loader)->layout->panels[0].projection;
  const AssayPoint start = assay_project (axes, from.x, from.y),
                   end = assay_project (axes, to.x, to.y);
  GtkGesture *gesture = gui_find_controller (view->canvas, GTK_TYPE_GESTURE_DRAG);

  g_signal_emit_by_name (gesture, "drag-begin", start.x, start.y);
  g_signal_emit_by_name (gesture, "drag-update", end.x - start.x, end.y - start.y);
  g_signal_emit_by_name (gesture, "drag-end", end.x - start.x, end.y - start.y);
  WAIT_UNTIL (!assay_figure_view_is_busy (view));
}

static AssayTableView *
show_table (Fixture *fixture, const char *action, const char *name)
{
  AssayTableView *view = gui_find (fixture->window, name);

  gui_activate (fixture, action);
  WAIT_UNTIL (gtk_widget_get_height (GTK_WIDGET (view)) > 0 && !view->wants_reveal);
  return view;
}

static void
test_brush_and_refit (Fixture *fixture)
{
  AssayFigureView *figure = gui_find (fixture->window, "figure_view");

  fit_line (fixture, 200);
  gui_wait_for_scene (figure, "fit");
  drag (figure, (AssayPoint){ 100, 1000 }, (AssayPoint){ 190, 2050 });
  g_assert_false (gui_is_enabled (fixture, "exclude-selection"));

  gui_press (figure, "s");
  drag (figure, (AssayPoint){ 100, 1000 }, (AssayPoint){ 190, 2050 });
  gui_assert_rows (get_source (fixture)->selection, "150,151");
  g_assert_true (gui_shows (fixture->window, "2 rows selected"));

  AssayTableView *data = show_table (fixture, "page::data", "data_view");

  g_assert_cmpuint (data->cursor.row, ==, 149);
  g_assert_cmpfloat (gtk_adjustment_get_value (data->adjustments[GTK_ORIENTATION_VERTICAL]), >, 0);
  gui_activate (fixture, "find-selected(1)");
  g_assert_cmpuint (data->cursor.row, ==, 150);
  gui_activate (fixture, "find-selected(1)");
  g_assert_cmpuint (data->cursor.row, ==, 149);

  gui_activate (fixture, "exclude-selection");
  gui_settle (fixture);
  gui_assert_value (fixture, "slope", "2");
  g_assert_false (gtk_widget_get_visible (gui_find (fixture->window, "selection-bar")));
  g_assert_true (gui_shows (fixture->window, "198 of 200 rows"));
  gui_assert_rows (data->marks.excluded, "150,151");

  gui_press (data, "space");
  g_assert_false (gui_is_enabled (fixture, "exclude-selection"));
  gui_activate (fixture, "include-selection");
  gui_settle (fixture);
  gui_assert_rows (data->marks.excluded, "151");
}

/* The selection's bar comes and goes, which moves the axes. */
static AssayPoint
find_place (AssayFigureView *view, double x, double y)
{
  gui_wait_for_frame (view);
  return assay_project (&gui_wait_for_scene (view, "fit")->layout->panels[0].projection, x, y);
}

static void
assert_selected (Fixture *fixture, const char *expected)
{
  gui_wait_for_scene (gui_find (fixture->window, "figure_view"), "fit");
  gui_assert_rows (get_source (fixture)->selection, expected);
}

static void
test_mouse_in_figure (Fixture *fixture)
{
  AssayFigureView *view = gui_find (fixture->window, "figure_view");

  fit_line (fixture, 20);
  gui_focus_window (fixture->window);
  gui_wait_for_scene (view, "fit");
  gui_click (view->select_toggle);
  gui_click_at (view->canvas, find_place (view, 3, 7));
  assert_selected (fixture, "3");

  gui_hold_keys ("ctrl");
  gui_click_at (view->canvas, find_place (view, 18, 37));
  assert_selected (fixture, "3,18");
  gui_drag (view->canvas, find_place (view, 7.5, 10), find_place (view, 14.5, 35));
  assert_selected (fixture, "3,8:14,18");
  gui_click_at (view->canvas, find_place (view, 3, 7));
  assert_selected (fixture, "8:14,18");

  gui_hold_keys ("ctrl+shift");
  gui_drag (view->canvas, find_place (view, 10.5, 10), find_place (view, 13.5, 35));
  gui_hold_keys (NULL);
  assert_selected (fixture, "8:10,14,18");
}

static void
click_row (AssayTableView *view, const char *held, double x, int row)
{
  gui_hold_keys (held);
  gui_click_at (view, (AssayPoint){ x, (row + 0.5) * view->grid->row_height });
  gui_hold_keys (NULL);
}

static void
test_mouse_in_table (Fixture *fixture)
{
  fit_line (fixture, 20);
  gui_focus_window (fixture->window);

  AssayTableView *data = show_table (fixture, "page::data", "data_view");

  click_row (data, NULL, 60, 2);
  gui_assert_rows (get_source (fixture)->selection, "2");
  click_row (data, "shift", 5, 6);
  gui_assert_rows (get_source (fixture)->selection, "2:6");
  click_row (data, "ctrl", 500, 3);
  gui_assert_rows (get_source (fixture)->selection, "2,4:6");
  click_row (data, NULL, 60, 9);
  gui_assert_rows (get_source (fixture)->selection, "9");
}

/* The rows of a result are not those of the file once some are left out. */
static void
test_keys_in_result (Fixture *fixture)
{
  fit_line (fixture, 200);
  assay_document_set_shaping (fixture->document, "exclude-rows", "1,5");
  gui_activate (fixture, "run");
  gui_settle (fixture);

  AssayTableView *table = show_table (fixture, "show-table::points", "table_view");

  gui_press (table, "space");
  gui_press (table, "Down");
  gui_press (table, "Down");
  for (int i = 0; i < 3; i++)
    gui_press (table, "<Shift>Down");
  gui_press (table, "<Shift>Up");
  gui_assert_rows (get_source (fixture)->selection, "2,4,6,7");
  gui_press (table, "space");
  gui_assert_rows (get_source (fixture)->selection, "2,4,6");
  gui_press (table, "<Control>a");
  gui_assert_rows (get_source (fixture)->selection, "2:4,6:200");
  gui_activate (fixture, "clear-selection");
  g_assert_null (table->marks.selection);
}

static void
test_long_list (Fixture *fixture)
{
  fit_line (fixture, 6000);
  assay_document_set_shaping (fixture->document, "where", "kind == 'odd'");
  gui_settle (fixture);
  gui_press (show_table (fixture, "page::data", "data_view"), "<Control>a");
  assay_document_set_shaping (fixture->document, "where", NULL);
  gui_activate (fixture, "exclude-selection");
  gui_settle (fixture);
  g_assert_cmpstr (gtk_editable_get_text (gui_find (fixture->window, "exclude-rows")), ==,
                   "3,000 rows");
  gui_activate (fixture, "page::figures");
  g_assert_true (gui_shows (fixture->window, "Excluded Rows: 3,000 rows"));
  g_assert_true (gui_shows (fixture->window, "3,000 of 6,000 rows"));
}

static void
test_plot (Fixture *fixture)
{
  GtkWidget *page = gui_find (fixture->window, "AssayPlotPage");
  AssayFigureView *view = gui_find (page, "plot_view");

  gui_open (fixture, "three.csv", "id,a,b,kind\n1,5,10,u\n2,6,0,v\n3,7,1000,u\n4,8,100,v\n");
  gui_activate (fixture, "page::plot");
  gui_wait_for_scene (view, "plot-a-b");
  gtk_toggle_button_set_active (gui_find (page, "log-y"), TRUE);
  gui_wait_for_scene (view, "plot-a-log-b");
  g_assert_true (gui_shows (page, "1 row is not drawn"));
  gui_pick (page, "x", "kind");
  gui_wait_for_scene (view, "plot-kind-log-b");

  gui_press (view, "s");
  drag (view, (AssayPoint){ 0.8, 9 }, (AssayPoint){ 1.2, 1100 });
  gui_assert_rows (get_source (fixture)->selection, "1,3");
  gui_press (view, "<Control>a");
  WAIT_UNTIL (!assay_figure_view_is_busy (view));
  gui_assert_rows (get_source (fixture)->selection, "1,3,4");

  gui_press (view, "t");
  WAIT_UNTIL (gui_shows (view, "4 rows, 3 columns"));
  gui_press (gui_find (view, "AssayTableView"), "space");
  gui_assert_rows (get_source (fixture)->selection, "3,4");
  gui_press (view, "t");

  g_autofree char *path = gui_export (fixture, "export-figure::svg", "plot.svg");
  g_autofree char *svg = NULL;

  g_assert_true (g_file_get_contents (path, &svg, NULL, NULL));
  g_assert_nonnull (strstr (svg, ">kind<"));
}

int
main (int argc, char **argv)
{
  gui_test_init (&argc, &argv);
  gui_add_test ("/selection/brush-and-refit", test_brush_and_refit);
  gui_add_test ("/selection/mouse-in-figure", test_mouse_in_figure);
  gui_add_test ("/selection/mouse-in-table", test_mouse_in_table);
  gui_add_test ("/selection/keys-in-result", test_keys_in_result);
  gui_add_test ("/selection/long-list", test_long_list);
  gui_add_test ("/selection/plot", test_plot);
  return g_test_run ();
}
