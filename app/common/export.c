#include "export.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "base/error.h"
#include "data/image/write.h"
#include "data/input.h"
#include "data/output.h"
#include "engine/document.h"

gboolean
assay_export_check_path (const AssayResult *result, const char *path, GError **error)
{
  guint n;
  const AssayInput *const *inputs = assay_result_get_inputs (result, &n);
  GStatBuf target, source;

  if (g_stat (path, &target) != 0)
    return TRUE;

  for (guint i = 0; i < n; i++)
    if (g_stat (assay_input_get_path (inputs[i]), &source) == 0 && source.st_dev == target.st_dev
        && source.st_ino == target.st_ino)
      return assay_fail (error, ASSAY_ERROR_OUTPUT,
                         _ ("%s is an input of this run, and is never overwritten. "
                            "Choose another place."),
                         path);
  return TRUE;
}

static gboolean
write_json (FILE *stream, gconstpointer result, GError **error)
{
  assay_result_write_json (result, stream);
  return TRUE;
}

static void
add_path (GPtrArray *paths, const char *folder, const char *name, const char *suffix)
{
  g_autofree char *file = g_strjoin (".", name, suffix, NULL);

  g_ptr_array_add (paths, g_build_filename (folder, file, NULL));
}

gboolean
assay_export_make_folder (const char *folder, GError **error)
{
  return (g_mkdir_with_parents (folder, 0777) == 0 && g_access (folder, W_OK) == 0)
         || assay_fail (error, ASSAY_ERROR_OUTPUT, _ ("Cannot write to the folder %s: %s."), folder,
                        g_strerror (errno));
}

gboolean
assay_export_folder (const AssayResult *result, const char *folder, AssayFigureFormat format,
                     GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  guint n_tables, n_figures, n_images;
  const AssayNamedTable *tables = assay_result_get_tables (result, &n_tables);
  const AssayFigure *const *figures = assay_result_get_figures (result, &n_figures);
  const AssayNamedImage *images = assay_result_get_images (result, &n_images);

  /* Every name is checked before any file is written. */
  for (guint i = 0; i < n_tables; i++)
    add_path (paths, folder, tables[i].name, "csv");
  for (guint i = 0; i < n_figures; i++)
    add_path (paths, folder, assay_figure_get_name (figures[i]),
              assay_figure_format_get_suffix (format));
  for (guint i = 0; i < n_images; i++)
    add_path (paths, folder, images[i].name, assay_image_format_get_suffix (images[i].format));
  add_path (paths, folder, "result", "json");
  for (guint i = 0; i < paths->len; i++)
    if (!assay_export_check_path (result, paths->pdata[i], error))
      return FALSE;

  if (!assay_export_make_folder (folder, error))
    return FALSE;
  for (guint i = 0; i < n_tables; i++)
    if (!assay_table_write_csv (tables[i].table, paths->pdata[i], cancellable, error))
      return FALSE;
  for (guint i = 0; i < n_figures; i++)
    if (!assay_figure_export (figures[i], NULL, paths->pdata[n_tables + i], format, cancellable,
                              error))
      return FALSE;
  for (guint i = 0; i < n_images; i++)
    if (!assay_stack_write (images[i].stack, paths->pdata[n_tables + n_figures + i],
                            images[i].format, cancellable, error))
      return FALSE;
  return assay_write_file (paths->pdata[paths->len - 1], write_json, result, error);
}
