/* Preparing a figure for a paper, and copying figures and tables. */
#include <string.h>

#include "figure-view-private.h"
#include "figure/style.h"
#include "images.h"
#include "model/runs.h"
#include "pages.h"
#include "support/tools.h"

static GtkWindow *
open_dialog (Fixture *fixture)
{
  AssayFigureView *view = assay_pages_get_figure_view (gui_find (fixture->window, "pages"));

  WAIT_UNTIL (!assay_figure_view_is_busy (view));
  gui_activate (fixture, "prepare-figure");

  GtkWindow *dialog = gui_get_dialog (fixture);

  WAIT_UNTIL (gui_shows (dialog, " mm · "));
  return dialog;
}

static GtkEditable *
find_entry (GtkWindow *dialog, const char *name)
{
  return gui_find (gui_find (dialog, "form"), name);
}

static gboolean
can_export (GtkWindow *dialog)
{
  return gtk_widget_get_sensitive (gui_find (dialog, "export"));
}

static char *
export_from (Fixture *fixture, GtkWindow *dialog, const char *name)
{
  char *path = g_build_filename (fixture->folder, name, NULL);
  g_autofree char *news = g_strdup_printf ("Exported “%s”", name);

  gui_press (dialog, "<Control>e");
  gui_choose_file (path);
  WAIT_UNTIL (gui_shows (fixture->window, news));
  return path;
}

static const char *
get_stored (Fixture *fixture, const char *option)
{
  GHashTable *styles = assay_document_get_current (fixture->document)->styles;

  return assay_settings_get (g_hash_table_lookup (styles, "plot"), option);
}

static gboolean
is_titled_on_screen (Fixture *fixture, const char *title)
{
  AssayFigureView *view = gui_find (fixture->window, "figure_view");
  const AssayScene *scene = assay_loader_get_scene (view->loader);

  return scene != NULL && g_strcmp0 (assay_figure_get_style (scene->figure)->title, title) == 0;
}

static void
test_one_column (Fixture *fixture)
{
  gui_run_short_series (fixture);

  GtkWindow *dialog = open_dialog (fixture);

  g_assert_true (gui_shows (dialog, "85 × "));
  g_assert_true (gtk_window_get_focus (dialog) == gui_find (dialog, "export"));
  gtk_editable_set_text (find_entry (dialog, "title"), "Levels <b> & co");
  gtk_editable_set_text (find_entry (dialog, "x-labels"), "Earlier");
  gtk_switch_set_active (gui_find (gui_find (dialog, "timings"), "GtkSwitch"), TRUE);

  g_autofree char *path = export_from (fixture, dialog, "figure");
  g_autofree char *text = read_pdf_text (path);

  assert_pdf_size (path, 85, 0);
  g_assert_nonnull (strstr (text, "Levels <b> & co"));
  g_assert_nonnull (strstr (text, "Earlier"));
  g_assert_nonnull (strstr (text, "Compute"));

  /* The style is kept, for the screen and for every other export. */
  WAIT_UNTIL (is_titled_on_screen (fixture, "Levels <b> & co"));

  g_autofree char *again = gui_export (fixture, "export-figure::pdf", "again.pdf");
  g_autofree char *text_again = read_pdf_text (again);

  g_assert_cmpstr (text_again, ==, text);

  gui_activate (fixture, "undo");
  g_assert_null (get_stored (fixture, "title"));
  WAIT_UNTIL (is_titled_on_screen (fixture, NULL));
}

static void
test_four_runs (Fixture *fixture)
{
  static const char *const names[] = { "all rows", "from 11 on", "from 21 on", "<last> & best" };
  static const char *const cuts[] = { NULL, "1:10", "1:20", "1:30" };
  g_autoptr (GString) rows = g_string_new ("x,y\n");

  for (int x = 1; x <= 60; x++)
    g_string_append_printf (rows, "%d,%d\n", x, x * x / 10 + x % 7);

  g_autofree char *input = gui_write_file (fixture, "bend.csv", rows->str);

  assay_document_set_quick_seconds (fixture->document, 0);
  gui_launch (fixture, "regression --x x --y y", input);
  gui_settle (fixture);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      assay_document_set_shaping (fixture->document, "exclude-rows", cuts[i]);
      gui_activate (fixture, "run");
      gui_settle (fixture);
      assay_document_name_run (fixture->document,
                               assay_document_get_current_run (fixture->document), names[i]);
      gui_activate (fixture, "pin");
    }
  gui_activate (fixture, "page::compare");
  WAIT_UNTIL (gui_is_enabled (fixture, "prepare-figure"));

  g_autofree char *path = export_from (fixture, open_dialog (fixture), "four.pdf");
  g_autofree char *text = read_pdf_text (path);
  GHashTable *styles = assay_document_get_overlay_styles (fixture->document);

  assert_pdf_size (path, 85, 0);
  assert_pdf_is_legible (path);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    g_assert_nonnull (strstr (text, names[i]));
  g_assert_cmpstr (assay_settings_get (g_hash_table_lookup (styles, "compare-fit"), "width"), ==,
                   "85");
}

static void
test_presets_and_bad_values (Fixture *fixture)
{
  gui_run_short_series (fixture);

  GtkWindow *dialog = open_dialog (fixture);
  GtkDropDown *preset = gui_find (dialog, "preset");

  gtk_drop_down_set_selected (preset, 2);
  WAIT_UNTIL (gui_shows (dialog, "254 × 142.9 mm · text of 14 pt"));

  gui_type (dialog, "width", "wide");
  g_assert_true (gui_is_marked (dialog, "width"));
  g_assert_cmpuint (gtk_drop_down_get_selected (preset), ==, 3);
  g_assert_false (can_export (dialog));

  gui_type (dialog, "width", "20");
  WAIT_UNTIL (gui_shows (dialog, "does not fit"));
  g_assert_false (can_export (dialog));

  gtk_drop_down_set_selected (preset, 1);
  WAIT_UNTIL (gui_shows (dialog, "170 × "));
  g_assert_true (can_export (dialog));

  /* Closing keeps all but what is bad. */
  gtk_editable_set_text (find_entry (dialog, "x-min"), "soon");
  g_assert_true (gui_shows (dialog, "“soon”"));
  gui_press (dialog, "Escape");
  g_assert_cmpstr (get_stored (fixture, "width"), ==, "170");
  g_assert_null (get_stored (fixture, "x-min"));
}

static void
test_starts_from_zoom (Fixture *fixture)
{
  gui_run_short_series (fixture);

  GtkWindow *dialog = open_dialog (fixture);

  g_assert_cmpstr (gtk_editable_get_text (find_entry (dialog, "x-min")), ==, "");

  /* A mere look changes nothing. */
  gtk_window_close (dialog);
  g_assert_null (get_stored (fixture, "width"));

  gui_press (gui_find (fixture->window, "figure_view"), "plus");
  dialog = open_dialog (fixture);
  g_assert_cmpfloat (g_ascii_strtod (gtk_editable_get_text (find_entry (dialog, "x-min")), NULL), >,
                     1);
  gtk_widget_activate_action (GTK_WIDGET (dialog), "sheet.reset", NULL);
  g_assert_cmpstr (gtk_editable_get_text (find_entry (dialog, "x-min")), ==, "");
  gtk_window_close (dialog);
}

static void
keep_texture_cb (GObject *clipboard, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;

  *(GdkTexture **) data =
      gdk_clipboard_read_texture_finish (GDK_CLIPBOARD (clipboard), result, &error);
  g_assert_no_error (error);
}

static int
measure_copied_width (Fixture *fixture, const char *news)
{
  g_autoptr (GdkTexture) texture = NULL;

  WAIT_UNTIL (gui_shows (fixture->window, news));
  gdk_clipboard_read_texture_async (gtk_widget_get_clipboard (GTK_WIDGET (fixture->window)), NULL,
                                    keep_texture_cb, &texture);
  WAIT_UNTIL (texture != NULL);
  return gdk_texture_get_width (texture);
}

static void
test_copy_figure (Fixture *fixture)
{
  gui_run_short_series (fixture);

  GtkWindow *dialog = open_dialog (fixture);

  gui_type (dialog, "dpi", "254");
  gui_press (dialog, "<Control><Alt>c");
  g_assert_cmpint (measure_copied_width (fixture, "Copied the figure"), ==, 850);
}

static void
test_copy_image (Fixture *fixture)
{
  g_autofree char *path = gui_write_image (fixture, "a.png", 8, 1);

  gui_launch (fixture, "median-filter", path);
  WAIT_UNTIL (gui_is_enabled (fixture, "copy-figure"));
  g_assert_false (gui_is_enabled (fixture, "prepare-figure"));
  gui_activate (fixture, "copy-figure");
  g_assert_cmpint (measure_copied_width (fixture, "Copied the image"), ==, IMAGE_WIDTH);
}

static void
assert_file_begins (char *path, const char *beginning)
{
  g_autofree char *content = NULL;

  g_assert_true (g_file_get_contents (path, &content, NULL, NULL));
  g_assert_true (g_str_has_prefix (content, beginning));
  g_free (path);
}

static void
test_tables (Fixture *fixture)
{
  gui_run_short_series (fixture);
  gui_activate (fixture, "copy-table::tsv");
  WAIT_UNTIL (gui_shows (fixture->window, "Copied the table"));

  g_autofree char *copied = gui_read_clipboard ();

  g_assert_true (g_str_has_prefix (copied, "length\tcount\n"));
  assert_file_begins (gui_export (fixture, "export-table-as::tsv", "a"), copied);
  assert_file_begins (gui_export (fixture, "export-table-as::tex", "b"), "% \\usepackage{booktabs");
  assert_file_begins (gui_export (fixture, "export-table", "c.tsv"), copied);
}

int
main (int argc, char **argv)
{
  gui_test_init (&argc, &argv);
  gui_add_test ("/paper/one-column", test_one_column);
  gui_add_test ("/paper/four-runs", test_four_runs);
  gui_add_test ("/paper/presets-and-bad-values", test_presets_and_bad_values);
  gui_add_test ("/paper/starts-from-zoom", test_starts_from_zoom);
  gui_add_test ("/paper/copy-figure", test_copy_figure);
  gui_add_test ("/paper/copy-image", test_copy_image);
  gui_add_test ("/paper/tables", test_tables);
  return g_test_run ();
}
