/* Choosing, dropping, pasting and closing data. */
#include <glib/gi18n-lib.h>

#include "batch-window.h"
#include "model/project/file.h"
#include "model/sources.h"
#include "opening.h"
#include "project/project.h"
#include "recent.h"
#include "window-private.h"

void
assay_window_open_path (AssayWindow *self, const char *path)
{
  if (assay_path_names_project (path))
    {
      assay_window_open_project (self, path);
      return;
    }
  assay_recent_add (path);
  assay_document_open (self->document, path, NULL);
}

static void
open_file (AssayWindow *self, GFile *file)
{
  g_autofree char *path = g_file_get_path (file);

  if (path != NULL)
    assay_window_open_path (self, path);
  else
    assay_document_report (self->document,
                           _ ("Only local files can be opened. Copy it to this computer first."));
}

static gboolean
drop_cb (AssayWindow *self, const GValue *value)
{
  for (const GSList *file = g_value_get_boxed (value); file != NULL; file = file->next)
    open_file (self, file->data);
  return TRUE;
}

static void
open_response_cb (AssayWindow *self, int response)
{
  g_autoslist (GFile) files = assay_chooser_take_files (&self->chooser, response);

  for (const GSList *file = files; file != NULL; file = file->next)
    open_file (self, file->data);
}

/* There is no filter, since the reader tells a format by its content. */
static void
open_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  GtkFileChooser *chooser =
      assay_window_make_chooser (window, _ ("Open Data"), GTK_FILE_CHOOSER_ACTION_OPEN, _ ("_Open"),
                                 G_CALLBACK (open_response_cb));

  gtk_file_chooser_set_select_multiple (chooser, TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

void
assay_window_close_source (AssayWindow *self, const AssaySource *source)
{
  g_autofree char *title = g_strdup (source->title);
  guint before = 0, after = 0;

  assay_document_get_runs (self->document, &before);
  assay_document_close (self->document, source);
  assay_document_get_runs (self->document, &after);
  if (after == before)
    return;

  g_autofree char *words = g_strdup_printf (
      g_dngettext (NULL, "Closed “%s” with %u run. Ctrl+Z brings them back.",
                   "Closed “%s” with %u runs. Ctrl+Z brings them back.", before - after),
      title, before - after);

  assay_window_toast (self, words);
}

static void
close_source_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  assay_window_close_source (window, assay_document_get_current (ASSAY_WINDOW (window)->document));
}

static void
read_again_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  AssayDocument *document = ASSAY_WINDOW (window)->document;

  assay_document_open_origin (document, assay_document_get_current (document)->origin);
}

static void
pasted_cb (GObject *clipboard, GAsyncResult *result, gpointer data)
{
  g_autoptr (AssayDocument) document = data;
  g_autofree char *text = gdk_clipboard_read_text_finish (GDK_CLIPBOARD (clipboard), result, NULL);

  if (text != NULL && *text != '\0')
    assay_document_paste (document, text);
  else
    assay_document_report (document, _ ("The clipboard holds no text. Copy some cells of a "
                                        "spreadsheet, or lines of a table, and paste again."));
}

static void
paste_table_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  gdk_clipboard_read_text_async (gtk_widget_get_clipboard (window), NULL, pasted_cb,
                                 g_object_ref (ASSAY_WINDOW (window)->document));
}

void
assay_window_launch (AssayWindow *self, const AssayPlugin *plugin, const AssayCommand *command)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autoptr (AssaySettings) no_settings = assay_settings_new ();

  for (guint i = 0; i < command->paths->len; i++)
    g_strv_builder_add (builder, command->paths->pdata[i]);

  g_auto (GStrv) paths = g_strv_builder_end (builder);

  if (plugin != NULL && plugin->takes_images && assay_paths_are_batch ((const char *const *) paths))
    assay_batch_window_present (self, plugin, command->settings, (const char *const *) paths);
  else if (plugin == NULL && assay_settings_equal (command->settings, no_settings))
    for (char **path = paths; *path != NULL; path++)
      assay_window_open_path (self, *path);
  else
    {
      for (char **path = paths; *path != NULL; path++)
        assay_recent_add (*path);
      assay_keeper_note_command (assay_window_get_keeper (self), command->settings);
      assay_document_launch (self->document, plugin, command->paths, command->settings);
    }
}

static void
update_actions (AssayWindow *self)
{
  const AssaySource *source = assay_document_get_current (self->document);

  assay_window_enable (self, "close-source", source != NULL);
  assay_window_enable (self, "read-again",
                       source != NULL && source->origin->kind == ASSAY_ORIGIN_FILE);
}

void
assay_window_init_sources (AssayWindow *self)
{
  static const GActionEntry actions[] = {
    { "open", open_cb },
    { "close-source", close_source_cb },
    { "read-again", read_again_cb },
    { "paste-table", paste_table_cb },
  };
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  g_signal_connect_swapped (target, "drop", G_CALLBACK (drop_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self->toasts), GTK_EVENT_CONTROLLER (target));
  assay_document_watch (self->document, self, NULL, G_CALLBACK (update_actions));
  update_actions (self);
  assay_window_init_open_menu (self);
  assay_window_init_importing (self);
  assay_window_init_reloading (self);
  assay_window_init_chaining (self);
}
