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

static void
report (AssayWindow *self, const char *news, gboolean is_stale, const GError *error)
{
  if (error == NULL && is_stale)
    assay_document_note (self->document,
                         _ ("What you exported or copied was out of date. It comes from an earlier "
                            "run, and may not match the options that are set."));
  assay_window_toast (self, error == NULL ? news : NULL, NULL);
  if (error != NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    assay_document_report (self->document, error->message);
}

/* An export under way. It goes on if the window closes, and the process waits for it. */
typedef struct
{
  AssayWindow *window; /* Weak. */
  GApplication *application;
  char *name;
  gboolean is_stale;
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

  report (self, news, export->is_stale, error);
}

static void
start_export (AssayWindow *self, AssayExportJob *job, const char *path)
{
  Export *export = g_new0 (Export, 1);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();

  export->name = g_filename_display_basename (path);
  export->is_stale = is_out_of_date (job);
  export->application = G_APPLICATION (gtk_window_get_application (GTK_WINDOW (self)));
  g_application_hold (export->application);
  g_set_weak_pointer (&export->window, self);

  g_autofree char *news = g_strdup_printf (_ ("Exporting “%s”…"), export->name);

  g_object_set_data_full (G_OBJECT (self), LAST_EXPORT, g_strdup (path), g_free);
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

/* The project's file if it has one, and then all that it reads. */
static GPtrArray *
list_own_files (AssayWindow *self)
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

  job->spared = list_own_files (self);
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

typedef struct
{
  AssayWindow *window; /* Weak. */
  GCancellable *cancellable;
  gboolean is_text, is_stale;
  const char *news;
} Copy;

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

static void
copied_cb (GObject *object, GAsyncResult *result, gpointer data)
{
  g_autofree Copy *copy = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = assay_export_job_copy_finish (result, &error);
  g_autoptr (GCancellable) cancellable = copy->cancellable;
  AssayWindow *self = copy->window;

  g_clear_weak_pointer (&copy->window);
  if (self == NULL || g_object_get_data (G_OBJECT (self), NEWEST_COPY) != cancellable)
    return;

  if (bytes != NULL)
    {
      g_autoptr (GdkContentProvider) content = make_content (bytes, copy->is_text);

      gdk_clipboard_set_content (gtk_widget_get_clipboard (GTK_WIDGET (self)), content);
    }
  report (self, copy->news, copy->is_stale, error);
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
  Copy *copy = g_new0 (Copy, 1);

  copy->cancellable = g_cancellable_new ();
  copy->is_text = job->table != NULL;
  copy->is_stale = is_out_of_date (job);
  copy->news = job->table != NULL   ? _ ("Copied the table")
               : job->image != NULL ? _ ("Copied the image")
                                    : _ ("Copied the figure");
  g_set_weak_pointer (&copy->window, self);
  g_object_set_data_full (G_OBJECT (self), NEWEST_COPY, g_object_ref (copy->cancellable), abandon);

  job->format = ASSAY_FIGURE_PNG;
  job->image_format = ASSAY_IMAGE_PNG;
  assay_window_toast (self, _ ("Copying…"), copy->cancellable);
  assay_export_job_copy_async (job, copy->cancellable, copied_cb, copy);
}
