#include "export-job.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <string.h>

#include "base/error.h"
#include "base/format.h"
#include "data/image/write.h"
#include "data/input.h"
#include "figure/sheet.h"
#include "figure/style.h"
#include "source-state.h"

AssayExportJob *
assay_export_job_new (const AssayResult *result)
{
  AssayExportJob *self = g_new0 (AssayExportJob, 1);

  self->result = result != NULL ? assay_result_ref (result) : NULL;
  return self;
}

void
assay_export_job_free (AssayExportJob *self)
{
  g_clear_pointer (&self->result, assay_result_unref);
  g_clear_pointer (&self->spared, g_ptr_array_unref);
  g_clear_pointer (&self->restyled, assay_figure_unref);
  g_clear_pointer (&self->held_table, assay_table_unref);
  g_clear_pointer (&self->styles, g_hash_table_unref);
  g_free (self->viewport);
  g_free (self->path);
  g_free (self);
}

void
assay_export_job_set_figure (AssayExportJob *self, const AssayFigure *figure,
                             const AssaySettings *style)
{
  g_return_if_fail (self->figure == NULL);
  self->figure = self->restyled = assay_figure_restyle (figure, style);
}

void
assay_export_job_set_table (AssayExportJob *self, const AssayTable *table)
{
  g_return_if_fail (self->table == NULL);
  self->table = self->held_table = assay_table_ref (table);
}

void
assay_export_job_set_styles (AssayExportJob *self, GHashTable *styles)
{
  g_return_if_fail (self->styles == NULL);
  self->styles = assay_styles_copy (styles);
}

void
assay_export_job_set_format (AssayExportJob *self, const char *suffix)
{
  for (AssayFigureFormat format = ASSAY_FIGURE_PNG; format <= ASSAY_FIGURE_PDF; format++)
    if (g_ascii_strcasecmp (suffix, assay_figure_format_get_suffix (format)) == 0)
      self->format = format;
  for (AssayTableFormat format = ASSAY_TABLE_CSV; format <= ASSAY_TABLE_LATEX; format++)
    if (g_ascii_strcasecmp (suffix, assay_table_format_get_suffix (format)) == 0)
      self->table_format = format;
}

static AssaySheet *
make_sheet (const AssayExportJob *self, GCancellable *cancellable, GError **error)
{
  return assay_sheet_new (self->figure, self->viewport, self->result, self->format, cancellable,
                          error);
}

static gboolean
has_word (const char *words, const char *word)
{
  g_auto (GStrv) list = g_strsplit_set (words, " ,", -1);

  return *word != '\0' && g_strv_contains ((const char *const *) list, word);
}

/* A file must not pass for one of another format. An ending such as .txt or .v2 promises none. */
static gboolean
check_ending (const AssayExportJob *self, GError **error)
{
  static const char formats[] =
      ".png .svg .pdf .tif .tiff .jpg .jpeg .gif .bmp .webp .eps .ps .emf "
      ".csv .tsv .tex .xlsx .xls .ods .json .npy .fits .nc .parquet .docx .html .gz .zip";
  const char *own = self->image != NULL   ? ".png, .tif, .tiff"
                    : self->table != NULL ? ".csv, .tsv, .tex"
                                          : ".png, .svg, .pdf";
  const char *dot = strrchr (self->path, '.');
  g_autofree char *ending = g_ascii_strdown (dot != NULL ? dot : "", -1);

  return has_word (own, ending) || !has_word (formats, ending)
         || assay_fail (error, ASSAY_ERROR_USAGE,
                        _ ("This cannot be written as %s. End the name in one of these: %s."),
                        ending, own);
}

static gboolean
write_out (const AssayExportJob *self, GCancellable *cancellable, GError **error)
{
  if (self->figure == NULL && self->table == NULL && self->image == NULL)
    return assay_export_folder (self->result, self->path, NULL, self->styles, self->spared,
                                cancellable, error);
  if (!check_ending (self, error)
      || (self->result != NULL && !assay_export_check_path (self->result, self->path, error))
      || !assay_export_check_spared (self->spared, self->path, error))
    return FALSE;
  if (self->image != NULL)
    return assay_stack_write (self->image, self->path,
                              assay_image_format_for_path (self->path, self->image_format),
                              cancellable, error);
  if (self->table != NULL)
    return assay_table_write (self->table, self->path, self->table_format, cancellable, error);

  g_autoptr (AssaySheet) sheet = make_sheet (self, cancellable, error);

  return sheet != NULL && assay_sheet_write (sheet, self->path, self->format, cancellable, error);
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
  if (dot != NULL)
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

/* The writers of images take only files. */
static GBytes *
encode_image (const AssayExportJob *self, GCancellable *cancellable, GError **error)
{
  g_autofree char *folder = g_dir_make_tmp ("assay-XXXXXX", error);

  if (folder == NULL)
    return NULL;

  g_autofree char *path = g_build_filename (folder, "image", NULL);
  char *content;
  gsize size;
  const gboolean ok = assay_stack_write (self->image, path, self->image_format, cancellable, error)
                      && g_file_get_contents (path, &content, &size, error);

  g_unlink (path);
  g_rmdir (folder);
  return ok ? g_bytes_new_take (content, size) : NULL;
}

static GBytes *
encode_table (const AssayExportJob *self, GCancellable *cancellable, GError **error)
{
  const gsize rows = assay_table_get_rows (self->table);

  if (rows > ASSAY_MOST_COPIED_ROWS && self->table_format != ASSAY_TABLE_LATEX)
    {
      g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_USAGE,
                   _ ("At most %s rows can be copied, and this table has %s. Export it to a file."),
                   assay_format_count (ASSAY_MOST_COPIED_ROWS).text,
                   assay_format_count (rows).text);
      return NULL;
    }

  g_autoptr (GBytes) text =
      assay_table_make_text (self->table, self->table_format, cancellable, error);

  if (text == NULL)
    return NULL;

  /* Pasted, the mark would be part of the first name. */
  const gsize start = g_str_has_prefix (g_bytes_get_data (text, NULL), ASSAY_BYTE_ORDER_MARK)
                          ? strlen (ASSAY_BYTE_ORDER_MARK)
                          : 0;

  return g_bytes_new_from_bytes (text, start, g_bytes_get_size (text) - start);
}

static GBytes *
encode (const AssayExportJob *self, GCancellable *cancellable, GError **error)
{
  if (self->image != NULL)
    return encode_image (self, cancellable, error);
  if (self->table != NULL)
    return encode_table (self, cancellable, error);

  g_autoptr (AssaySheet) sheet = make_sheet (self, cancellable, error);

  return sheet != NULL ? assay_sheet_encode (sheet, self->format, cancellable, error) : NULL;
}

static void
copy_thread (GTask *task, gpointer object, gpointer job, GCancellable *cancellable)
{
  GError *error = NULL;
  GBytes *bytes = encode (job, cancellable, &error);

  if (bytes != NULL)
    g_task_return_pointer (task, bytes, (GDestroyNotify) g_bytes_unref);
  else
    g_task_return_error (task, error);
}

void
assay_export_job_copy_async (AssayExportJob *self, GCancellable *cancellable,
                             GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, data);

  g_task_set_task_data (task, self, (GDestroyNotify) assay_export_job_free);
  g_task_run_in_thread (task, copy_thread);
}

GBytes *
assay_export_job_copy_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
