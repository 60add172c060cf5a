/* Looking at a result, copying it and exporting it. */
#include <string.h>

#include "figure-view.h"
#include "harness.h"

static GBytes *
read_bytes (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GError) error = NULL;
  GBytes *bytes = g_file_load_bytes (file, NULL, NULL, &error);

  g_assert_no_error (error);
  return bytes;
}

static void
assert_exports (Fixture *fixture, const char *action, const char *name, const char *beginning)
{
  g_autofree char *path = gui_export (fixture, action, name);
  g_autoptr (GBytes) bytes = read_bytes (path);

  g_assert_true (g_str_has_prefix (g_bytes_get_data (bytes, NULL), beginning));
}

static void
test_export_files (Fixture *fixture)
{
  gui_run_short_series (fixture);
  assert_exports (fixture, "export-figure::png", "<plot>.png", "\x89PNG");
  assert_exports (fixture, "export-figure::svg", "plot", "<?xml");
  assert_exports (fixture, "export-figure::png", "plot.PDF", "%PDF");
  assert_exports (fixture, "export-table", "first.csv", "length,count");

  gui_activate (fixture, "page::tables");
  gui_activate (fixture, "step(-1)");
  assert_exports (fixture, "export-table", "last.csv", "lag,rate");
}

static void
test_export_folder (Fixture *fixture)
{
  g_autofree char *folder = g_build_filename (fixture->folder, "out", NULL);
  g_autofree char *document = g_build_filename (folder, "result.json", NULL);

  gui_run_short_series (fixture);
  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  g_free (gui_export (fixture, "export-all", "out"));
  g_assert_true (g_file_test (document, G_FILE_TEST_IS_REGULAR));
}

static void
test_spares_input (Fixture *fixture)
{
  gui_run_short_series (fixture);
  assert_exports (fixture, "export-table", "short.csv", "level\n");
  g_assert_true (gui_shows (gui_find (fixture->window, "banner"), "short.csv"));
}

static GBytes *
export_view (Fixture *fixture, AssayFigureView *view, const char *name)
{
  WAIT_UNTIL (!assay_figure_view_is_busy (view));

  g_autofree char *path = gui_export (fixture, "export-figure::png", name);

  return read_bytes (path);
}

static void
test_zoom (Fixture *fixture)
{
  AssayFigureView *view = gui_find (fixture->window, "figure_view");

  gui_run_short_series (fixture);
  gui_activate (fixture, "page::figures");
  g_assert_true (gtk_widget_is_focus (GTK_WIDGET (view)));

  g_autoptr (GBytes) whole = export_view (fixture, view, "whole.png");

  gui_press (view, "plus");

  g_autoptr (GBytes) zoomed = export_view (fixture, view, "zoomed.png");

  gui_press (view, "0");

  g_autoptr (GBytes) reset = export_view (fixture, view, "reset.png");

  g_assert_false (g_bytes_equal (whole, zoomed));
  g_assert_true (g_bytes_equal (whole, reset));
}

static void
test_keeps_figure (Fixture *fixture)
{
  GtkDropDown *titles = gui_find (gui_find (fixture->window, "figure_switcher"), "GtkDropDown");

  gui_run_short_series (fixture);
  gui_activate (fixture, "step(1)");
  gui_type (fixture->window, "dimension", "3");
  gui_activate (fixture, "run");
  gui_settle (fixture);
  g_assert_cmpuint (gtk_drop_down_get_selected (titles), ==, 1);
}

static void
test_copy (Fixture *fixture)
{
  gui_run_short_series (fixture);

  const AssayResult *result = assay_document_get_result (fixture->document);

  g_signal_emit_by_name (gui_find (gui_find (fixture->window, "results"), "RR"), "activate");

  g_autofree char *one = gui_read_clipboard ();

  g_assert_cmpfloat (g_ascii_strtod (one, NULL), ==,
                     assay_result_find_value (result, "RR")->number);
  gui_activate (fixture, "copy-results");

  g_autofree char *all = gui_read_clipboard ();

  g_assert_nonnull (strstr (all, one));
  g_assert_nonnull (strstr (all, "\t299\n"));
}

int
main (int argc, char **argv)
{
  gui_test_init (&argc, &argv);
  gui_add_test ("/window/export-files", test_export_files);
  gui_add_test ("/window/export-folder", test_export_folder);
  gui_add_test ("/window/spares-input", test_spares_input);
  gui_add_test ("/window/zoom", test_zoom);
  gui_add_test ("/window/keeps-figure", test_keeps_figure);
  gui_add_test ("/window/copy", test_copy);
  return g_test_run ();
}
