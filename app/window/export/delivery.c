#include "delivery.h"

#include <glib/gi18n-lib.h>

#include "model/project/links.h"
#include "project/project.h"
#include "window-private.h"

/* The key of the path that the window last exported to. */
#define LAST_EXPORT "assay-last-export"

AssayExportJob *
assay_window_make_export_job (AssayWindow *self)
{
  AssayExportJob *job = assay_export_job_new (assay_document_get_result (self->document));

  job->is_stale = assay_document_is_stale (self->document);
  return job;
}

AssayExportJob *
assay_window_make_figure_job (AssayWindow *self)
{
  AssayExportJob *job = assay_window_make_export_job (self);
  guint n = 0;
  const AssayFigure *const *figures =
      job->result != NULL ? assay_result_get_figures (job->result, &n) : NULL;

  for (guint i = 0; i < n; i++)
    if (figures[i] == assay_pages_get_figure (self->pages))
      return job;
  g_clear_pointer (&job->result, assay_result_unref);
  return job;
}

const AssaySettings *
assay_window_get_figure_style (AssayWindow *self)
{
  GHashTable *styles = assay_figure_view_get_styles (assay_pages_get_figure_view (self->pages));
  const char *name = assay_figure_get_name (assay_pages_get_figure (self->pages));

  return styles != NULL ? g_hash_table_lookup (styles, name) : NULL;
}

/* The tables of the pages Plot and Compare are not the result's. */
static gboolean
is_out_of_date (const AssayExportJob *job)
{
  if (!job->is_stale || job->result == NULL)
    return FALSE;

  guint n = 0;
  const AssayNamedTable *tables = assay_result_get_tables (job->result, &n);

  for (guint i = 0; i < n; i++)
    if (tables[i].table == job->table)
      return TRUE;
  return job->table == NULL;
}

/* An export or a copy under way. Each has a strip of its own, so that it can be cancelled whatever
 * else happens meanwhile. */
typedef struct
{
  gpointer errand;
  AssayProgress *progress;
  GtkWidget *strip; /* The window's. */
  char *news;
  gboolean is_text, is_stale;
} Delivery;

static GCancellable *
get_cancellable (const Delivery *delivery)
{
  return assay_progress_get_cancellable (delivery->progress);
}

static Delivery *
begin_delivery (AssayWindow *self, const AssayExportJob *job, const char *title, const char *news)
{
  Delivery *delivery = g_new (Delivery, 1);

  *delivery = (Delivery){ assay_window_begin_errand (self),
                          assay_progress_new (NULL),
                          g_object_new (ASSAY_TYPE_PROGRESS_STRIP, "name", "delivery", NULL),
                          g_strdup (news),
                          .is_text = job->table != NULL,
                          .is_stale = is_out_of_date (job) };
  gtk_widget_add_css_class (delivery->strip, "loading");
  gtk_box_append (self->notices, delivery->strip);
  assay_progress_strip_follow (ASSAY_PROGRESS_STRIP (delivery->strip), delivery->progress, title);
  g_signal_connect_object (delivery->strip, "cancel", G_CALLBACK (g_cancellable_cancel),
                           get_cancellable (delivery), G_CONNECT_SWAPPED);
  self->deliveries = g_slist_prepend (self->deliveries, delivery->progress);
  assay_window_toast (self, NULL);
  assay_window_update_actions (self);
  return delivery;
}

static gboolean
is_failure (const GError *error)
{
  return error != NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

/* Tells the user how it went. FALSE if the window has closed. */
static gboolean
end_delivery (Delivery *ended, const GError *error)
{
  g_autofree Delivery *delivery = ended;
  g_autoptr (AssayProgress) progress = delivery->progress;
  g_autofree char *news = delivery->news;
  AssayWindow *self = assay_window_end_errand (delivery->errand);

  if (self == NULL)
    return FALSE;
  gtk_box_remove (self->notices, delivery->strip);
  self->deliveries = g_slist_remove (self->deliveries, progress);
  assay_window_update_actions (self);
  if (error == NULL)
    assay_window_toast (self, news);
  if (is_failure (error))
    assay_document_report (self->document, error->message);
  else if (error == NULL && delivery->is_stale)
    assay_document_note (self->document,
                         _ ("What you exported or copied was out of date. It comes from an earlier "
                            "run, and may not match the options that are set."));
  return TRUE;
}

void
assay_window_cancel_deliveries (AssayWindow *self)
{
  for (const GSList *progress = self->deliveries; progress != NULL; progress = progress->next)
    assay_progress_cancel (progress->data);
}

void
assay_report_late_export (const GError *error)
{
  GtkWidget *window = gtk_application_window_new (GTK_APPLICATION (g_application_get_default ()));
  g_autofree char *markup = g_markup_escape_text (error->message, -1);

  g_object_set (window, "title", _ ("Assay"), "default-width", 520, "default-height", 360, "child",
                g_object_new (ADW_TYPE_STATUS_PAGE, "icon-name", "dialog-error-symbolic", "title",
                              _ ("The Export Failed"), "description", markup, NULL),
                NULL);
  gtk_window_present (GTK_WINDOW (window));
}

static void
exported_cb (GObject *object, GAsyncResult *result, gpointer delivery)
{
  g_autoptr (GError) error = NULL;

  assay_export_job_run_finish (result, &error);
  if (!end_delivery (delivery, error) && is_failure (error))
    assay_report_late_export (error);
  g_application_release (g_application_get_default ());
}

/* It goes on if the window closes, and the process waits for it. */
static void
start_export (AssayWindow *self, AssayExportJob *job, const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *title = g_strdup_printf (_ ("Exporting “%s”…"), name);
  g_autofree char *news = g_strdup_printf (_ ("Exported “%s”"), name);
  Delivery *delivery = begin_delivery (self, job, title, news);

  assay_window_dismiss_failure (self);
  g_application_hold (g_application_get_default ());
  g_object_set_data_full (G_OBJECT (self), LAST_EXPORT, g_strdup (path), g_free);
  assay_export_job_run_async (job, path, get_cancellable (delivery), exported_cb, delivery);
}

static void
export_response_cb (AssayWindow *self, int response)
{
  g_autoptr (GObject) chooser = g_object_ref (G_OBJECT (self->chooser));
  g_autoslist (GFile) files = assay_chooser_take_files (&self->chooser, response);

  if (files != NULL && g_file_peek_path (files->data) != NULL)
    start_export (self, g_object_steal_data (chooser, "job"), g_file_peek_path (files->data));
  else if (response == GTK_RESPONSE_ACCEPT)
    assay_document_report (self->document, _ ("Choose a folder on this computer to export to."));
}

GPtrArray *
assay_window_list_own_files (AssayWindow *self)
{
  AssayKeeper *keeper = assay_window_get_keeper (self);
  g_autoptr (AssayProject) project = assay_keeper_capture (keeper);
  GPtrArray *files = assay_project_list_files (project);

  if (assay_keeper_get_path (keeper) != NULL)
    g_ptr_array_insert (files, 0, g_strdup (assay_keeper_get_path (keeper)));
  return files;
}

void
assay_window_export_to_file (AssayWindow *self, AssayExportJob *job, const char *title,
                             const char *name, const char *suffix)
{
  GtkFileChooser *chooser = assay_window_make_chooser (
      self, title,
      name != NULL ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
      _ ("_Export"), G_CALLBACK (export_response_cb));
  const char *last = g_object_get_data (G_OBJECT (self), LAST_EXPORT);

  job->spared = assay_window_list_own_files (self);
  if (last != NULL || job->spared->len > 0)
    assay_chooser_start_near (chooser, last != NULL ? last : job->spared->pdata[0]);
  if (name != NULL)
    {
      g_autofree char *file_name = g_strconcat (name, ".", suffix, NULL);

      gtk_file_chooser_set_current_name (chooser, file_name);
    }
  g_object_set_data_full (G_OBJECT (chooser), "job", job, (GDestroyNotify) assay_export_job_free);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

/* The key of the window's newest copy, which is the one that the clipboard must end up with. */
#define NEWEST_COPY "assay-newest-copy"

static GdkContentProvider *
make_content (GBytes *bytes, gboolean is_text)
{
  /* The text of a table is followed by a zero byte. */
  if (is_text)
    return gdk_content_provider_new_typed (G_TYPE_STRING, g_bytes_get_data (bytes, NULL));
  return gdk_content_provider_new_for_bytes ("image/png", bytes);
}

/* One that was abandoned comes as cancelled. */
static void
copied_cb (GObject *object, GAsyncResult *result, gpointer data)
{
  Delivery *delivery = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = assay_export_job_copy_finish (result, &error);

  if (bytes != NULL)
    {
      g_autoptr (GdkContentProvider) content = make_content (bytes, delivery->is_text);

      gdk_clipboard_set_content (gdk_display_get_clipboard (gdk_display_get_default ()), content);
    }
  end_delivery (delivery, error);
}

static void
abandon (gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
  g_object_unref (cancellable);
}

void
assay_window_export_to_clipboard (AssayWindow *self, AssayExportJob *job)
{
  Delivery *delivery = begin_delivery (self, job, _ ("Copying…"),
                                       job->table != NULL   ? _ ("Copied the table")
                                       : job->image != NULL ? _ ("Copied the image")
                                                            : _ ("Copied the figure"));

  g_object_set_data_full (G_OBJECT (self), NEWEST_COPY, g_object_ref (get_cancellable (delivery)),
                          abandon);
  job->format = ASSAY_FIGURE_PNG;
  job->image_format = ASSAY_IMAGE_PNG;
  assay_export_job_copy_async (job, get_cancellable (delivery), copied_cb, delivery);
}
