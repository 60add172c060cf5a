/* A path need not lead to the same file on every node, and the result would not show it. */
#include <glib/gi18n.h>
#include <sys/stat.h>

#include "data/image/folder.h"
#include "team.h"
#include "work.h"

#define SAMPLE_BYTES 65536

static gboolean
check_same (AssayRanks *ranks, const char *path, const char *checksum, GError **error)
{
  g_autofree char *first = team_broadcast_text (ranks, checksum != NULL ? checksum : "", error);
  g_autofree char *name = g_filename_display_name (path);

  return first != NULL
         && (g_str_equal (first, checksum != NULL ? checksum : "")
             || assay_fail (error, ASSAY_ERROR_INPUT,
                            _ ("%s is not the same as on rank 0. Put it where all nodes see it, or "
                               "copy it to each."),
                            name));
}

static char *
sample (const char *path, AssayJob *job, GError **error)
{
  g_autoptr (AssayFile) file = assay_file_open (path, job, error);
  const guint64 size = file != NULL ? assay_file_get_size (file) : 0;
  const gsize span = MIN (size, SAMPLE_BYTES);
  g_autofree guint8 *ends = g_malloc (2 * span + 1);

  if (file == NULL || !assay_file_read (file, 0, span, ends, error)
      || !assay_file_read (file, size - span, span, ends + span, error))
    {
      g_autofree char *name = g_filename_display_name (path);

      g_prefix_error (error, "%s: ", name);
      return NULL;
    }

  g_autofree char *checksum = g_compute_checksum_for_data (G_CHECKSUM_SHA256, ends, 2 * span);

  return g_strdup_printf ("%" G_GUINT64_FORMAT " %s", size, checksum);
}

/* A batch goes on past a file that cannot be read, so that must only be alike on all ranks. */
static char *
sample_images (const char *path, AssayJob *job)
{
  g_autoptr (GPtrArray) files =
      assay_list_images ((const char *const[]){ path, NULL }, get_interruption (), NULL);
  g_autoptr (GString) samples = g_string_new (NULL);

  for (guint i = 0; files != NULL && i < files->len; i++)
    {
      g_autofree char *checksum = sample (files->pdata[i], job, NULL);

      g_string_append_printf (samples, "%s\n", checksum != NULL ? checksum : "");
    }
  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, samples->str, -1);
}

gboolean
check_same_files (AssayRanks *ranks, const Task *task, AssayJob *job, GError **error)
{
  for (const char *const *path = task->paths; *path != NULL && ranks->count > 1; path++)
    {
      g_autofree char *name = g_filename_display_name (*path);
      struct stat status;

      if (stat (*path, &status) == 0 && S_ISFIFO (status.st_mode))
        return assay_fail (error, ASSAY_ERROR_INPUT,
                           _ ("%s is a pipe, which several ranks cannot read. Save it as a file."),
                           name);

      g_autofree char *checksum =
          task->plugin->takes_images ? sample_images (*path, job) : sample (*path, job, error);

      if (checksum == NULL || !assay_job_check (job, error)
          || !check_same (ranks, *path, checksum, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
check_same_inputs (AssayRanks *ranks, const AssayInput *const *inputs, guint n, GError **error)
{
  for (guint i = 0; i < n; i++)
    if (!check_same (ranks, assay_input_get_path (inputs[i]), assay_input_get_sha256 (inputs[i]),
                     error))
      return FALSE;
  return TRUE;
}
