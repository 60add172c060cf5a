/* What becomes of a result: the report, the document and the files. */
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "cli.h"
#include "common/export.h"
#include "engine/result-document.h"

const AssayOption output_options[] = {
  { "json", NULL, N_ ("Print the result document in place of the report."),
    ASSAY_FIELD (FLAG, Output, json) },
  { "out", NULL, N_ ("Write result.json, the tables, figures and images into this folder."),
    ASSAY_FIELD (TEXT, Output, folder), .placeholder = "DIR" },
  { "quiet", NULL, N_ ("Show no report, progress or warnings."),
    ASSAY_FIELD (FLAG, Output, quiet) },
  { NULL },
};

AssayArguments *
output_parse (const AssayCommand *command, GError **error)
{
  if (!assay_export_check_settings (command->settings, error))
    return NULL;
  return assay_arguments_new (output_options, sizeof (Output), command->settings, NULL, 0, error);
}

/* The innermost comes first. */
static GSList *new_folders;

static void
note_if_new (const char *folder)
{
  g_autofree char *parent = g_path_get_dirname (folder);

  if (g_file_test (folder, G_FILE_TEST_EXISTS) || g_str_equal (parent, folder))
    return;
  note_if_new (parent);
  new_folders = g_slist_prepend (new_folders, g_strdup (folder));
}

gboolean
output_make_folder (const char *folder, GError **error)
{
  g_autofree char *plain = g_canonicalize_filename (folder, NULL);

  /* From here on, Ctrl-C must let the command clear up. */
  get_interruption ();
  note_if_new (plain);
  return assay_export_make_folder (folder, error);
}

void
output_remove_empty_folders (void)
{
  for (const GSList *folder = new_folders; folder != NULL; folder = folder->next)
    g_rmdir (folder->data);
  g_clear_slist (&new_folders, g_free);
}

void
output_print_help (gboolean reads_tables)
{
  if (reads_tables)
    help_print_options (_ ("Reading tables"), NULL, assay_input_get_options ());
  help_print_options (_ ("Output"), NULL, output_options);
  help_print_options (_ ("Files of --out"), NULL, assay_export_get_options ());
}

gboolean
output_deliver (const AssayResult *result, const Output *output, const AssaySettings *settings,
                GError **error)
{
  guint n;
  const char *const *warnings = assay_result_get_warnings (result, &n);

  /* The numbers come first, so that they are not lost if the files cannot be written. */
  if (output->json)
    assay_result_write_json (result, stdout);
  else if (!output->quiet)
    report_print (result);
  fflush (stdout);

  const gboolean differ = assay_result_get_agreement (result) == ASSAY_DEVICES_DIFFER;
  const guint failures = assay_result_count_failures (result);
  for (guint i = 0; i < n && (!output->quiet || differ || failures > 0); i++)
    report_print_safely (stderr, _ ("warning: "), warnings[i]);

  if (output->folder != NULL && program_get ()->write_shares != NULL
      && !program_get ()->write_shares (output->folder, settings, error))
    return FALSE;
  if (output->folder != NULL
      && !assay_export_folder (result, output->folder, settings, output->styles, NULL,
                               get_interruption (), error))
    return FALSE;
  if (failures > 0)
    return assay_fail (
        error, ASSAY_ERROR_INPUT,
        ngettext ("%u file of the batch failed.", "%u files of the batch failed.", failures),
        failures);
  return !differ
         || assay_fail (error, ASSAY_ERROR_DEVICE,
                        _ ("The GPU and the CPU gave different results."));
}
