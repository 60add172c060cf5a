#include "command.h"

#include <glib/gi18n-lib.h>
#include <string.h>

static const AssayOption *
find_option (const AssayOption *const *tables, const char *name)
{
  const AssayOption *option = NULL;

  for (; *tables != NULL && option == NULL; tables++)
    option = assay_options_find (*tables, name);
  return option;
}

static gboolean
refuse_unknown (const AssayOption *const *tables, const char *word, GError **error)
{
  const char *name = word + strspn (word, "-");
  const AssayOption *nearest = NULL;
  gsize longest = 2;

  /* A shared beginning finds most slips: abbreviations, plurals, a single dash. */
  for (; *tables != NULL; tables++)
    for (const AssayOption *option = *tables; option->name != NULL; option++)
      {
        gsize shared = 0;

        while (name[shared] != '\0' && name[shared] == option->name[shared])
          shared++;
        if (shared > longest)
          {
            longest = shared;
            nearest = option;
          }
      }

  if (nearest != NULL)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("Unknown option %s. Did you mean --%s?"), word,
                       nearest->name);
  return assay_fail (error, ASSAY_ERROR_USAGE, _ ("Unknown option %s. --help lists the options."),
                     word);
}

/* Moves `*words` on to the option's last word. */
static gboolean
take_option (AssayCommand *self, const char *const **words, const AssayOption *const *tables,
             GError **error)
{
  g_auto (GStrv) parts = g_strsplit (**words, "=", 2);
  const char *value = parts[1];
  const AssayOption *option =
      g_str_has_prefix (parts[0], "--") ? find_option (tables, parts[0] + 2) : NULL;

  if (option == NULL)
    return refuse_unknown (tables, parts[0], error);

  if (value == NULL && option->type == ASSAY_OPTION_FLAG)
    value = "true";
  else if (value == NULL)
    {
      const char *next = (*words)[1];

      if (next == NULL || (g_str_has_prefix (next, "--") && find_option (tables, next + 2)))
        return assay_fail (error, ASSAY_ERROR_USAGE, _ ("--%s needs a value."), option->name);
      value = *++*words;
    }

  const char *earlier = assay_settings_get (self->settings, option->name);
  g_autofree char *lines = NULL;

  if (option->repeatable)
    {
      g_autofree char *line = g_strdelimit (g_strdup (value), "\n", ' ');

      lines = earlier != NULL ? g_strjoin ("\n", earlier, line, NULL) : g_strdup (line);
      value = lines;
    }
  /* Letting the last one win would quietly drop half of "--column a --column b". */
  else if (earlier != NULL && !g_str_equal (earlier, value))
    return assay_fail (
        error, ASSAY_ERROR_USAGE,
        g_str_equal (option->name, "where")
            ? _ ("--%s is given twice. Give it once, and join the conditions with and.")
            : _ ("--%s is given twice. Give it once; a list is separated by commas."),
        option->name);
  assay_settings_set (self->settings, option->name, value);
  return TRUE;
}

AssayCommand *
assay_command_parse (const char *const *words, const AssayOption *const *tables, GError **error)
{
  g_autoptr (AssayCommand) self = g_new0 (AssayCommand, 1);
  gboolean only_paths = FALSE;

  self->paths = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  self->settings = assay_settings_new ();

  for (; *words != NULL; words++)
    {
      if (g_str_equal (*words, "-"))
        g_ptr_array_add (self->paths, g_strdup ("/dev/stdin"));
      else if (only_paths || **words != '-')
        g_ptr_array_add (self->paths, g_strdup (*words));
      else if (g_str_equal (*words, "--"))
        only_paths = TRUE;
      else if (g_str_equal (*words, "--help") || g_str_equal (*words, "-h"))
        self->help = TRUE;
      else if (!take_option (self, &words, tables, error))
        return NULL;
    }

  g_autoptr (AssaySettings) second = assay_command_dup_file_settings (self->settings, 1, error);

  return second != NULL ? g_steal_pointer (&self) : NULL;
}

gboolean
assay_command_check_paths (const AssayCommand *self, const AssayPlugin *plugin, GError **error)
{
  const guint most = plugin->max_inputs;

  return plugin->takes_images || self->paths->len <= most
         || assay_fail (error, ASSAY_ERROR_USAGE,
                        g_dngettext (NULL,
                                     "“%s” takes at most %u file, so “%s” is one too many. A list "
                                     "is separated by commas.",
                                     "“%s” takes at most %u files, so “%s” is one too many. A list "
                                     "is separated by commas.",
                                     most),
                        plugin->name, most, (const char *) self->paths->pdata[most]);
}

void
assay_command_free (AssayCommand *self)
{
  g_ptr_array_unref (self->paths);
  assay_settings_free (self->settings);
  g_free (self);
}
