/* Choosing, dropping and exporting files. */
#include <glib/gi18n-lib.h>
#include <string.h>

#include "batch-window.h"
#include "data/image/write.h"
#include "model/export-job.h"
#include "window-private.h"

/* Opening */

static void
open_file (AssayWindow *self, GFile *file)
{
  g_autofree char *path = g_file_get_path (file);

  if (path != NULL)
    assay_document_open (self->document, path, NULL);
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

static GtkFileChooser *
make_chooser (AssayWindow *self, const char *title, GtkFileChooserAction action, const char *accept,
              GCallback response)
{
  g_clear_object (&self->chooser);
  self->chooser = gtk_file_chooser_native_new (title, GTK_WINDOW (self), action, accept, NULL);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (self->chooser), TRUE);
  g_signal_connect_swapped (self->chooser, "response", response, self);
  return GTK_FILE_CHOOSER (self->chooser);
}

static void
open_response_cb (AssayWindow *self, int response)
{
  g_autoptr (GtkFileChooserNative) chooser = g_steal_pointer (&self->chooser);

  if (response != GTK_RESPONSE_ACCEPT)
    return;

  g_autoptr (GListModel) files = gtk_file_chooser_get_files (GTK_FILE_CHOOSER (chooser));

  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);

      open_file (self, file);
    }
}

/* There is no filter, since the reader tells a format by its content. */
static void
open_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  GtkFileChooser *chooser = make_chooser (window, _ ("Open Data"), GTK_FILE_CHOOSER_ACTION_OPEN,
                                          _ ("_Open"), G_CALLBACK (open_response_cb));

  gtk_file_chooser_set_select_multiple (chooser, TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

/* Exporting */

/* An export under way. It goes on if the window closes, and the process waits for it. */
typedef struct
{
  AssayWindow *window; /* Weak. */
  GApplication *application;
  char *name;
} Export;

static void
exported_cb (GObject *object, GAsyncResult *result, gpointer data)
{
  g_autofree Export *export = data;
  g_autofree char *name = export->name;
  g_autofree char *news = g_strdup_printf (_ ("Exported “%s”"), name);
  g_autoptr (GError) error = NULL;
  const gboolean written = assay_export_job_run_finish (result, &error);
  AssayWindow *self = export->window;

  g_clear_weak_pointer (&export->window);
  g_application_release (export->application);
  if (self == NULL)
    {
      if (!written)
        g_printerr ("assay: %s\n", error->message);
      return;
    }

  assay_window_toast (self, written ? news : NULL, NULL);
  if (!written && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    assay_document_report (self->document, error->message);
}

static void
start_export (AssayWindow *self, AssayExportJob *job, const char *path)
{
  Export *export = g_new0 (Export, 1);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();

  export->name = g_filename_display_basename (path);
  export->application = G_APPLICATION (gtk_window_get_application (GTK_WINDOW (self)));
  g_application_hold (export->application);
  g_set_weak_pointer (&export->window, self);

  g_autofree char *news = g_strdup_printf (_ ("Exporting “%s”…"), export->name);

  assay_window_toast (self, news, cancellable);
  assay_export_job_run_async (job, path, cancellable, exported_cb, export);
}

static void
export_response_cb (AssayWindow *self, int response)
{
  g_autoptr (GtkFileChooserNative) chooser = g_steal_pointer (&self->chooser);

  if (response != GTK_RESPONSE_ACCEPT)
    return;

  g_autoptr (GListModel) files = gtk_file_chooser_get_files (GTK_FILE_CHOOSER (chooser));
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);
  g_autofree char *path = file != NULL ? g_file_get_path (file) : NULL;

  if (path != NULL)
    start_export (self, g_object_steal_data (G_OBJECT (chooser), "job"), path);
  else
    assay_document_report (self->document, _ ("Choose a folder on this computer to export to."));
}

/* The job is made before the chooser opens, so what was on screen then is what is written.
 * `name` is NULL to choose a folder. */
static void
ask_where (AssayWindow *self, AssayExportJob *job, const char *title, const char *name,
           const char *suffix)
{
  GtkFileChooser *chooser = make_chooser (self, title,
                                          name != NULL ? GTK_FILE_CHOOSER_ACTION_SAVE
                                                       : GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                                          _ ("_Export"), G_CALLBACK (export_response_cb));

  if (name != NULL)
    {
      g_autofree char *file_name = g_strconcat (name, ".", suffix, NULL);

      gtk_file_chooser_set_current_name (chooser, file_name);
    }
  g_object_set_data_full (G_OBJECT (chooser), "job", job, (GDestroyNotify) assay_export_job_free);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

static AssayExportJob *
make_job (AssayWindow *self)
{
  return assay_export_job_new (assay_document_get_result (self->document));
}

static void
export_figure_cb (GSimpleAction *action, GVariant *format, gpointer window)
{
  AssayWindow *self = window;
  AssayExportJob *job = make_job (self);
  const char *suffix = g_variant_get_string (format, NULL);

  job->figure = assay_pages_get_figure (self->pages);
  job->viewport = assay_pages_dup_viewport (self->pages);
  assay_export_job_set_format (job, suffix);
  ask_where (self, job, _ ("Export Figure"), assay_figure_get_name (job->figure), suffix);
}

static void
export_table_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  AssayWindow *self = window;
  AssayExportJob *job = make_job (self);
  const AssayNamedTable *table = assay_pages_get_table (self->pages);

  job->table = table->table;
  ask_where (self, job, _ ("Export Table"), table->name, "csv");
}

/* The format is named by its suffix, or by "" for the one that the analysis chose. */
static void
export_image_cb (GSimpleAction *action, GVariant *format, gpointer window)
{
  AssayWindow *self = window;
  AssayExportJob *job = make_job (self);
  const AssayNamedImage *image = assay_pages_get_image (self->pages);
  g_autofree char *ending = g_strconcat ("image.", g_variant_get_string (format, NULL), NULL);
  g_autofree char *stem = g_strdup (assay_document_get_current (self->document)->title);
  char *dot = strrchr (stem, '.');

  if (dot != NULL && dot != stem)
    *dot = '\0';

  g_autofree char *name = g_strconcat (g_strdelimit (stem, "/", '-'), "-", image->name, NULL);

  job->image = image->stack;
  job->image_format = assay_image_format_for_path (ending, image->format);
  ask_where (self, job, _ ("Export Image"), name,
             assay_image_format_get_suffix (job->image_format));
}

static void
export_all_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ask_where (window, make_job (window), _ ("Export Everything"), NULL, NULL);
}

/* Many images at once */

static void
batch_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  AssayDocument *document = ASSAY_WINDOW (window)->document;
  g_autoptr (AssayOrder) order = assay_source_make_order (
      assay_document_get_current (document), assay_document_get_engine_settings (document));

  /* An image that an option names, such as a clean original, goes with the current one alone. */
  for (const AssayOption *option = order->plugin->options; option->name != NULL; option++)
    if (option->type == ASSAY_OPTION_FILE && option->file_kind == ASSAY_FILE_IMAGE)
      assay_settings_set (order->settings, option->name, NULL);
  assay_batch_window_present (window, order->plugin, order->settings, NULL);
}

void
assay_window_launch (AssayWindow *self, const AssayPlugin *plugin, const AssayCommand *command)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (guint i = 0; i < command->paths->len; i++)
    g_strv_builder_add (builder, command->paths->pdata[i]);

  g_auto (GStrv) paths = g_strv_builder_end (builder);

  if (plugin != NULL && plugin->takes_images && assay_paths_are_batch ((const char *const *) paths))
    assay_batch_window_present (GTK_WINDOW (self), plugin, command->settings,
                                (const char *const *) paths);
  else
    assay_document_launch (self->document, plugin, command->paths, command->settings);
}

void
assay_window_init_files (AssayWindow *self)
{
  static const GActionEntry actions[] = {
    { "open", open_cb },
    { "export-figure", export_figure_cb, "s" },
    { "export-table", export_table_cb },
    { "export-image", export_image_cb, "s" },
    { "export-all", export_all_cb },
    { "batch", batch_cb },
  };
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  g_signal_connect_swapped (target, "drop", G_CALLBACK (drop_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self->toasts), GTK_EVENT_CONTROLLER (target));
}
