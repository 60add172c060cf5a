/* Whole tasks, with real keys and clicks: cleaning a fit, copying it as a command, and keeping it.
 */
#include <cJSON.h>
#include <math.h>
#include <signal.h>
#include <string.h>

#include "figure-view-private.h"
#include "oven.h"
#include "pages.h"
#include "support/tools.h"
#include "table-view-private.h"

static const AssaySource *
get_source (Fixture *fixture)
{
  return assay_document_get_current (fixture->document);
}

static AssayPoint
find_line (GtkTextView *view, int line)
{
  GtkTextIter start;
  GdkRectangle box;
  int x = 0, y = 0;

  gtk_text_buffer_get_iter_at_line (gtk_text_view_get_buffer (view), &start, line - 1);
  gtk_text_view_get_iter_location (view, &start, &box);
  gtk_text_view_buffer_to_window_coords (view, GTK_TEXT_WINDOW_WIDGET, box.x, box.y, &x, &y);
  return (AssayPoint){ x + 100, y + box.height / 2.0 };
}

static void
open_and_correct (Fixture *fixture)
{
  g_autofree char *path = oven_write (fixture);

  gui_focus_window (fixture->window);
  gui_click (gui_find (fixture->window, "AdwButtonContent"));
  gui_choose_file (path);
  gui_settle (fixture);

  GtkWindow *preview = gui_wait_for_preview (fixture);
  GtkTextView *lines = gui_find (preview, "lines");

  gui_focus_window (preview);
  g_assert_true (gui_shows (preview, "Detected: Semicolon"));
  g_assert_true (gui_shows (preview, "Detected: Comma (,)"));
  oven_assert_names (preview, "Oven 3", "Series A");
  gui_photograph (preview, "fit-1-guessed");

  gui_click_at (lines, find_line (lines, 4));
  gui_click (gui_find (preview, "pick"));
  oven_assert_names (gui_wait_for_preview (fixture), "time", "heat");
  gui_photograph (preview, "fit-2-corrected");
  gui_click (gui_find (preview, "read"));
  gui_settle (fixture);
  gui_focus_window (fixture->window);
}

/* Run 1 is the robust line, and run 2 that of least squares. */
static void
fit_line (Fixture *fixture)
{
  gui_click (gui_find (gui_find (fixture->window, "offers"), "regression"));
  oven_assert_fit (fixture, 1, 60, OVEN_SLOPE);
  gui_assert_value (fixture, "outliers", "4");

  gui_click (gui_find (gui_find (fixture->window, "method"), "GtkDropDown"));
  gui_send_keys ("End Return ctrl+Return");
  oven_assert_fit (fixture, 2, 60, OVEN_SPOILT_SLOPE);
}

static void
brush_outliers (Fixture *fixture)
{
  AssayFigureView *view = gui_find (fixture->window, "figure_view");

  gui_wait_for_scene (view, "fit");
  gui_click (view->select_toggle);

  const AssayProjection axes = gui_wait_for_scene (view, "fit")->layout->panels[0].projection;

  gui_drag (view->canvas, assay_project (&axes, 18, 115), assay_project (&axes, 28, 142));
  gui_wait_for_scene (view, "fit");
  gui_assert_rows (get_source (fixture)->selection, OVEN_OUTLIERS);
  g_assert_true (gui_shows (fixture->window, "4 rows selected"));
  gui_photograph (fixture->window, "fit-3-brushed");
}

static void
see_them_in_table (Fixture *fixture)
{
  AssayTableView *data = gui_find (fixture->window, "data_view");

  gui_click (gui_find_button (fixture->window, "Data"));
  WAIT_UNTIL (gtk_widget_get_height (GTK_WIDGET (data)) > 0 && !data->wants_reveal);
  gui_assert_rows (data->marks.selection, OVEN_OUTLIERS);
  g_assert_cmpfloat (gui_get_cell (data->grid->table, "heat", data->cursor.row), ==, 136.5);
  g_assert_cmpfloat (gtk_adjustment_get_value (data->adjustments[GTK_ORIENTATION_VERTICAL]), >, 0);
  g_assert_true (gui_holds_focus (data));
  gui_photograph (fixture->window, "fit-4-table");
}

static gboolean
has_legend (Fixture *fixture, const char *label)
{
  guint n = 0;
  const AssayLayer *layers =
      assay_figure_get_layers (assay_pages_get_figure (gui_find (fixture->window, "pages")), 0, &n);

  for (guint i = 0; i < n; i++)
    if (g_strcmp0 (layers[i].label, label) == 0)
      return TRUE;
  return FALSE;
}

/* Ends with runs 2 and 3 on the page Compare. */
static void
clean_fit (Fixture *fixture)
{
  open_and_correct (fixture);
  fit_line (fixture);
  brush_outliers (fixture);
  see_them_in_table (fixture);

  gui_click (gui_find_button (fixture->window, "Exclude"));
  oven_assert_fit (fixture, 3, 56, OVEN_SLOPE);
  gui_photograph (fixture->window, "fit-5-excluded");

  gui_click (gui_find (gui_find (fixture->window, "run-2"), "pin"));
  gui_click (gui_find (gui_find (fixture->window, "run-3"), "pin"));
  gui_click (gui_find_button (gui_find (fixture->window, "header"), "Compare"));
  oven_assert_comparison (fixture);
  g_assert_true (has_legend (fixture, "#2 Least Squares"));
  gui_photograph (fixture->window, "fit-6-compared");
}

static void
test_clean_and_undo (Fixture *fixture)
{
  clean_fit (fixture);
  gui_send_keys ("ctrl+z");
  g_assert_false (assay_document_find_run (fixture->document, 3)->pinned);
  g_assert_true (assay_document_find_run (fixture->document, 2)->pinned);

  gui_send_keys ("ctrl+z ctrl+z");
  oven_assert_fit (fixture, 2, 60, OVEN_SPOILT_SLOPE);
  gui_assert_rows (get_source (fixture)->selection, OVEN_OUTLIERS);
  gui_wait_for_scene (gui_find (fixture->window, "figure_view"), "fit");
  gui_photograph (fixture->window, "fit-7-undone");

  gui_send_keys ("ctrl+shift+z");
  oven_assert_fit (fixture, 3, 56, OVEN_SLOPE);
}

/* To the last bit. `json` is a result document. */
static void
assert_same_values (const char *json, const AssayResult *result)
{
  cJSON *document = cJSON_Parse (json);
  const cJSON *theirs = cJSON_GetObjectItem (document, "values");
  guint n = 0;
  const AssayValue *values = assay_result_get_values (result, &n);

  g_assert_cmpuint (n, >, 10);
  g_assert_cmpint (cJSON_GetArraySize (theirs), ==, (int) n);
  for (const AssayValue *value = values; value < values + n; value++)
    {
      const cJSON *other = cJSON_GetObjectItem (theirs, value->name);
      const double number =
          value->kind == ASSAY_VALUE_COUNT ? (double) value->count : value->number;

      if (isnan (number) || value->count == ASSAY_COUNT_MISSING)
        g_assert_true (cJSON_IsNull (other));
      else
        g_assert_cmpfloat (cJSON_GetNumberValue (other), ==, number);
    }
  cJSON_Delete (document);
}

static void
test_command (Fixture *fixture)
{
  clean_fit (fixture);
  gui_send_keys ("ctrl+shift+k");
  g_assert_true (gui_shows (fixture->window, "Copied the command of run 3"));
  gui_photograph (fixture->window, "command");

  g_autofree char *command = gui_read_clipboard ();
  g_autofree char *line = g_strconcat (command, " --json", NULL);
  g_autofree char *json = run_tool ("sh", "-c", line, NULL);

  assert_same_values (json, assay_document_get_result (fixture->document));
}

static void
assert_work_is_there (Fixture *fixture)
{
  g_assert_false (assay_document_find_run (fixture->document, 1)->pinned);
  g_assert_true (assay_document_find_run (fixture->document, 2)->pinned);
  g_assert_true (assay_document_find_run (fixture->document, 3)->pinned);
  g_assert_cmpstr (assay_document_find_run (fixture->document, 3)->name, ==, "Clean");
  g_assert_cmpstr (assay_settings_get (get_source (fixture)->shaping, "exclude-rows"), ==,
                   OVEN_OUTLIERS);
  g_assert_true (gui_shows (gui_find (fixture->window, "method"), "Least Squares"));
  gui_assert_rows (get_source (fixture)->selection, "1");
}

static void
save_move_and_reopen (Fixture *fixture, const char *moved)
{
  gui_send_keys ("ctrl+h F2");
  gui_send_text ("Clean");
  gui_send_keys ("Return alt+3 ctrl+Home space alt+5");
  assert_work_is_there (fixture);
  gui_save_as (fixture, "Tom's work/Oven calibration in March");
  gtk_window_close (GTK_WINDOW (fixture->window));
  gui_rename_file (fixture, "Tom's work", "moved");

  gui_start_again (fixture);
  gui_activate (fixture, "open");
  gui_choose_file (moved);
  gui_wait_for_project (fixture);
  assert_work_is_there (fixture);
  oven_assert_fit (fixture, 3, 56, OVEN_SLOPE);
  oven_assert_comparison (fixture);
  g_assert_true (g_str_has_prefix (gui_get_title (fixture), "Oven calibration in March – oven"));
  gui_wait_for_frame (fixture->window);
  g_assert_cmpint (gtk_widget_get_width (GTK_WIDGET (
                       gui_find_label (gui_find (fixture->window, "header"), "Oven calibration"))),
                   >, 50);
  gui_photograph (fixture->window, "project-1-reopened");
}

/* The program itself opens the project, makes a fourth run, and is killed. */
static void
work_and_crash (const char *project)
{
  g_autoptr (GSubprocess) program =
      g_subprocess_new (G_SUBPROCESS_FLAGS_NONE, NULL, "assay", project, NULL);

  g_free (run_tool ("xdotool", "search", "--sync", "--onlyvisible", "--name", "March.*Regression",
                    "windowfocus", "--sync", NULL));
  gui_send_keys ("ctrl+f");
  gui_send_text ("time > 2");
  gui_send_keys ("ctrl+Return");
  WAIT_UNTIL (gui_has_draft_of ("\"name\":\"n\",\"count\":52"));
  g_subprocess_send_signal (program, SIGKILL);
  g_assert_true (g_subprocess_wait (program, NULL, NULL));
  g_assert_cmpint (g_subprocess_get_term_sig (program), ==, SIGKILL);
}

static void
test_project (Fixture *fixture)
{
  g_autofree char *project = gui_make_path (fixture, "moved/Oven calibration in March.assay");

  clean_fit (fixture);
  save_move_and_reopen (fixture, project);

  g_autofree char *replayed = run_tool ("assay-cli", "run", project, "--check", "--json", NULL);

  assert_same_values (replayed, assay_document_get_result (fixture->document));

  gtk_window_close (GTK_WINDOW (fixture->window));
  WAIT_UNTIL (fixture->window == NULL);
  gdk_display_sync (gdk_display_get_default ());
  work_and_crash (project);

  gui_start_again (fixture);
  WAIT_UNTIL (gui_shows (fixture->window, "your work on “Oven calibration in March.assay”"));
  gui_focus_window (fixture->window);
  gui_photograph (fixture->window, "project-2-offer");
  gui_click (gui_find_button (fixture->window, "Recover"));
  gui_wait_for_project (fixture);
  assert_work_is_there (fixture);
  g_assert_cmpstr (assay_settings_get (get_source (fixture)->shaping, "where"), ==, "time > 2");
  gui_assert_value (fixture, "n", "52");
  g_assert_true (g_str_has_prefix (gui_get_title (fixture), "• Oven calibration in March"));
  gui_photograph (fixture->window, "project-3-recovered");
}

int
main (int argc, char **argv)
{
  gui_test_init (&argc, &argv);
  gui_add_test ("/tasks/clean-and-undo", test_clean_and_undo);
  gui_add_test ("/tasks/command", test_command);
  gui_add_test ("/tasks/project", test_project);
  return g_test_run ();
}
