#include "data/image/write.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "data/formats/formats.h"
#include "data/image/metadata.h"
#include "data/image/writers.h"

typedef struct
{
  AssayImageWriter writer;
  const AssayStack *stack;
  const char *path;
  AssayJob *job;
} Writing;

const char *
assay_image_format_get_suffix (AssayImageFormat format)
{
  return format == ASSAY_IMAGE_TIFF ? "tiff" : "png";
}

AssayImageFormat
assay_image_format_for_path (const char *path, AssayImageFormat fallback)
{
  g_autofree char *lower = g_ascii_strdown (path, -1);

  if (g_str_has_suffix (lower, ".tif") || g_str_has_suffix (lower, ".tiff"))
    return ASSAY_IMAGE_TIFF;
  return g_str_has_suffix (lower, ".png") ? ASSAY_IMAGE_PNG : fallback;
}

gboolean
assay_stack_check_format (const AssayStack *self, AssayImageFormat format, GError **error)
{
  if (format == ASSAY_IMAGE_TIFF)
    return TRUE;
  if (assay_stack_get_n_pages (self) != 1)
    return assay_fail (error, ASSAY_ERROR_OUTPUT,
                       _ ("A PNG holds one page, but this image has %u. Write it as TIFF."),
                       assay_stack_get_n_pages (self));
  return !assay_metadata_get_page (assay_stack_get_metadata (self), 0)->premultiplied
         || assay_fail (
             error, ASSAY_ERROR_OUTPUT,
             _ ("A PNG cannot hold this image's premultiplied alpha. Write it as TIFF."));
}

static gboolean
write_cb (FILE *stream, gconstpointer data, GError **error)
{
  const Writing *writing = data;
  g_autofree char *name = g_filename_display_name (writing->path);

  if (writing->writer (writing->stack, stream, writing->job, error))
    return TRUE;
  g_prefix_error (error, _ ("Cannot write %s: "), name);
  return FALSE;
}

gboolean
assay_stack_write_pending (const AssayStack *self, AssayPendingFile *file, AssayImageFormat format,
                           AssayJob *job, GError **error)
{
  Writing writing = { assay_write_png, self, assay_pending_file_get_path (file), job };

  if (!assay_stack_check_format (self, format, error))
    return FALSE;
  if (format == ASSAY_IMAGE_TIFF)
    writing.writer =
        (AssayImageWriter) assay_format_load_function ("tiff", "assay_write_tiff", error);
  return writing.writer != NULL && assay_pending_file_write (file, write_cb, &writing, error);
}

gboolean
assay_stack_write (const AssayStack *self, const char *path, AssayImageFormat format,
                   GCancellable *cancellable, GError **error)
{
  g_autoptr (AssayProgress) progress = assay_progress_new (cancellable);
  g_autoptr (AssayJob) job = assay_job_new (0, progress);
  g_autoptr (AssayPendingFile) file = assay_pending_file_new (path);

  return assay_stack_write_pending (self, file, format, job, error)
         && assay_pending_file_publish (file, error);
}
