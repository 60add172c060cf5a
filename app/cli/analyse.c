/* The commands that read files and give a result. */
#include <glib/gi18n.h>

#include "common/export.h"
#include "projects.h"
#include "shaping/shaping.h"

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
    {
      g_autofree char *warning = assay_option_explain_idle (option, options, settings);

      if (warning != NULL)
        report_print_safely (stderr, _ ("warning: "), warning);
    }
}

static void
warn_of_idle_formats (const AssaySettings *settings)
{
  for (const AssayOption *option = assay_export_get_options (); option->name != NULL; option++)
    if (assay_settings_get (settings, option->name) != NULL)
      {
        g_autofree char *warning =
            g_strdup_printf (_ ("--%s has no effect without --%s."), option->name, "out");

        report_print_safely (stderr, _ ("warning: "), warning);
      }
}

gboolean
analyse (const AssayPlugin *plugin, const char *const *words, GError **error)
{
  const AssayOption *tables[] = { plugin->options,
                                  assay_run_get_options (),
                                  output_options,
                                  save_options,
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
      output_print_help (!plugin->takes_images);
      help_print_options (_ ("Projects"), NULL, save_options);
      return TRUE;
    }

  g_autoptr (AssayArguments) arguments = output_parse (command, error);
  if (arguments == NULL || !assay_command_check_paths (command, plugin, error)
      || !assay_run_check (plugin, command->settings, error))
    return FALSE;

  const Output *output = assay_arguments_get (arguments);
  const Task task = make_task (plugin, command, output);

  if (!output->quiet)
    warn_of_idle_options (plugin->options, command->settings);
  if (!output->quiet && output->folder == NULL)
    warn_of_idle_formats (command->settings);

  g_autoptr (AssayProject) project = NULL;
  g_autoptr (AssayResult) result =
      save_prepare (&task, &project, error) ? program_get ()->compute (&task, error) : NULL;
  if (result == NULL || !output_deliver (result, output, command->settings, error)
      || (project != NULL && !save_finish (&task, project, result, error)))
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
      output_print_help (TRUE);
      return TRUE;
    }
  if (command->paths->len != 1)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("inspect takes one file."));

  g_autoptr (AssayArguments) arguments = output_parse (command, error);
  if (arguments == NULL)
    return FALSE;

  const Output *output = assay_arguments_get (arguments);
  const Task task = make_task (NULL, command, output);
  g_autoptr (GPtrArray) inputs = task_load (&task, error);
  if (inputs == NULL)
    return FALSE;

  g_autoptr (AssayResult) result = assay_run_inspect (inputs->pdata[0], get_interruption (), error);
  return result != NULL && output_deliver (result, output, command->settings, error);
}
