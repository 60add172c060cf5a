/* Cleaning a fit by the keyboard alone, and in German. Nothing here but real keys acts on the
 * window. */
#include <string.h>

#include "base/paths.h"
#include "oven.h"
#include "support/tools.h"
#include "table-view-private.h"

static GtkWindow *
find_chooser (void)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (const GList *window = windows; window != NULL; window = window->next)
    if (GTK_IS_FILE_CHOOSER_DIALOG (window->data) && gtk_widget_get_visible (window->data))
      return window->data;
  return NULL;
}

/* Presses the mnemonic of the label that reads so. */
static void
send_mnemonic (gpointer window, const char *text)
{
  const guint key = gtk_label_get_mnemonic_keyval (gui_find_label (window, text));
  g_autofree char *keys = g_strconcat ("alt+", gdk_keyval_name (key), NULL);

  g_assert_cmpuint (key, !=, GDK_KEY_VoidSymbol);
  gui_send_keys (keys);
}

static void
open_file (Fixture *fixture)
{
  g_autofree char *written = oven_write (fixture);
  g_autofree char *path = gui_make_path (fixture, "ofen.csv");

  gui_rename_file (fixture, OVEN_FILE, "ofen.csv");
  gui_focus_window (fixture->window);
  gui_photograph (fixture->window, "german-0-welcome");
  gui_send_keys ("ctrl+o");
  gui_focus_window (find_chooser ());
  gui_send_keys ("ctrl+l");
  gui_send_text (path);
  WAIT_UNTIL (gtk_widget_is_sensitive (gtk_window_get_default_widget (find_chooser ())));
  gui_send_keys ("Return");
  WAIT_UNTIL (assay_document_get_current (fixture->document) != NULL);
  gui_settle (fixture);
}

static void
correct_header (Fixture *fixture)
{
  GtkWindow *preview = gui_wait_for_preview (fixture);

  gui_focus_window (preview);
  g_assert_true (gui_shows (preview, "Semikolon"));
  oven_assert_names (preview, "Oven 3", "Series A");
  gui_send_key_until (preview, "Tab", "lines");
  gui_send_keys ("Down Down Down");
  gui_photograph (preview, "german-1-guessed");
  send_mnemonic (gui_find (preview, "pick"), "Zeile 4");
  WAIT_UNTIL (gui_shows (preview, "Namen in Zeile 4"));
  oven_assert_names (gui_wait_for_preview (fixture), "time", "heat");
  gui_send_keys ("Return");
  WAIT_UNTIL (gui_find_dialog (fixture) == NULL);
  gui_focus_window (fixture->window);
  gui_settle (fixture);
}

static void
fit_line (Fixture *fixture)
{
  GtkWidget *offers = gui_find (fixture->window, "offers");

  g_assert_true (gui_holds_focus (offers));
  gui_send_key_until (offers, "Down", "regression");
  gui_photograph (fixture->window, "german-2-offers");
  gui_send_keys ("Return");
  oven_assert_fit (fixture, 1, 60, OVEN_SLOPE);
  WAIT_UNTIL (gui_holds_focus (gui_find (fixture->window, "figure_view")));

  gui_send_keys ("ctrl+l");
  gui_send_key_until (fixture->window, "Tab", "method");
  gui_send_keys ("space");
  WAIT_UNTIL (
      gtk_widget_get_mapped (gui_find (gui_find (fixture->window, "method"), "GtkPopover")));
  gui_send_keys ("End Return ctrl+Return");
  oven_assert_fit (fixture, 2, 60, OVEN_SPOILT_SLOPE);
  g_assert_true (gui_shows (gui_find (fixture->window, "results"), "Steigung"));
  g_assert_true (gui_shows (gui_find (fixture->window, "run_bar"), "Ausführen"));
  gui_wait_for_scene (gui_find (fixture->window, "figure_view"), "fit");
  gui_photograph (fixture->window, "german-3-fitted");
}

static void
exclude_outliers (Fixture *fixture)
{
  AssayTableView *data = gui_find (fixture->window, "data_view");

  gui_send_keys ("alt+3 ctrl+End");
  for (int row = 60; row > 48; row--)
    gui_send_keys ("Up");
  gui_send_keys ("space shift+Up shift+Up shift+Up");
  gui_assert_rows (data->marks.selection, OVEN_OUTLIERS);
  g_assert_true (gui_shows (fixture->window, "4 Zeilen ausgewählt"));
  gui_photograph (fixture->window, "german-4-picked");

  /* The button goes with its bar, and leaves the keyboard to the table. */
  gui_send_key_until (fixture->window, "Tab", "win.exclude-selection");
  gui_send_keys ("Return");
  oven_assert_fit (fixture, 3, 56, OVEN_SLOPE);
  gui_assert_rows (data->marks.excluded, OVEN_OUTLIERS);
  WAIT_UNTIL (gui_holds_focus (data));
  gui_photograph (fixture->window, "german-5-excluded");
}

static void
assert_files_keep_points (Fixture *fixture)
{
  gui_send_keys ("ctrl+shift+t");
  WAIT_UNTIL (gui_shows (fixture->window, "kopiert"));

  g_autofree char *table = gui_read_clipboard ();

  g_assert_nonnull (strstr (table, "\t2.92678521811614"));
  g_assert_null (strchr (table, ','));
  WAIT_UNTIL (gui_has_draft_of ("\"name\":\"slope\",\"number\":2.92678521811614"));

  gui_send_keys ("ctrl+shift+k");

  g_autofree char *command = gui_read_clipboard ();
  g_autofree char *line =
      g_strconcat (command, " --quiet --out \"$0\" && cat \"$0\"/points.csv", NULL);
  g_autofree char *out = gui_make_path (fixture, "out");
  g_autofree char *points = run_tool ("sh", "-c", line, out, NULL);

  g_assert_true (g_regex_match_simple ("\n1,21\\.2\\d+,0\\.2\\d+,0\n", points, 0, 0));
}

static void
test_keyboard (Fixture *fixture)
{
  open_file (fixture);
  correct_header (fixture);
  fit_line (fixture);
  exclude_outliers (fixture);

  gui_send_keys ("ctrl+p ctrl+h Down ctrl+p alt+5");
  oven_assert_comparison (fixture);
  gui_photograph (fixture->window, "german-6-compared");
  assert_files_keep_points (fixture);

  gui_send_keys ("ctrl+z");
  g_assert_false (assay_document_find_run (fixture->document, 2)->pinned);
  gui_send_keys ("ctrl+z ctrl+z");
  oven_assert_fit (fixture, 2, 60, OVEN_SPOILT_SLOPE);
  gui_assert_rows (assay_document_get_current (fixture->document)->selection, OVEN_OUTLIERS);
  WAIT_UNTIL (gui_holds_focus (gui_find (fixture->window, "figure_view")));
  gui_wait_for_scene (gui_find (fixture->window, "figure_view"), "fit");
  gui_photograph (fixture->window, "german-7-undone");
}

int
main (int argc, char **argv)
{
  gui_test_init (&argc, &argv);
  g_assert_true (use_german_locale ());
  assay_init_locale ();
  gui_use_real_chooser ();
  gui_add_test ("/tasks/keyboard-in-german", test_keyboard);
  return g_test_run ();
}
