/* The files that the ranks write together. */
#include <glib/gi18n.h>

#include "common/export.h"
#include "data/input-private.h"
#include "engine/result-document.h"
#include "parts.h"
#include "work.h"

typedef struct
{
  const Work *work;
  const char *folder;
  GPtrArray *drafts;
} Writing;

static gboolean
name_the_file (const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);

  if ((*error)->domain == ASSAY_ERROR)
    g_prefix_error (error, _ ("Cannot write %s: "), name);
  return FALSE;
}

static gboolean
write_part (Writing *self, const Part *part, const char *suffix, GError **error)
{
  g_autofree char *file = g_strjoin (".", part->name, suffix, NULL);
  g_autofree char *path = g_build_filename (self->folder, file, NULL);
  GCancellable *cancellable = get_interruption ();
  gboolean ok;

  if (!assay_export_check_path (self->work->result, path, error))
    return FALSE;

  Draft *draft = draft_new (self->work->ranks, path, error);
  if (draft == NULL)
    return name_the_file (path, error);
  g_ptr_array_add (self->drafts, draft);

  if (g_str_equal (suffix, "npy"))
    ok = part_write_npy (part, draft, cancellable, error);
  else if (g_str_equal (suffix, "nc"))
    ok = part_write_netcdf (part, draft, cancellable, error);
  else
    ok = part_write_text (part, draft,
                          g_str_equal (suffix, "tsv") ? ASSAY_TABLE_TSV : ASSAY_TABLE_CSV,
                          cancellable, error);
  return (ok && draft_sync (draft, error)) || name_the_file (path, error);
}

/* NULL if the input is in neither format. */
static const char *
get_binary_suffix (const AssayResult *result)
{
  guint n;
  const char *format = assay_input_get_format (assay_result_get_inputs (result, &n)[0]);

  if (g_str_equal (format, "npy"))
    return "npy";
  return g_str_equal (format, "netcdf") ? "nc" : NULL;
}

gboolean
work_write (const Work *self, const char *folder, const char *table_format, GError **error)
{
  g_autoptr (GPtrArray) drafts = g_ptr_array_new_with_free_func ((GDestroyNotify) draft_free);
  Writing writing = { self, folder, drafts };

  /* A table of this length is not for LaTeX. */
  const char *text = g_strcmp0 (table_format, "tsv") == 0 ? "tsv" : "csv";

  for (guint i = 0; i < self->parts->len; i++)
    {
      const Part *part = self->parts->pdata[i];
      const char *binary = get_binary_suffix (self->result);

      if ((binary != NULL && !write_part (&writing, part, binary, error))
          || (part->whole_rows > ASSAY_DOCUMENT_MOST_ROWS
              && !write_part (&writing, part, text, error)))
        return FALSE;
    }
  if (!team_wait (self->ranks, error))
    return FALSE;

  for (guint i = 0; i < drafts->len && self->ranks->rank == 0; i++)
    if (!draft_publish (drafts->pdata[i], error))
      return name_the_file (((Draft *) drafts->pdata[i])->path, error);
  return TRUE;
}
