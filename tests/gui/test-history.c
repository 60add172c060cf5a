/* The list of runs, the page that compares them, and Undo. */
#include <string.h>

#include "input.h"
#include "model/runs.h"
#include "pages.h"

static void
fit_line (Fixture *fixture)
{
  g_autoptr (GString) text = g_string_new ("x,y\n");

  for (int row = 1; row <= 30; row++)
    g_string_append_printf (text, "%d,%d\n", row, 2 * row + row % 3 + (row > 27 ? 90 : 0));

  g_autofree char *path = gui_write_file (fixture, "line.csv", text->str);

  gui_launch (fixture, "regression --x x --y y --method ols", path);
  gui_settle (fixture);
  assay_document_set_quick_seconds (fixture->document, 0);
}

static void
refit_without (Fixture *fixture, const char *rows)
{
  assay_document_set_shaping (fixture->document, "exclude-rows", rows);
  gui_activate (fixture, "run");
  gui_settle (fixture);
}

static const AssayFigure *
show_comparison (Fixture *fixture)
{
  AssayPages *pages = gui_find (fixture->window, "pages");

  gui_activate (fixture, "page::compare");
  WAIT_UNTIL (assay_pages_get_figure (pages) != NULL);
  return assay_pages_get_figure (pages);
}

static void
test_restore (Fixture *fixture)
{
  fit_line (fixture);
  gui_type (fixture->window, "cutoff", "3");
  refit_without (fixture, "28:30");
  g_assert_true (gui_shows (gui_find (fixture->window, "run-2"), "Excluded Rows: 28:30"));

  gtk_widget_activate (gui_find (fixture->window, "run-1"));
  gui_settle (fixture);
  gui_assert_value (fixture, "n", "30");
  g_assert_true (gtk_widget_has_css_class (gui_find (fixture->window, "run-1"), "current"));
  g_assert_false (gtk_widget_has_css_class (gui_find (fixture->window, "run-2"), "current"));
  g_assert_false (gui_shows (fixture->window, "Out of date"));

  gui_press (fixture->window, "<Control>z");
  gui_assert_value (fixture, "n", "27");
  gui_press (fixture->window, "<Shift><Control>z");
  gui_assert_value (fixture, "n", "30");
}

static void
test_keys (Fixture *fixture)
{
  fit_line (fixture);
  refit_without (fixture, "28:30");

  GtkWidget *first = gui_find (fixture->window, "run-1");

  gui_activate (fixture, "show-results");
  gui_activate (fixture, "focus-runs");
  g_assert_true (gtk_window_get_focus (GTK_WINDOW (fixture->window))
                 == gui_find (fixture->window, "run-2"));
  gtk_widget_grab_focus (first);
  gui_activate (fixture, "pin");
  g_assert_true (assay_document_find_run (fixture->document, 1)->pinned);

  gui_press (first, "F2");
  gtk_editable_set_text (gui_find (first, "run_name"), "<b>all & more");
  g_signal_emit_by_name (gui_find (first, "run_name"), "activate");
  g_assert_true (gui_shows (first, "<b>all & more"));

  gui_press (first, "Delete");
  g_assert_false (gui_shows (fixture->window, "<b>all & more"));
  g_assert_true (gtk_window_get_focus (GTK_WINDOW (fixture->window))
                 == gui_find (fixture->window, "run-2"));
  gui_activate (fixture, "undo");
  g_assert_true (gui_shows (fixture->window, "<b>all & more"));
}

static guint
count_rows (GtkWidget *list)
{
  g_autoptr (GListModel) rows = gtk_widget_observe_children (list);

  return g_list_model_get_n_items (rows);
}

static void
test_many_runs (Fixture *fixture)
{
  fit_line (fixture);

  AssayRun stored = *assay_document_find_run (fixture->document, 1);
  GtkWidget *list = gtk_widget_get_parent (gui_find (fixture->window, "run-1"));
  GtkAdjustment *place = gtk_scrollable_get_vadjustment (
      GTK_SCROLLABLE (gtk_widget_get_ancestor (list, GTK_TYPE_VIEWPORT)));

  for (stored.number = 2; stored.number < 200; stored.number++)
    assay_document_add_stored_run (fixture->document, &stored);
  assay_document_show_stored_run (fixture->document,
                                  assay_document_add_stored_run (fixture->document, &stored));
  refit_without (fixture, "28:30");
  g_assert_cmpuint (count_rows (list), ==, 50);

  gui_wait_for_frame (list);
  gtk_adjustment_set_value (place, gtk_adjustment_get_upper (place));
  WAIT_UNTIL (count_rows (list) == 100);

  assay_document_restore_run (fixture->document, assay_document_find_run (fixture->document, 1));
  gui_settle (fixture);
  g_assert_true (gtk_widget_has_css_class (gui_find (list, "run-1"), "current"));
  g_assert_cmpuint (count_rows (list), ==, 201);
}

static void
test_copy_command (Fixture *fixture)
{
  fit_line (fixture);
  refit_without (fixture, "28:30");
  refit_without (fixture, "29");
  gui_activate (fixture, "copy-run-command(uint32 2)");

  g_autofree char *command = gui_read_clipboard ();

  g_assert_nonnull (strstr (command, "28:30"));
}

static void
test_close_while_naming (Fixture *fixture)
{
  GtkWidget *popover = NULL;

  fit_line (fixture);
  gui_wait_for_frame (gui_find (fixture->window, "run-1"));
  gui_activate (fixture, "rename-run(uint32 1)");
  g_set_weak_pointer (&popover, gui_find (gui_find (fixture->window, "run-1"), "GtkPopover"));
  gui_wait_for_frame (popover);
  gtk_window_destroy (GTK_WINDOW (fixture->window));
  WAIT_UNTIL (popover == NULL);
}

static void
test_compare (Fixture *fixture)
{
  AssayPages *pages = gui_find (fixture->window, "pages");

  fit_line (fixture);
  gui_activate (fixture, "pin");
  refit_without (fixture, "28:30");
  gui_activate (fixture, "pin");
  g_assert_cmpstr (assay_figure_get_name (show_comparison (fixture)), ==, "compare-fit");
  gui_activate (fixture, "step(1)");
  g_assert_cmpstr (assay_figure_get_name (assay_pages_get_figure (pages)), ==, "compare-residuals");

  g_autofree char *path = gui_export (fixture, "export-table", "runs.csv");
  g_autofree char *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_assert_true (g_str_has_prefix (text, "run,exclude-rows,slope,"));
  g_assert_nonnull (strstr (text, "\n2,28:30,"));

  gui_activate (fixture, "undo");
  g_assert_true (gui_shows (pages, "Pin Another Run"));
  g_assert_null (assay_pages_get_figure (pages));
  gui_activate (fixture, "undo");
  gui_assert_value (fixture, "n", "30");
  gui_activate (fixture, "undo");
  g_assert_cmpstr (assay_figure_get_name (assay_pages_get_figure (pages)), ==, "fit");
}

static void
test_compare_recomputes (Fixture *fixture)
{
  fit_line (fixture);
  assay_document_set_memory_budget (fixture->document, 1);
  refit_without (fixture, "28:30");
  gui_activate (fixture, "pin");
  gui_activate (fixture, "pin-run(uint32 1)");
  g_assert_null (assay_document_find_run (fixture->document, 1)->result);
  g_assert_cmpstr (assay_figure_get_name (show_comparison (fixture)), ==, "compare-fit");
  g_assert_nonnull (assay_document_find_run (fixture->document, 1)->result);
}

static const char *
read_focused_field (Fixture *fixture)
{
  return gtk_editable_get_text (GTK_EDITABLE (gtk_window_get_focus (GTK_WINDOW (fixture->window))));
}

static void
test_undo_in_field (Fixture *fixture)
{
  fit_line (fixture);
  gui_type (fixture->window, "cutoff", "3");
  refit_without (fixture, "28");
  gtk_widget_child_focus (gui_find (fixture->window, "cutoff"), GTK_DIR_TAB_FORWARD);
  gui_activate (fixture, "undo");
  gui_activate (fixture, "redo");
  g_assert_cmpstr (read_focused_field (fixture), ==, "3");

  /* The field takes back its own typing, which leaves no step behind. */
  gtk_editable_insert_text (GTK_EDITABLE (gtk_window_get_focus (GTK_WINDOW (fixture->window))), "5",
                            -1, &(int){ 1 });
  gui_activate (fixture, "run");
  gui_settle (fixture);
  gui_press (fixture->window, "<Control>z");
  g_assert_cmpstr (read_focused_field (fixture), ==, "3");
  gui_press (fixture->window, "<Control>z");
  g_assert_cmpstr (read_focused_field (fixture), ==, "3");
  g_assert_null (
      assay_settings_get (assay_document_get_current (fixture->document)->shaping, "exclude-rows"));
}

static void
test_undo_close (Fixture *fixture)
{
  fit_line (fixture);
  gui_activate (fixture, "close-source");
  g_assert_false (gui_is_enabled (fixture, "pin"));
  WAIT_UNTIL (gui_shows (fixture->window, "Closed “line.csv” with 1 run."));
  gui_activate (fixture, "undo");
  gui_assert_value (fixture, "n", "30");
  g_assert_true (gtk_widget_is_visible (gui_find (fixture->window, "run-1")));
}

static void
test_command_of_changed_file (Fixture *fixture)
{
  const char *warning = "“line.csv” has changed or gone";

  fit_line (fixture);
  gui_activate (fixture, "copy-command");
  g_assert_false (gui_shows (fixture->window, warning));

  g_free (gui_write_file (fixture, "line.csv", "x,y\n1,2\n2,5\n3,6\n4,9\n"));
  gui_activate (fixture, "copy-command");
  g_assert_true (gui_shows (fixture->window, warning));

  /* A run of the new content is right, but not the old run, nor a chain that hangs on it. */
  gui_activate (fixture, "use-as-input");
  gui_settle (fixture);
  gtk_widget_activate (gui_find (fixture->window, "run-1"));
  gui_activate (fixture, "read-again");
  gui_settle (fixture);
  refit_without (fixture, NULL);
  gui_activate (fixture, "copy-command");
  g_assert_false (gui_shows (fixture->window, warning));
  gui_activate (fixture, "copy-run-command(uint32 1)");
  g_assert_true (gui_shows (fixture->window, warning));

  gtk_widget_activate (gui_find (fixture->window, "Points of Run 1"));
  g_assert_false (gui_shows (fixture->window, warning));
  gui_activate (fixture, "copy-command");
  g_assert_true (gui_shows (fixture->window, warning));
}

static void
test_new_data_leaves_comparison (Fixture *fixture)
{
  AssayPages *pages = gui_find (fixture->window, "pages");

  fit_line (fixture);
  gui_activate (fixture, "pin");
  refit_without (fixture, "28:30");
  gui_activate (fixture, "pin");
  show_comparison (fixture);
  gui_open (fixture, "other.csv", "x,y\n1,2\n2,5\n3,6\n4,9\n");
  g_assert_cmpstr (adw_view_stack_get_visible_child_name (assay_pages_get_stack (pages)), ==,
                   "figures");
}

int
main (int argc, char **argv)
{
  gui_test_init (&argc, &argv);
  gui_add_test ("/history/restore", test_restore);
  gui_add_test ("/history/keys", test_keys);
  gui_add_test ("/history/many-runs", test_many_runs);
  gui_add_test ("/history/copy-command", test_copy_command);
  gui_add_test ("/history/close-while-naming", test_close_while_naming);
  gui_add_test ("/history/compare", test_compare);
  gui_add_test ("/history/compare-recomputes", test_compare_recomputes);
  gui_add_test ("/history/undo-in-field", test_undo_in_field);
  gui_add_test ("/history/undo-close", test_undo_close);
  gui_add_test ("/history/command-of-changed-file", test_command_of_changed_file);
  gui_add_test ("/history/new-data-leaves-comparison", test_new_data_leaves_comparison);
  return g_test_run ();
}
