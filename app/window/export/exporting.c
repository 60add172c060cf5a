/* The Export menu. */
#include <glib/gi18n-lib.h>
#include <string.h>

#include "batch-window.h"
#include "data/image/write.h"
#include "model/export-job.h"
#include "parts.h"
#include "window-private.h"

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
  GtkFileChooser *chooser = assay_window_make_chooser (
      self, title,
      name != NULL ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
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

static void
update_actions (AssayWindow *self)
{
  const AssaySource *source = assay_document_get_current (self->document);

  assay_window_enable (self, "export-figure", assay_pages_get_figure (self->pages) != NULL);
  assay_window_enable (self, "export-table", assay_pages_get_table (self->pages) != NULL);
  assay_window_enable (self, "export-image", assay_pages_get_image (self->pages) != NULL);
  assay_window_enable (self, "batch",
                       assay_document_can_run (self->document) && assay_source_is_image (source));
  assay_window_enable (self, "export-all", assay_document_get_result (self->document) != NULL);
}

void
assay_window_init_export (AssayWindow *self)
{
  static const GActionEntry actions[] = {
    { "export-figure", export_figure_cb, "s" },
    { "export-table", export_table_cb },
    { "export-image", export_image_cb, "s" },
    { "export-all", export_all_cb },
    { "batch", batch_cb },
  };
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (ASSAY_UI ("export-menu"));

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  gtk_menu_button_set_menu_model (self->export_button,
                                  G_MENU_MODEL (gtk_builder_get_object (builder, "export_menu")));
  g_signal_connect_object (self->pages, "shown", G_CALLBACK (update_actions), self,
                           G_CONNECT_SWAPPED);
  assay_document_watch (self->document, self, NULL, G_CALLBACK (update_actions));
  update_actions (self);
}
