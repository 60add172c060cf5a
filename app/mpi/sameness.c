/* A path need not lead to the same file on every node, and the result would not show it. */
#include <glib/gi18n.h>
#include <sys/stat.h>

#include "team.h"
#include "work.h"

#define SAMPLE_BYTES 65536

static gboolean
check_same (AssayRanks *ranks, const char *path, const char *checksum, GError **error)
{
  g_autofree char *first = team_broadcast_text (ranks, checksum, error);
  g_autofree char *name = g_filename_display_name (path);

  return first != NULL
         && (g_str_equal (first, checksum)
             || assay_fail (error, ASSAY_ERROR_INPUT,
                            _ ("%s is not the same file as on rank 0. Put it where all nodes see "
                               "it, or copy it to each."),
                            name));
}

/* Empty for a folder, and for a file that cannot be read, which loading explains. */
static char *
sample (const char *path, AssayJob *job)
{
  g_autoptr (AssayFile) file = assay_file_open (path, job, NULL);
  const guint64 size = file != NULL ? assay_file_get_size (file) : 0;
  const gsize span = MIN (size, SAMPLE_BYTES);
  g_autofree guint8 *ends = g_malloc (2 * span + 1);

  if (file == NULL || !assay_file_read (file, 0, span, ends, NULL)
      || !assay_file_read (file, size - span, span, ends + span, NULL))
    return g_strdup ("");

  g_autofree char *checksum = g_compute_checksum_for_data (G_CHECKSUM_SHA256, ends, 2 * span);

  return g_strdup_printf ("%" G_GUINT64_FORMAT " %s", size, checksum);
}

gboolean
check_same_files (AssayRanks *ranks, const char *const *paths, AssayJob *job, GError **error)
{
  for (; *paths != NULL && ranks->count > 1; paths++)
    {
      g_autofree char *name = g_filename_display_name (*paths);
      struct stat status;

      if (stat (*paths, &status) == 0 && S_ISFIFO (status.st_mode))
        return assay_fail (error, ASSAY_ERROR_INPUT,
                           _ ("%s is a pipe, which several ranks cannot read. Save it as a file."),
                           name);

      g_autofree char *checksum = sample (*paths, job);

      if (!check_same (ranks, *paths, checksum, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
check_same_inputs (AssayRanks *ranks, const AssayInput *const *inputs, guint n, GError **error)
{
  for (guint i = 0; i < n; i++)
    {
      const char *checksum = assay_input_get_sha256 (inputs[i]);

      if (!check_same (ranks, assay_input_get_path (inputs[i]), checksum != NULL ? checksum : "",
                       error))
        return FALSE;
    }
  return TRUE;
}
