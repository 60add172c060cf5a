#include "command-line.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "engine/run.h"
#include "option-words.h"
#include "shaping/shaping.h"

static gboolean
check_run (const AssayCommand *command, const AssayPlugin *plugin, GError **error)
{
  if (command->paths->len == 0)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("Name a file after “%s”."), plugin->name);
  return assay_command_check_paths (command, plugin, error)
         && assay_run_check (plugin, command->settings, error);
}

/* An option is most often unknown because the analysis before it was mistyped. */
static AssayCommand *
parse_files (const char *const *words, GError **error)
{
  AssayCommand *command = assay_command_parse (
      words, (const AssayOption *[]){ assay_input_get_options (), NULL }, error);

  if (command == NULL && *words[0] != '-' && strpbrk (words[0], "./") == NULL
      && !g_file_test (words[0], G_FILE_TEST_EXISTS))
    {
      g_clear_error (error);
      assay_registry_find (words[0], error);
    }
  return command;
}

AssayCommand *
assay_command_line_parse (const char *const *words, const AssayPlugin **plugin, GError **error)
{
  *plugin = words[0] != NULL ? assay_registry_find (words[0], NULL) : NULL;
  if (*plugin == NULL)
    return parse_files (words, error);

  const AssayOption *tables[] = { (*plugin)->options,
                                  assay_shaping_get_options (*plugin),
                                  assay_run_get_options (),
                                  assay_input_get_options (),
                                  assay_command_get_second_options (*plugin),
                                  NULL };
  g_autoptr (AssayCommand) command = assay_command_parse (words + 1, tables, error);

  if (command == NULL || (!command->help && !check_run (command, *plugin, error)))
    return NULL;
  return g_steal_pointer (&command);
}

static void
print_options (const char *heading, const AssayOption *options, const AssayPlugin *plugin)
{
  g_print ("\n%s\n", heading);
  for (const AssayOption *option = options; option->name != NULL; option++)
    g_print ("  --%-14s %s\n", option->name, assay_option_translate (plugin, option->help));
}

void
assay_command_line_print_help (const AssayPlugin *plugin)
{
  guint n = 0;
  const AssayPlugin *const *plugins = assay_registry_get_plugins (&n);

  g_print ("%s", _ ("Usage:\n"
                    "  assay [FILE...]                    Open the window, with these files\n"
                    "  assay ANALYSIS INPUT... [options]  Open the window with that run\n"
                    "  assay [ANALYSIS] --help\n"
                    "  assay --version\n"));
  if (plugin != NULL)
    {
      print_options (assay_plugin_translate (plugin, plugin->title), plugin->options, plugin);
      if (!plugin->takes_images)
        print_options (_ ("Shaping"), assay_shaping_get_options (plugin), NULL);
      print_options (_ ("Running"), assay_run_get_options (), NULL);
    }
  else
    {
      g_print ("\n%s\n", _ ("Analyses"));
      for (guint i = 0; i < n; i++)
        g_print ("  %-16s %s\n", plugins[i]->name,
                 assay_plugin_translate (plugins[i], plugins[i]->summary));
    }
  if (plugin == NULL || !plugin->takes_images)
    print_options (_ ("Reading"), assay_input_get_options (), NULL);
}
