/* Opening examples and files, well or badly. */
#include "command-line.h"
#include "engine/registry.h"
#include "harness.h"
#include "support/runs.h"

static void
test_welcome (Fixture *fixture)
{
  const AssayGpus *gpus = assay_document_get_gpus (fixture->document);

  g_assert_true (gui_shows (fixture->window, gpus->n > 0 ? gpus->items[0].name : gpus->why_none));
  g_assert_null (assay_document_get_problem (fixture->document));
  g_assert_true (gui_is_enabled (fixture, "open"));
  g_assert_false (gui_is_enabled (fixture, "run"));
  g_assert_false (gui_is_enabled (fixture, "export-all"));
}

static void
test_example (Fixture *fixture)
{
  const AssayExample *example = assay_registry_find ("recurrence", NULL)->examples;
  GtkWidget *card = gui_find (gui_find (fixture->window, "welcome"), example->name);

  g_assert_true (gtk_widget_grab_focus (card));
  g_signal_emit_by_name (card, "clicked");
  gui_settle (fixture);

  g_assert_nonnull (assay_document_get_result (fixture->document));
  g_assert_false (assay_document_is_stale (fixture->document));
  g_assert_true (gtk_widget_get_mapped (gui_find (fixture->window, "figure_view")));
  g_assert_true (gui_shows (gui_find (fixture->window, "sources"), example->title));
  g_assert_true (gtk_widget_is_ancestor (gtk_window_get_focus (GTK_WINDOW (fixture->window)),
                                         gui_find (fixture->window, "pages")));
  g_assert_false (gui_is_enabled (fixture, "reading-options"));

  gui_activate (fixture, "close-source");
  g_assert_true (gtk_widget_get_mapped (gui_find (fixture->window, "welcome")));
}

static void
test_open (Fixture *fixture)
{
  /* The name would be broken markup. */
  g_autofree char *path = gui_write_series (fixture, "a<b>&_c.csv", 200);
  GtkWidget *offers = gui_find (fixture->window, "offers");

  gui_activate (fixture, "open");
  gui_choose_file (path);
  gui_settle (fixture);
  g_assert_true (gui_shows (offers, "a<b>&_c.csv"));
  g_assert_true (gui_shows (offers, "200 rows, 1 column"));
  g_assert_true (gui_shows (offers, ": level"));
  g_assert_null (assay_document_get_result (fixture->document));

  g_signal_emit_by_name (gui_find (offers, "recurrence"), "activate");
  gui_settle (fixture);
  g_assert_nonnull (assay_document_get_result (fixture->document));
}

static void
test_drop (Fixture *fixture)
{
  g_autofree char *path = gui_write_series (fixture, "dropped.csv", 200);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GListModel) controllers =
      gtk_widget_observe_controllers (gui_find (fixture->window, "toasts"));
  g_autoptr (GObject) target = g_list_model_get_item (controllers, 0);
  g_auto (GValue) files = G_VALUE_INIT;
  gboolean taken = FALSE;

  g_value_take_boxed (g_value_init (&files, GDK_TYPE_FILE_LIST),
                      gdk_file_list_new_from_array (&file, 1));
  g_signal_emit_by_name (target, "drop", &files, 0.0, 0.0, &taken);
  g_assert_true (taken);
  gui_settle (fixture);
  g_assert_true (gui_shows (gui_find (fixture->window, "sources"), "dropped.csv"));
}

static void
test_bad_file (Fixture *fixture)
{
  g_autofree char *path = g_build_filename (fixture->folder, "<absent>.csv", NULL);

  gui_run_short_series (fixture);
  assay_document_open (fixture->document, path, NULL);
  gui_settle (fixture);
  g_assert_true (gui_shows (gui_find (fixture->window, "banner"), "<absent>.csv"));
  gui_assert_value (fixture, "vectors", "299");
  g_assert_false (assay_document_is_stale (fixture->document));

  gui_press (fixture->window, "Escape");
  g_assert_null (assay_document_get_problem (fixture->document));
}

static void
test_cancel_loading (Fixture *fixture)
{
  g_autofree char *dropped = gui_write_series (fixture, "dropped.csv", 200);
  guint n = 0;

  assay_document_open (fixture->document, dropped, NULL);
  gui_press (fixture->window, "Escape");
  gui_run_short_series (fixture);
  assay_document_get_sources (fixture->document, &n);
  g_assert_cmpuint (n, ==, 1);
  g_assert_null (assay_document_get_problem (fixture->document));
}

static void
test_reading_options (Fixture *fixture)
{
  g_autofree char *path =
      gui_write_file (fixture, "commas.csv", "a;b\n1,250;1\n2,500;2\n3,125;3\n4,750;4\n");

  gui_launch (fixture, "recurrence --column a --threshold 1 --skip 9", path);
  gui_settle (fixture);
  g_assert_true (gui_shows (gui_find (fixture->window, "banner"), "Import Preview"));

  gui_activate (fixture, "reading-options");
  gui_type (gui_get_dialog (fixture), "skip", "0");
  g_signal_emit_by_name (gui_find (gui_get_dialog (fixture), "read"), "clicked");
  gui_settle (fixture);

  /* The command line's run waits until the reader has what it asks for. */
  g_assert_null (assay_document_get_current (fixture->document));
  WAIT_UNTIL (gui_is_marked (gui_get_dialog (fixture), "decimal"));
  gtk_drop_down_set_selected (
      gui_find (gui_find (gui_get_dialog (fixture), "decimal"), "GtkDropDown"), 2);
  g_signal_emit_by_name (gui_find (gui_get_dialog (fixture), "read"), "clicked");
  gui_settle (fixture);
  gui_assert_value (fixture, "vectors", "4");
}

static void
test_read_again (Fixture *fixture)
{
  gui_run_short_series (fixture);
  g_free (gui_write_series (fixture, "short.csv", 100));
  gui_activate (fixture, "read-again");
  gui_settle (fixture);
  g_assert_true (assay_document_is_stale (fixture->document));

  gui_activate (fixture, "run");
  gui_settle (fixture);
  gui_assert_value (fixture, "vectors", "99");
}

static void
test_second_input (Fixture *fixture)
{
  g_autofree char *path = gui_write_series (fixture, "other.csv", 120);

  gui_run_short_series (fixture);
  assay_document_open (fixture->document, path, NULL);
  gui_settle (fixture);
  g_assert_null (assay_document_get_result (fixture->document));

  /* Each source keeps its settings and its result. */
  g_signal_emit_by_name (gui_find (gui_find (fixture->window, "sources"), "short.csv"), "activate");
  gui_assert_value (fixture, "vectors", "299");

  g_autoptr (AssaySettings) settings =
      assay_settings_copy (assay_document_get_current (fixture->document)->chosen->settings);

  assay_settings_set (settings, "cross", "level");
  assay_document_set_settings (fixture->document, settings);
  gtk_drop_down_set_selected (gui_find (gui_find (fixture->window, "second_card"), "GtkDropDown"),
                              2);
  gui_activate (fixture, "run");
  gui_settle (fixture);
  gui_assert_value (fixture, "vectors_second", "119");

  assay_document_close (fixture->document, assay_document_get_current (fixture->document)->second);
  g_assert_true (assay_document_is_stale (fixture->document));
}

static void
test_bad_usage (void)
{
  static const char *const lines[] = { "--bogus", "recurrence", "recurrence a b c",
                                       "recurrence a --dimension 0" };

  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++)
    {
      g_auto (GStrv) words = g_strsplit (lines[i], " ", -1);
      g_autoptr (GError) error = NULL;
      const AssayPlugin *plugin = NULL;

      g_assert_null (assay_command_line_parse ((const char *const *) words, &plugin, &error));
      g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_USAGE);
    }

  g_autoptr (GError) error = NULL;
  const AssayPlugin *plugin = NULL;

  g_assert_null (assay_command_line_parse ((const char *[]){ "regresion", "a", "--x", "1", NULL },
                                           &plugin, &error));
  assert_contains (error->message, "no analysis named “regresion”");
}

static void
test_help (Fixture *fixture)
{
  const AssayPlugin *plugin = assay_registry_find ("recurrence", NULL);

  gui_run_short_series (fixture);
  gui_activate (fixture, "help");
  g_assert_true (gui_shows (gui_get_dialog (fixture), plugin->source));
  for (const AssayOption *option = plugin->options; option->name != NULL; option++)
    g_assert_true (gui_shows (gui_get_dialog (fixture), option->help));
}

int
main (int argc, char **argv)
{
  gui_test_init (&argc, &argv);
  gui_add_test ("/window/welcome", test_welcome);
  gui_add_test ("/window/example", test_example);
  gui_add_test ("/window/open", test_open);
  gui_add_test ("/window/drop", test_drop);
  gui_add_test ("/window/bad-file", test_bad_file);
  gui_add_test ("/window/cancel-loading", test_cancel_loading);
  gui_add_test ("/window/reading-options", test_reading_options);
  gui_add_test ("/window/read-again", test_read_again);
  gui_add_test ("/window/second-input", test_second_input);
  gui_add_test ("/window/help", test_help);
  g_test_add_func ("/window/bad-usage", test_bad_usage);
  return g_test_run ();
}
