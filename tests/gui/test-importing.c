/* The import preview, pasting, recent files, reloading and chains. */
#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

#include "sources/import-window.h"
#include "sources/recent.h"
#include "steps.h"

#define OVEN "Oven <b> & co\n\nt;heat\n1;2,5\n2;4,5\n3;-999\n4;8,5\n5;10,5\n"

static const AssayTable *
get_table (Fixture *fixture)
{
  return assay_input_get_table (assay_document_get_current (fixture->document)->input);
}

static void
click (gpointer root, const char *name)
{
  g_assert_true (gtk_widget_is_sensitive (gui_find (root, name)));
  g_signal_emit_by_name (gui_find (root, name), "clicked");
}

static void
assert_no_preview (void)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (const GList *window = windows; window != NULL; window = window->next)
    g_assert_false (ASSAY_IS_IMPORT_WINDOW (window->data));
}

static void
test_doubt (Fixture *fixture)
{
  gui_open (fixture, "oven.csv", OVEN);

  GtkWindow *preview = gui_wait_for_preview (fixture);

  g_assert_true (gui_shows (preview, "Detected: Semicolon"));
  g_assert_true (gui_shows (preview, "Detected: Comma (,)"));
  g_assert_true (gui_shows (preview, "Names on line 3"));
  g_assert_true (gui_shows (preview, "Oven <b> & co"));
  g_assert_false (gui_shows (preview, "Sheet"));

  click (preview, "Missing Marks: -999");
  g_assert_false (gui_shows (gui_wait_for_preview (fixture), "often marks a gap"));
  click (preview, "read");
  gui_settle (fixture);
  assert_no_preview ();

  gui_activate (fixture, "analyse::regression");
  gui_settle (fixture);
  gui_assert_value (fixture, "slope", "2");
  g_assert_true (
      isnan (assay_column_get_number (assay_table_get_column (get_table (fixture), 1), 2)));
}

static void
test_one_cure_one_button (Fixture *fixture)
{
  gui_open (fixture, "gaps.csv", "a,b\n1,-999\n2,3\n-999,4\n3,4\n4,5\n");

  GtkWindow *preview = gui_wait_for_preview (fixture);

  g_assert_true (gui_shows (preview, "“a” reaches -999")
                 && gui_shows (preview, "“b” reaches -999"));
  gtk_widget_hide (gui_find (preview, "Missing Marks: -999"));
  g_assert_false (gui_shows (preview, "Missing Marks: -999"));
  click (preview, "read");
  gui_settle (fixture);
}

static void
test_pick_header (Fixture *fixture)
{
  GtkTextIter place;

  gui_open (fixture, "spectra.csv", "7,7\n400,410\n1,2\n3,4\n");
  assert_no_preview ();
  gui_activate (fixture, "reading-options");

  GtkWindow *preview = gui_wait_for_preview (fixture);
  GtkTextBuffer *lines = gtk_text_view_get_buffer (gui_find (preview, "lines"));

  gtk_text_buffer_get_iter_at_line (lines, &place, 1);
  gtk_text_buffer_place_cursor (lines, &place);
  click (preview, "pick");
  g_assert_true (gui_shows (gui_wait_for_preview (fixture), "2 rows, 2 columns"));
  click (preview, "read");
  gui_settle (fixture);
  g_assert_cmpstr (assay_column_get_name (assay_table_get_column (get_table (fixture), 1)), ==,
                   "410");
}

static void
test_one_after_another (Fixture *fixture)
{
  static const char *const names[] = { "first.csv", "second.csv", "third.csv" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = gui_write_file (fixture, names[i], OVEN);

      assay_document_open (fixture->document, path, NULL);
    }
  gui_settle (fixture);
  g_assert_true (gui_shows (gui_wait_for_preview (fixture), names[0]));

  /* Cancelling, even in the middle of a glance, leaves the data as it was guessed. */
  gui_type (gui_get_dialog (fixture), "skip", "4");
  gui_press (gui_get_dialog (fixture), "Escape");
  g_assert_true (gui_shows (gui_wait_for_preview (fixture), names[1]));
  g_assert_cmpuint (assay_table_get_rows (get_table (fixture)), ==, 5);

  gtk_window_destroy (GTK_WINDOW (fixture->window));
  assert_no_preview ();
}

static void
test_fault_far_down (Fixture *fixture)
{
  g_autoptr (GString) text = g_string_new ("a,b\n");

  for (int row = 0; row < 300000; row++)
    g_string_append (text, "1,2\n");
  g_string_append (text, "%a,long,remark\n1,2\n");
  gui_open (fixture, "long.csv", text->str);

  GtkWindow *preview = gui_wait_for_preview (fixture);

  g_assert_true (gui_shows (preview, "300002"));
  g_assert_true (gui_shows (preview, "The first "));
  gui_type (preview, "comment", "%");
  click (preview, "read");
  gui_settle (fixture);
  g_assert_cmpuint (assay_table_get_rows (get_table (fixture)), ==, 300001);
}

static void
test_paste (Fixture *fixture)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard (GTK_WIDGET (fixture->window));

  gdk_clipboard_set_text (clipboard, "");
  gui_activate (fixture, "paste-table");
  WAIT_UNTIL (gui_shows (gui_find (fixture->window, "banner"), "holds no text"));

  gdk_clipboard_set_text (clipboard, "x\ty\r\n1\t2,5\r\n2\t3,5\r\n");
  gui_activate (fixture, "paste-table");
  WAIT_UNTIL (gui_shows (gui_find (fixture->window, "sources"), "Pasted Table"));
  g_assert_cmpfloat (assay_column_get_number (assay_table_get_column (get_table (fixture), 1), 1),
                     ==, 3.5);
  g_assert_true (gui_is_enabled (fixture, "reading-options"));
  g_assert_false (gui_is_enabled (fixture, "read-again"));
}

static guint
count_recent (void)
{
  g_auto (GStrv) uris = assay_recent_dup_uris ();

  return g_strv_length (uris);
}

static void
test_recent (Fixture *fixture)
{
  GtkWidget *welcome = gui_find (fixture->window, "welcome");
  g_autofree char *gone = g_build_filename (fixture->folder, "gone.csv", NULL);

  gui_open (fixture, "private.csv", "a\n1\n");
  g_assert_cmpuint (count_recent (), ==, 0);

  g_object_set (gtk_settings_get_default (), "gtk-recent-files-enabled", TRUE, NULL);
  gui_open (fixture, "a_<b> %41.csv", "a\n1\n2\n");
  gui_activate (fixture, "close-source");
  gui_open (fixture, "gone.csv", "a\n1\n");
  click (welcome, "a_<b> %41.csv");
  gui_settle (fixture);
  g_assert_cmpuint (assay_table_get_rows (get_table (fixture)), ==, 2);
  g_assert_cmpuint (count_recent (), ==, 2);

  g_assert_no_errno (g_remove (gone));
  click (welcome, "gone.csv");
  gui_settle (fixture);
  g_assert_true (gui_shows (gui_find (fixture->window, "banner"), "gone.csv"));
  g_assert_cmpuint (count_recent (), ==, 1);

  gui_activate (fixture, "clear-recent");
  g_assert_cmpuint (count_recent (), ==, 0);
  g_object_set (gtk_settings_get_default (), "gtk-recent-files-enabled", FALSE, NULL);
}

static void
test_reload (Fixture *fixture)
{
  GtkWidget *bar = gui_find (fixture->window, "reload_bar");

  gui_run_short_series (fixture);
  g_assert_false (gtk_widget_get_visible (bar));
  g_free (gui_write_series (fixture, "short.csv", 100));
  WAIT_UNTIL (gui_shows (bar, "“short.csv” has changed"));
  g_assert_cmpuint (assay_table_get_rows (get_table (fixture)), ==, 300);

  click (bar, "GtkButton");
  gui_settle (fixture);
  g_assert_false (gtk_widget_get_visible (bar));
  gui_activate (fixture, "run");
  gui_settle (fixture);
  gui_assert_value (fixture, "vectors", "99");

  g_free (gui_write_series (fixture, "short.csv", 50));
  WAIT_UNTIL (gtk_widget_get_visible (bar));
  gui_activate (fixture, "dismiss-reload");
  g_assert_false (gtk_widget_get_visible (bar));
}

static void
test_chain (Fixture *fixture)
{
  GtkWidget *sources = gui_find (fixture->window, "sources");

  g_assert_false (gui_is_enabled (fixture, "use-as-input"));
  g_assert_false (gui_is_enabled (fixture, "copy-command"));
  gui_activate (fixture, "example::leaves");
  gui_settle (fixture);
  gui_activate (fixture, "use-as-input");
  gui_settle (fixture);
  g_assert_true (gui_shows (sources, "Scores of Run 1"));
  g_assert_true (gui_shows (sources, "Principal Components of Leaves"));

  gui_activate (fixture, "run");
  gui_settle (fixture);
  gui_activate (fixture, "copy-command");

  g_autofree char *command = gui_read_clipboard ();

  g_assert_nonnull (strstr (command, "\nassay-cli cluster \"$assay_work\"/2/scores.csv "));

  gui_activate (fixture, "show-table::centres");
  gui_activate (fixture, "use-as-input");
  gui_settle (fixture);
  g_assert_true (gui_shows (sources, "Centres of Run 2"));
}

int
main (int argc, char **argv)
{
  gui_test_init (&argc, &argv);
  gui_add_test ("/import/doubt", test_doubt);
  gui_add_test ("/import/one-cure-one-button", test_one_cure_one_button);
  gui_add_test ("/import/pick-header", test_pick_header);
  gui_add_test ("/import/one-after-another", test_one_after_another);
  gui_add_test ("/import/fault-far-down", test_fault_far_down);
  gui_add_test ("/import/paste", test_paste);
  gui_add_test ("/import/recent", test_recent);
  gui_add_test ("/import/reload", test_reload);
  gui_add_test ("/import/chain", test_chain);
  return g_test_run ();
}
