/* What an option's declaration says. Parsing its values is in arguments.c. */
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "base/format.h"
#include "engine/option-private.h"

const AssayOption *
assay_options_find (const AssayOption *options, const char *name)
{
  for (const AssayOption *option = options; option->name != NULL; option++)
    if (g_str_equal (option->name, name))
      return option;
  return NULL;
}

int
assay_choices_find (const AssayChoice *choices, const char *text)
{
  for (int i = 0; choices != NULL && text != NULL && choices[i].name != NULL; i++)
    if (g_ascii_strcasecmp (choices[i].name, text) == 0)
      return i;
  return -1;
}

const AssayOption *
assay_option_find_rival (const AssayOption *option, const AssayOption *options,
                         const AssaySettings *settings)
{
  if (option->one_of == NULL)
    return NULL;

  for (const AssayOption *other = options; other->name != NULL; other++)
    if (other != option && g_strcmp0 (other->one_of, option->one_of) == 0
        && assay_settings_get (settings, other->name) != NULL)
      return other;
  return NULL;
}

const char *
assay_option_get_text (const AssayOption *option, const AssayOption *options,
                       const AssaySettings *settings)
{
  const char *given = assay_settings_get (settings, option->name);

  if (given != NULL)
    return given;
  return assay_option_find_rival (option, options, settings) != NULL ? NULL : option->initial;
}

gboolean
assay_option_applies (const AssayOption *option, const AssayOption *options,
                      const AssaySettings *settings)
{
  if (option->shown_if == NULL)
    return TRUE;

  g_auto (GStrv) words = g_strsplit_set (option->shown_if, "=,", -1);
  const AssayOption *other = assay_options_find (options, words[0]);
  g_return_val_if_fail (other != NULL, TRUE);

  const char *text = assay_option_get_text (other, options, settings);
  const int choice = assay_choices_find (other->choices, text);

  return text != NULL
         && (words[1] == NULL
             || g_strv_contains ((const char *const *) words + 1,
                                 choice >= 0 ? other->choices[choice].name : text));
}

char *
assay_option_explain_idle (const AssayOption *option, const AssayOption *options,
                           const AssaySettings *settings)
{
  if (assay_settings_get (settings, option->name) == NULL
      || assay_option_applies (option, options, settings))
    return NULL;

  g_autofree char *needed = g_strdup (option->shown_if);

  g_strdelimit (g_strdelimit (needed, "=", ' '), ",", '|');
  return g_strdup_printf (_ ("--%s has no effect without --%s."), option->name, needed);
}

gboolean
assay_option_in_bounds (const AssayOption *option, double value)
{
  if (option->min == 0 && option->max == 0)
    return TRUE;
  return option->open ? option->min < value && value < option->max
                      : option->min <= value && value <= option->max;
}

static char *
describe_bounds (const AssayOption *option)
{
  const AssayText min = assay_format_exact (option->min);
  const AssayText max = assay_format_exact (option->max);

  if (option->min == 0 && option->max == 0)
    return NULL;
  if (isinf (option->max))
    return g_strdup_printf (option->open ? _ ("above %s") : _ ("at least %s"), min.text);
  return g_strdup_printf (option->open ? _ ("above %s and below %s") : _ ("from %s to %s"),
                          min.text, max.text);
}

char *
assay_option_describe_values (const AssayOption *option)
{
  g_autofree char *bounds = describe_bounds (option);
  g_autoptr (GString) text = g_string_new (bounds);
  const char *otherwise = option->type == ASSAY_OPTION_FILE      ? _ (" or a file")
                          : option->type == ASSAY_OPTION_COLUMNS ? _ (" or a column")
                                                                 : NULL;

  for (const AssayChoice *choice = option->choices; choice && choice->name != NULL; choice++)
    {
      if (text->len > 0)
        g_string_append (text, choice[1].name != NULL || otherwise != NULL ? ", " : _ (" or "));
      g_string_append (text, choice->name);
    }
  if (otherwise != NULL && text->len > 0)
    g_string_append (text, otherwise);
  return text->len > 0 ? g_strdup (text->str) : NULL;
}
