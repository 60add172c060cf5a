/* Whether a declared analysis can stand beside what Assay has. */
#include <glib/gi18n-lib.h>
#include <string.h>

#include "api/adapter-private.h"
#include "engine/run.h"
#include "shaping/shaping.h"

/* The programs' own words, which libassay cannot ask them for. A test holds these against --help.
 */
static const char *const verbs[] = {
  "bench", "devices", "example", "inspect", "list", "run", NULL
};
static const char *const program_flags[] = {
  "help", "json", "out", "quiet", "save", "second-reading", "table-format", "version", NULL,
};

gboolean
api_is_name (const char *name)
{
  return name != NULL && g_ascii_islower (*name)
         && name[strspn (name, "abcdefghijklmnopqrstuvwxyz0123456789-_")] == '\0';
}

static gboolean
check_name (const char *name, GError **error)
{
  return api_is_name (name)
         || assay_fail (error, ASSAY_ERROR_INPUT,
                        _ ("the name “%s” is not a small letter followed by small letters, digits, "
                           "- and _"),
                        name);
}

static gboolean
is_assays_flag (const char *name)
{
  return g_strv_contains (program_flags, name) || g_str_has_prefix (name, "figure-")
         || assay_options_find (assay_run_get_options (), name) != NULL
         || assay_options_find (assay_shaping_get_options (NULL), name) != NULL
         || assay_options_find (assay_input_get_options (), name) != NULL;
}

static gboolean
check_option (const AssayOption *option, const AssayOption *options, GError **error)
{
  if (!check_name (option->name, error))
    return FALSE;
  if (is_assays_flag (option->name))
    return assay_fail (error, ASSAY_ERROR_INPUT, _ ("--%s is one of Assay's own options"),
                       option->name);
  if (assay_options_find (options, option->name) != option)
    return assay_fail (error, ASSAY_ERROR_INPUT, _ ("it declares --%s twice"), option->name);
  for (const AssayChoice *choice = option->choices; choice && choice->name != NULL; choice++)
    if (!check_name (choice->name, error))
      return FALSE;
  return option->initial == NULL || assay_option_check (option, option->initial, NULL, NULL)
         || assay_fail (error, ASSAY_ERROR_INPUT, _ ("--%s does not allow its own default, “%s”"),
                        option->name, option->initial);
}

static gboolean
check_example (const AssayExample *example, const AssayOption *options, GError **error)
{
  for (const char *const *word = example->settings; word != NULL && *word != NULL; word += 2)
    {
      const AssayOption *option = assay_options_find (options, word[0]);

      if (option == NULL || !assay_option_check (option, word[1], NULL, NULL))
        return assay_fail (error, ASSAY_ERROR_INPUT,
                           _ ("its example sets --%s to “%s”, which it does not allow"), word[0],
                           word[1]);
    }
  return TRUE;
}

gboolean
api_check_analysis (const AssayAnalysis *self, GError **error)
{
  const AssayPlugin *plugin = &self->plugin;

  if (plugin->name == NULL)
    return assay_fail (error, ASSAY_ERROR_INPUT, _ ("it does not call %s"),
                       "assay_analysis_define");
  if (!check_name (plugin->name, error))
    return FALSE;
  if (g_strv_contains (verbs, plugin->name))
    return assay_fail (error, ASSAY_ERROR_INPUT, _ ("“%s” is one of Assay's own commands"),
                       plugin->name);
  for (const AssayOption *option = plugin->options; option->name != NULL; option++)
    if (!check_option (option, plugin->options, error))
      return FALSE;
  return check_example (plugin->examples, plugin->options, error);
}
