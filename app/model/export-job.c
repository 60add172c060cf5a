#include "export-job.h"

#include <string.h>

#include "data/image/write.h"
#include "data/output.h"

AssayExportJob *
assay_export_job_new (const AssayResult *result)
{
  AssayExportJob *self = g_new (AssayExportJob, 1);

  *self = (AssayExportJob){ assay_result_ref (result), .format = ASSAY_FIGURE_PNG };
  return self;
}

void
assay_export_job_free (AssayExportJob *self)
{
  assay_result_unref (self->result);
  g_free (self->viewport);
  g_free (self->path);
  g_free (self);
}

void
assay_export_job_set_format (AssayExportJob *self, const char *suffix)
{
  for (AssayFigureFormat format = ASSAY_FIGURE_PNG; format <= ASSAY_FIGURE_PDF; format++)
    if (g_ascii_strcasecmp (suffix, assay_figure_format_get_suffix (format)) == 0)
      self->format = format;
}

static gboolean
write_out (const AssayExportJob *self, GCancellable *cancellable, GError **error)
{
  if (self->figure == NULL && self->table == NULL && self->image == NULL)
    return assay_export_folder (self->result, self->path, NULL, NULL, cancellable, error);
  if (!assay_export_check_path (self->result, self->path, error))
    return FALSE;
  if (self->image != NULL)
    return assay_stack_write (self->image, self->path,
                              assay_image_format_for_path (self->path, self->image_format),
                              cancellable, error);
  if (self->table != NULL)
    return assay_table_write_csv (self->table, self->path, cancellable, error);
  return assay_figure_export (self->figure, self->viewport, self->path, self->format, cancellable,
                              error);
}

static void
export_thread (GTask *task, gpointer object, gpointer job, GCancellable *cancellable)
{
  GError *error = NULL;

  if (write_out (job, cancellable, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

void
assay_export_job_run_async (AssayExportJob *self, const char *path, GCancellable *cancellable,
                            GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, data);
  const char *dot = strrchr (path, '.');

  self->path = g_strdup (path);
  if (self->figure != NULL && dot != NULL)
    assay_export_job_set_format (self, dot + 1);

  /* A file that was finished before Cancel took effect is reported as written. */
  g_task_set_check_cancellable (task, FALSE);
  g_task_set_task_data (task, self, (GDestroyNotify) assay_export_job_free);
  g_task_run_in_thread (task, export_thread);
}

gboolean
assay_export_job_run_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
