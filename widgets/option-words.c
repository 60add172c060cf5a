#include "option-words.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "engine/registry.h"
#include "engine/run.h"
#include "shaping/shaping.h"

const char *
assay_option_translate (const AssayPlugin *plugin, const char *text)
{
  if (text == NULL || *text == '\0')
    return text;
  return plugin != NULL ? assay_plugin_translate (plugin, text) : _ (text);
}

char *
assay_option_explain (const AssayOption *option, const AssayPlugin *plugin)
{
  const char *help = option->help != NULL ? assay_option_translate (plugin, option->help) : "";

  /* A chooser lists its own values. */
  g_autofree char *values = option->type != ASSAY_OPTION_CHOICE && option->type != ASSAY_OPTION_FILE
                                ? assay_option_describe_values (option)
                                : NULL;

  if (values == NULL)
    return g_strdup (help);
  /* Translators: a sentence of help, then a range such as "from 1 to 100". */
  return g_strdup_printf (_ ("%s\nAllowed: %s"), help, values);
}

const char *
assay_option_find_choice_label (const AssayOption *option, const AssayPlugin *plugin,
                                const char *text)
{
  const int index = assay_choices_find (option->choices, text);

  return index >= 0 ? assay_option_translate (plugin, option->choices[index].label) : NULL;
}

char *
assay_settings_describe (const AssaySettings *settings, const AssayPlugin *plugin)
{
  g_autoptr (GString) words = g_string_new (NULL);

  for (const AssayOption *option = plugin->options; option->name != NULL; option++)
    {
      const char *text = assay_settings_get (settings, option->name);

      if (text == NULL || g_strcmp0 (text, option->initial) == 0)
        continue;

      const char *label = assay_option_find_choice_label (option, plugin, text);

      g_string_append (words, words->len > 0 ? ", " : "");
      /* Translators: the label of an option, and its value. */
      g_string_append_printf (words, _ ("%s: %s"), assay_option_translate (plugin, option->label),
                              label != NULL ? label : text);
    }
  return g_utf8_make_valid (words->len > 0 ? words->str : _ ("Default options"), -1);
}

/* Finds the next flag at or after `*text`, moves there, and returns its name. */
static char *
next_flag (const char *message, const char **text)
{
  for (const char *at = strstr (*text, "--"); at != NULL; at = strstr (at + 2, "--"))
    if (at == message || !(g_ascii_isalnum (at[-1]) || at[-1] == '/'))
      {
        *text = at;
        return g_strndup (at + 2, strspn (at + 2, "abcdefghijklmnopqrstuvwxyz0123456789-"));
      }
  return NULL;
}

const AssayOption *
assay_message_find_option (const char *message, const AssayOption *options)
{
  for (const char *at = message;; at += 2)
    {
      g_autofree char *name = next_flag (message, &at);

      if (name == NULL)
        return NULL;

      const AssayOption *option = assay_options_find (options, name);

      if (option != NULL)
        return option;
    }
}

static const char *
find_label (const char *name, const AssayPlugin *plugin)
{
  const AssayOption *option = plugin != NULL ? assay_options_find (plugin->options, name) : NULL;

  if (option != NULL)
    return assay_option_translate (plugin, option->label);

  option = assay_options_find (assay_run_get_options (), name);
  if (option == NULL)
    option = assay_options_find (assay_input_get_options (), name);
  if (option == NULL)
    option = assay_options_find (assay_shaping_get_options (NULL), name);
  return option != NULL ? assay_option_translate (NULL, option->label) : NULL;
}

char *
assay_message_reword (const char *message, const AssayPlugin *plugin)
{
  g_autoptr (GString) words = g_string_new (NULL);
  const char *copied = message;

  for (const char *at = message;; at += 2)
    {
      g_autofree char *name = next_flag (message, &at);

      if (name == NULL)
        break;

      const char *label = find_label (name, plugin);

      if (label == NULL)
        continue;
      g_string_append_len (words, copied, at - copied);
      /* Translators: the label of an option, within a sentence. */
      g_string_append_printf (words, _ ("“%s”"), label);
      copied = at + 2 + strlen (name);
    }
  g_string_append (words, copied);

  /* A message may quote a file name or a cell that is not UTF-8. */
  return g_utf8_make_valid (words->str, -1);
}
