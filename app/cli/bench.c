/* assay-cli bench */
#include <glib/gi18n.h>

#include "cli.h"
#include "common/export.h"

static const AssayOption own_options[] = {
  { "stored", NULL, N_ ("Measure nothing, and give all that was measured before."),
    ASSAY_OPTION_FLAG },
  { NULL },
};

static void
print_help (void)
{
  help_print_usage ("bench", "[ANALYSIS...] [options]",
                    _ ("Times these analyses, or all of them, on generated data of growing size. "
                       "The times are kept, and --device auto then chooses by them."));
  help_print_options (_ ("Options"), NULL, assay_bench_get_options ());
  help_print_options (_ ("Earlier times"), NULL, own_options);
  output_print_help (FALSE);
}

static GPtrArray *
find_plugins (const GPtrArray *names, GError **error)
{
  g_autoptr (GPtrArray) found = g_ptr_array_new ();
  guint n;
  const AssayPlugin *const *all = assay_registry_get_plugins (&n);

  for (guint i = 0; i < (names->len > 0 ? names->len : n); i++)
    {
      const AssayPlugin *plugin =
          names->len > 0 ? assay_registry_find (names->pdata[i], error) : all[i];

      if (plugin == NULL)
        return NULL;
      if (!g_ptr_array_find (found, plugin, NULL))
        g_ptr_array_add (found, (gpointer) plugin);
    }
  return g_steal_pointer (&found);
}

static gboolean
measure (const AssayCommand *command, gboolean stored, const Output *output, GError **error)
{
  g_autoptr (GPtrArray) plugins = find_plugins (command->paths, error);

  if (plugins == NULL || (output->folder != NULL && !output_make_folder (output->folder, error)))
    return FALSE;

  const AssayBenchRequest request = { (const AssayPlugin *const *) plugins->pdata,
                                      stored ? 0 : plugins->len, command->settings, stored };
  g_autoptr (AssayResult) result = wait_for_bench (&request, output->quiet, error);

  return result != NULL && output_deliver (result, output, command->settings, error)
         && (assay_result_find_table (result, "overview") != NULL
             || assay_fail (error, ASSAY_ERROR_INPUT, "%s",
                            stored ? _ ("Nothing has been measured on this machine yet. Run "
                                        "“assay-cli bench” first.")
                                   : _ ("Nothing could be measured.")));
}

gboolean
bench (const char *const *words, GError **error)
{
  const AssayOption *tables[] = { assay_bench_get_options (), own_options, output_options,
                                  assay_export_get_options (), NULL };
  g_autoptr (AssayCommand) command = assay_command_parse (words, tables, error);

  if (command == NULL)
    return FALSE;
  if (command->help)
    {
      print_help ();
      return TRUE;
    }

  g_autoptr (AssayArguments) own =
      assay_arguments_new (own_options, sizeof (gboolean), command->settings, NULL, 0, error);
  g_autoptr (AssayArguments) output = own != NULL ? output_parse (command, error) : NULL;

  if (output == NULL)
    return FALSE;

  const gboolean stored = *(const gboolean *) assay_arguments_get (own);

  if (stored && command->paths->len > 0)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("--stored takes no names of analyses."));
  return measure (command, stored, assay_arguments_get (output), error);
}
