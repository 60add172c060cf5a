/* The commands that read files and give a result. */
#include <glib/gi18n.h>

#include "cli.h"
#include "common/export.h"
#include "engine/document.h"
#include "shaping/shaping.h"

typedef struct
{
  gboolean json, quiet;
  const char *folder;
} Output;

static const AssayOption output_options[] = {
  { "json", NULL, N_ ("Print the result document in place of the report."),
    ASSAY_FIELD (FLAG, Output, json) },
  { "out", NULL, N_ ("Write result.json, the tables, figures and images into this folder."),
    ASSAY_FIELD (TEXT, Output, folder) },
  { "quiet", NULL, N_ ("Show no report, progress or warnings."),
    ASSAY_FIELD (FLAG, Output, quiet) },
  { NULL },
};

static AssayArguments *
parse_output (const AssayCommand *command, GError **error)
{
  if (!assay_export_check_settings (command->settings, error))
    return NULL;
  return assay_arguments_new (output_options, sizeof (Output), command->settings, NULL, 0, error);
}

static void
print_shared_help (gboolean reads_tables)
{
  if (reads_tables)
    help_print_options (_ ("Reading tables"), NULL, assay_input_get_options ());
  help_print_options (_ ("Output"), NULL, output_options);
  help_print_options (_ ("Files of --out"), NULL, assay_export_get_options ());
}

static gboolean
deliver (const AssayResult *result, const Output *output, const AssaySettings *settings,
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
      && !assay_export_folder (result, output->folder, settings, NULL, get_interruption (), error))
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

static Task
make_task (const AssayPlugin *plugin, const AssayCommand *command, const Output *output)
{
  return (Task){ plugin, (const char *const *) command->paths->pdata, command->settings,
                 output->folder, output->quiet };
}

/* The window hides such options, but here they would be passed over unseen. */
static void
warn_of_idle_options (const AssayOption *options, const AssaySettings *settings)
{
  for (const AssayOption *option = options; option->name != NULL; option++)
    if (assay_settings_get (settings, option->name) != NULL
        && !assay_option_applies (option, options, settings))
      {
        g_autofree char *needed = g_strdup (option->shown_if);

        g_strdelimit (g_strdelimit (needed, "=", ' '), ",", '|');

        g_autofree char *text =
            g_strdup_printf (_ ("--%s has no effect without --%s."), option->name, needed);

        report_print_safely (stderr, _ ("warning: "), text);
      }
}

gboolean
analyse (const AssayPlugin *plugin, const char *const *words, GError **error)
{
  const AssayOption *tables[] = { plugin->options,
                                  assay_run_get_options (),
                                  output_options,
                                  assay_export_get_options (),
                                  assay_shaping_get_options (plugin),
                                  assay_command_get_second_options (plugin),
                                  plugin->takes_images ? NULL : assay_input_get_options (),
                                  NULL };
  g_autoptr (AssayCommand) command = assay_command_parse (words, tables, error);

  if (command == NULL)
    return FALSE;
  if (command->help)
    {
      help_print_usage (plugin->name,
                        plugin->takes_images     ? "IMAGE|FOLDER... [options]"
                        : plugin->max_inputs > 1 ? "FILE... [options]"
                                                 : "FILE [options]",
                        assay_plugin_translate (plugin, plugin->purpose));
      help_print_options (_ ("Options"), plugin, plugin->options);
      help_print_options (_ ("Devices"), NULL, assay_run_get_options ());
      if (!plugin->takes_images)
        help_print_options (_ ("Shaping tables"), NULL, assay_shaping_get_options (plugin));
      if (assay_command_get_second_options (plugin)->name != NULL)
        help_print_options (_ ("Two files"), NULL, assay_command_get_second_options (plugin));
      print_shared_help (!plugin->takes_images);
      return TRUE;
    }

  g_autoptr (AssayArguments) arguments = parse_output (command, error);
  if (arguments == NULL || !assay_run_check (plugin, command->settings, error))
    return FALSE;

  const Output *output = assay_arguments_get (arguments);
  const Task task = make_task (plugin, command, output);

  if (!output->quiet)
    warn_of_idle_options (plugin->options, command->settings);

  g_autoptr (AssayResult) result = program_get ()->compute (&task, error);
  if (result == NULL || !deliver (result, output, command->settings, error))
    return FALSE;
  if (plugin->takes_images && output->folder == NULL && !output->json && !output->quiet)
    puts (_ ("No image was written. Name a folder for that with --out."));
  return TRUE;
}

gboolean
inspect (const char *const *words, GError **error)
{
  const AssayOption *tables[] = { assay_input_get_options (), output_options,
                                  assay_export_get_options (), NULL };
  g_autoptr (AssayCommand) command = assay_command_parse (words, tables, error);

  if (command == NULL)
    return FALSE;
  if (command->help)
    {
      help_print_usage ("inspect", "FILE [options]", _ ("Shows what the reader sees in a file."));
      print_shared_help (TRUE);
      return TRUE;
    }
  if (command->paths->len != 1)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("inspect takes one file."));

  g_autoptr (AssayArguments) arguments = parse_output (command, error);
  if (arguments == NULL)
    return FALSE;

  const Output *output = assay_arguments_get (arguments);
  const Task task = make_task (NULL, command, output);
  g_autoptr (GPtrArray) inputs = task_load (&task, error);
  if (inputs == NULL)
    return FALSE;

  g_autoptr (AssayResult) result = assay_run_inspect (inputs->pdata[0], get_interruption (), error);
  return result != NULL && deliver (result, output, command->settings, error);
}
