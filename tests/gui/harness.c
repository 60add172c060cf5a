#include "harness.h"

#include <dlfcn.h>
#include <glib/gstdio.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "application.h"
#include "command-line.h"
#include "engine/background.h"
#include "parts.h"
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

typedef gboolean (*Match) (GtkWidget *widget, const char *text);

static GtkWidget *
search (GtkWidget *root, Match match, const char *text)
{
  GtkWidget *found = NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (root); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = match (child, text) ? child : search (child, match, text);
  return found;
}

static gboolean
is_named (GtkWidget *widget, const char *name)
{
  return g_str_equal (gtk_widget_get_name (widget), name)
         || g_strcmp0 (gtk_buildable_get_buildable_id (GTK_BUILDABLE (widget)), name) == 0
         || (GTK_IS_ACTIONABLE (widget)
             && g_strcmp0 (gtk_actionable_get_action_name (GTK_ACTIONABLE (widget)), name) == 0);
}

gpointer
gui_find (gpointer root, const char *name)
{
  GtkWidget *found = search (root, is_named, name);

  if (found == NULL)
    g_error ("There is no widget “%s”", name);
  return found;
}

static gboolean
is_label_with (GtkWidget *widget, const char *text)
{
  if (!GTK_IS_LABEL (widget) || strstr (gtk_label_get_text (GTK_LABEL (widget)), text) == NULL)
    return FALSE;
  for (; !GTK_IS_ROOT (widget); widget = gtk_widget_get_parent (widget))
    if (!gtk_widget_get_visible (widget) || !gtk_widget_get_child_visible (widget))
      return FALSE;
  return TRUE;
}

gboolean
gui_shows (gpointer root, const char *text)
{
  return search (root, is_label_with, text) != NULL;
}

GtkLabel *
gui_find_label (gpointer root, const char *text)
{
  GtkWidget *found = search (root, is_label_with, text);

  if (found == NULL)
    g_error ("No label reads “%s”", text);
  return GTK_LABEL (found);
}

void
gui_type (gpointer root, const char *option, const char *text)
{
  gtk_editable_set_text (gui_find (gui_find (root, option), "GtkEntry"), text);
}

static gboolean
has_label (GtkWidget *widget, const char *text)
{
  return GTK_IS_LABEL (widget) && g_str_equal (gtk_label_get_text (GTK_LABEL (widget)), text);
}

static gboolean
is_button_with (GtkWidget *widget, const char *text)
{
  return GTK_IS_BUTTON (widget) && gtk_widget_get_mapped (widget)
         && search (widget, has_label, text) != NULL;
}

GtkWidget *
gui_find_button (gpointer root, const char *text)
{
  WAIT_UNTIL (search (root, is_button_with, text) != NULL);
  return search (root, is_button_with, text);
}

static GtkWidget *
find_picker (gpointer root, const char *name)
{
  return gui_find (gui_find (root, name), "AssayColumnPicker");
}

/* GDK cannot place a popover that points off the screen. */
static gboolean
bring_into_window (GtkWidget *widget)
{
  GtkWidget *window = GTK_WIDGET (gtk_widget_get_root (widget));
  graphene_rect_t bounds;

  if (!gtk_widget_get_mapped (widget) || !gtk_widget_compute_bounds (widget, window, &bounds)
      || bounds.origin.y + bounds.size.height <= (float) gtk_widget_get_height (window))
    return TRUE;
  assay_widget_scroll_into_view (widget);
  return FALSE;
}

void
gui_pick (gpointer root, const char *name, const char *column)
{
  WAIT_UNTIL (bring_into_window (find_picker (root, name)));

  GtkWidget *picker = find_picker (root, name);

  gtk_menu_button_popup (gui_find (picker, "button"));

  GtkWidget *label = search (gui_find (picker, "list"), has_label, column);

  g_assert_nonnull (label);
  g_signal_emit_by_name (gtk_widget_get_ancestor (label, GTK_TYPE_LIST_BOX_ROW), "activate");
}

gboolean
gui_is_marked (gpointer root, const char *option)
{
  return search (gui_find (root, option), (Match) gtk_widget_has_css_class, "invalid") != NULL;
}

static void
keep_result_cb (GObject *object, GAsyncResult *result, gpointer place)
{
  *(GAsyncResult **) place = g_object_ref (result);
}

char *
gui_read_clipboard (void)
{
  GdkClipboard *clipboard = gdk_display_get_clipboard (gdk_display_get_default ());
  g_autoptr (GAsyncResult) result = NULL;

  gdk_clipboard_read_text_async (clipboard, NULL, keep_result_cb, &result);
  WAIT_UNTIL (result != NULL);
  return gdk_clipboard_read_text_finish (clipboard, result, NULL);
}

static gboolean
try_shortcuts (GListModel *shortcuts, GtkWidget *widget, const char *accelerator)
{
  for (guint i = 0; i < g_list_model_get_n_items (shortcuts); i++)
    {
      g_autoptr (GtkShortcut) shortcut = g_list_model_get_item (shortcuts, i);
      g_autofree char *keys = gtk_shortcut_trigger_to_string (gtk_shortcut_get_trigger (shortcut));

      if (g_str_equal (keys, accelerator)
          && gtk_shortcut_action_activate (gtk_shortcut_get_action (shortcut),
                                           GTK_SHORTCUT_ACTION_EXCLUSIVE, widget,
                                           gtk_shortcut_get_arguments (shortcut)))
        return TRUE;
    }
  return FALSE;
}

void
gui_press (gpointer widget, const char *accelerator)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_SHORTCUT_CONTROLLER (controller)
          && try_shortcuts (G_LIST_MODEL (controller), widget, accelerator))
        return;
    }
  g_error ("Nothing took the key %s", accelerator);
}

gpointer
gui_find_controller (gpointer widget, GType type)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      /* The widget keeps it alive. */
      if (G_OBJECT_TYPE (controller) == type)
        return controller;
    }
  g_error ("There is no %s", g_type_name (type));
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

/* GTK's file chooser races with itself when a program sets its folder. These two take the place of
 * GTK's functions at link time, so that it is never shown and gives the answer that a test wants.
 */
static GtkNativeDialog *shown_chooser;
static GListStore *chosen_files;
static void (*real_show) (GtkNativeDialog *self);
static GListModel *(*real_get_files) (GtkFileChooser *chooser);

void
gui_use_real_chooser (void)
{
  *(gpointer *) &real_show = dlsym (RTLD_NEXT, "gtk_native_dialog_show");
  *(gpointer *) &real_get_files = dlsym (RTLD_NEXT, "gtk_file_chooser_get_files");
}

void
gtk_native_dialog_show (GtkNativeDialog *self)
{
  if (real_show != NULL)
    real_show (self);
  else
    shown_chooser = self;
}

GListModel *
gtk_file_chooser_get_files (GtkFileChooser *chooser)
{
  return real_get_files != NULL ? real_get_files (chooser)
                                : G_LIST_MODEL (g_object_ref (chosen_files));
}

void
gui_choose_file (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);

  WAIT_UNTIL (shown_chooser != NULL);
  chosen_files = g_list_store_new (G_TYPE_FILE);
  g_list_store_append (chosen_files, file);
  g_signal_emit_by_name (g_steal_pointer (&shown_chooser), "response", GTK_RESPONSE_ACCEPT);
  g_clear_object (&chosen_files);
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

void
gui_drop_file (gpointer widget, const char *path)
{
  GtkDropTarget *target = gui_find_controller (widget, GTK_TYPE_DROP_TARGET);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_auto (GValue) value = G_VALUE_INIT;
  gboolean taken = FALSE;

  g_value_init (&value, GDK_TYPE_FILE_LIST);
  g_value_set_boxed (&value, &(GSList){ file });
  g_signal_emit_by_name (target, "drop", &value, 0.0, 0.0, &taken);
  g_assert_true (taken);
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
