#include "harness.h"

#include <glib/gstdio.h>
#include <math.h>
#include <stdlib.h>

#include "application.h"
#include "command-line.h"
#include "engine/background.h"
#include "preferences.h"

#define PATIENCE_SECONDS 90

static GtkApplication *application;
static char *state_folder;

static gboolean
wake_cb (gpointer data)
{
  return G_SOURCE_CONTINUE;
}

static void
remove_tree (const char *path)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  const char *name;

  while (folder != NULL && (name = g_dir_read_name (folder)) != NULL)
    {
      g_autofree char *child = g_build_filename (path, name, NULL);

      remove_tree (child);
    }
  g_assert_no_errno (g_remove (path));
}

static void
remove_state_folder (void)
{
  remove_tree (state_folder);
}

static void
put_programs_on_path (const char *test)
{
  g_autofree char *self = g_canonicalize_filename (test, NULL);
  g_autofree char *app = g_canonicalize_filename ("../../../app", self);
  g_autofree char *path = g_strdup_printf ("%s/cli:%s/window:%s", app, app, g_getenv ("PATH"));

  g_setenv ("PATH", path, TRUE);
}

void
gui_test_init (int *argc, char ***argv)
{
  /* Drafts must not mix with the user's, nor with those of another test. */
  state_folder = g_dir_make_tmp ("assay-state-XXXXXX", NULL);
  g_setenv ("XDG_STATE_HOME", state_folder, TRUE);
  atexit (remove_state_folder);
  put_programs_on_path ((*argv)[0]);
  g_test_init (argc, argv, NULL);

  /* Also when a test is started by hand, since each resets the preferences. */
  g_setenv ("GSETTINGS_BACKEND", "memory", TRUE);
  application = assay_application_new ();
  g_assert_true (g_application_register (G_APPLICATION (application), NULL, NULL));
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE,
                "gtk-recent-files-enabled", FALSE, NULL);

  /* Some conditions change on other threads, with no event to end an iteration. */
  g_timeout_add (10, wake_cb, NULL);
}

void
gui_iterate (gint64 began, const char *awaited)
{
  if (g_get_monotonic_time () - began > (gint64) PATIENCE_SECONDS * G_USEC_PER_SEC)
    g_error ("Gave up waiting at %s", awaited);
  g_main_context_iteration (NULL, TRUE);
}

static void
reset_preferences (void)
{
  g_autoptr (GSettingsSchema) schema = NULL;

  g_object_get (assay_preferences_get (), "settings-schema", &schema, NULL);

  g_auto (GStrv) keys = g_settings_schema_list_keys (schema);
  for (char **key = keys; *key != NULL; key++)
    g_settings_reset (assay_preferences_get (), *key);
}

static void
run_with_window (gconstpointer test)
{
  Fixture fixture = { .folder = g_dir_make_tmp ("assay-gui-XXXXXX", NULL) };

  g_set_weak_pointer (&fixture.window, assay_window_new (application));
  fixture.document = assay_window_get_document (fixture.window);

  /* Whether a run is quick must not depend on how busy the machine is. */
  assay_document_set_quick_seconds (fixture.document, 0);
  gtk_window_present (GTK_WINDOW (fixture.window));
  WAIT_UNTIL (assay_document_get_gpus (fixture.document) != NULL);

  ((GuiTest) test) (&fixture);

  if (fixture.window != NULL)
    gtk_window_destroy (GTK_WINDOW (fixture.window));
  WAIT_UNTIL (fixture.window == NULL);
  assay_background_drain ();
  reset_preferences ();
  remove_tree (fixture.folder);
  g_free (fixture.folder);
}

void
gui_add_test (const char *path, GuiTest test)
{
  g_test_add_data_func (path, (gconstpointer) test, run_with_window);
}

gboolean
gui_is_enabled (Fixture *fixture, const char *action)
{
  return g_action_group_get_action_enabled (G_ACTION_GROUP (fixture->window), action);
}

void
gui_activate (Fixture *fixture, const char *action)
{
  g_autofree char *name = NULL;
  g_autoptr (GVariant) target = NULL;

  g_assert_true (g_action_parse_detailed_name (action, &name, &target, NULL));
  g_assert_true (gui_is_enabled (fixture, name));
  g_action_group_activate_action (G_ACTION_GROUP (fixture->window), name, target);
}

char *
gui_write_file (Fixture *fixture, const char *name, const char *content)
{
  char *path = g_build_filename (fixture->folder, name, NULL);

  g_assert_true (
      g_file_set_contents_full (path, content, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
  return path;
}

char *
gui_write_series (Fixture *fixture, const char *name, guint rows)
{
  g_autoptr (GString) text = g_string_new ("level\n");

  for (guint i = 0; i < rows; i++)
    g_string_append_printf (text, "%ld\n", lround (500 * sin (i * 0.3) + 300 * sin (i * 0.071)));
  return gui_write_file (fixture, name, text->str);
}

void
gui_launch (Fixture *fixture, const char *words, const char *path)
{
  g_auto (GStrv) given = g_strsplit (words, " ", -1);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autoptr (GError) error = NULL;
  const AssayPlugin *plugin = NULL;

  g_strv_builder_add_many (builder, given[0], path, NULL);
  g_strv_builder_addv (builder, (const char **) given + 1);

  g_auto (GStrv) line = g_strv_builder_end (builder);
  g_autoptr (AssayCommand) command =
      assay_command_line_parse ((const char *const *) line, &plugin, &error);

  g_assert_no_error (error);
  assay_window_launch (fixture->window, plugin, command);
}

void
gui_open (Fixture *fixture, const char *name, const char *content)
{
  g_autofree char *path = gui_write_file (fixture, name, content);

  gui_activate (fixture, "open");
  gui_choose_file (path);
  gui_settle (fixture);
}

static gboolean
is_previewed (Fixture *fixture)
{
  const AssaySource *source = assay_document_get_current (fixture->document);

  return source == NULL || assay_source_is_previewed (source);
}

void
gui_settle (Fixture *fixture)
{
  WAIT_UNTIL (!gui_is_enabled (fixture, "cancel") && is_previewed (fixture));
}

void
gui_run_short_series (Fixture *fixture)
{
  g_autofree char *path = gui_write_series (fixture, "short.csv", 300);

  gui_launch (fixture, "recurrence --dimension 2 --threshold 90", path);
  gui_settle (fixture);
  gui_assert_value (fixture, "vectors", "299");
}

void
gui_start_endless_run (Fixture *fixture)
{
  g_autofree char *path = gui_write_series (fixture, "long.csv", 1000000);

  gui_launch (fixture, "recurrence --rows 1:300 --threshold 90 --device cpu --threads 1", path);
  gui_settle (fixture);
  gui_assert_value (fixture, "vectors", "300");
  gui_type (fixture->window, "rows", "");
  gui_activate (fixture, "run");
  WAIT_UNTIL (gui_shows (gui_find (fixture->window, "run_bar"), "Cancel"));
}

void
gui_assert_value (Fixture *fixture, const char *name, const char *expected)
{
  GtkWidget *row = gui_find (gui_find (fixture->window, "results"), name);
  GtkWidget *label = gtk_widget_get_last_child (gtk_widget_get_first_child (row));

  g_assert_cmpstr (gtk_label_get_text (GTK_LABEL (label)), ==, expected);
  g_assert_true (gtk_widget_is_visible (label));
}

char *
gui_export (Fixture *fixture, const char *action, const char *name)
{
  char *path = g_build_filename (fixture->folder, name, NULL);
  g_autofree char *news = g_strdup_printf ("Exported “%s”", name);

  gui_activate (fixture, action);
  gui_choose_file (path);
  WAIT_UNTIL (gui_shows (fixture->window, news) || assay_document_get_problem (fixture->document));
  return path;
}

GtkWindow *
gui_find_dialog (Fixture *fixture)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (GList *window = windows; window != NULL; window = window->next)
    if (gtk_window_get_transient_for (window->data) == GTK_WINDOW (fixture->window))
      return window->data;
  return NULL;
}

GtkWindow *
gui_get_dialog (Fixture *fixture)
{
  g_assert_nonnull (gui_find_dialog (fixture));
  return gui_find_dialog (fixture);
}
