/* Reading options are for all files of a command, unless the second has its own. */
#include "command.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define NAME "second-reading"
#define NO_OPTIONS "auto"

static const AssayOption options[] = {
  { NAME, NULL,
    N_ ("Reads the second file with these reading options alone, such as skip=2, or with none: "
        "auto; repeatable."),
    ASSAY_OPTION_TEXT, .repeatable = TRUE, .placeholder = "NAME=VALUE" },
  { NULL },
};

const AssayOption *
assay_command_get_second_options (const AssayPlugin *plugin)
{
  return options + (plugin->takes_images || plugin->max_inputs < 2);
}

void
assay_command_set_second_reading (AssaySettings *settings, const AssaySettings *second)
{
  g_autoptr (GString) lines = g_string_new (NULL);
  gboolean differs = FALSE;

  for (const AssayOption *option = assay_input_get_options (); option->name != NULL; option++)
    {
      const char *text = assay_settings_get (second, option->name);

      differs |= g_strcmp0 (text, assay_settings_get (settings, option->name)) != 0;
      if (text != NULL)
        g_string_append_printf (lines, "\n%s=%s", option->name, text);
    }
  if (differs)
    assay_settings_set (settings, NAME, lines->len > 0 ? lines->str + 1 : NO_OPTIONS);
}

AssaySettings *
assay_command_dup_file_settings (const AssaySettings *settings, guint file, GError **error)
{
  const char *text = assay_settings_get (settings, NAME);
  g_autoptr (AssaySettings) own = assay_settings_copy (settings);

  if (file != 1 || text == NULL)
    return g_steal_pointer (&own);

  g_auto (GStrv) lines = g_strsplit (g_str_equal (text, NO_OPTIONS) ? "" : text, "\n", -1);

  for (const AssayOption *option = assay_input_get_options (); option->name != NULL; option++)
    assay_settings_set (own, option->name, NULL);
  for (char **line = lines; *line != NULL; line++)
    {
      g_autofree char *name = g_strndup (*line, strcspn (*line, "="));
      const char *value = strchr (*line, '=');

      if (value == NULL || assay_options_find (assay_input_get_options (), name) == NULL)
        {
          g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_USAGE,
                       _ ("--second-reading must be auto, or a reading option and its value such "
                          "as skip=2, not “%s”."),
                       *line);
          return NULL;
        }
      assay_settings_set (own, name, value + 1);
    }
  return g_steal_pointer (&own);
}
