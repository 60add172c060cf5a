/* --help, made from the declarations of plugins and options. */
#include <glib/gi18n.h>
#include <string.h>

#include "cli.h"

#define WIDTH 80
#define INDENT 26

/* Goes on from `column`, breaking lines between words. */
static void
print_wrapped (const char *text, int column, int indent)
{
  while (*text != '\0')
    {
      const int bytes = (int) strcspn (text, " \n");
      const int width = (int) g_utf8_strlen (text, bytes);

      if (column > indent && column + 1 + width > WIDTH)
        column = printf ("\n%*s", indent, "") - 1;
      else if (column > indent)
        column += printf (" ");
      printf ("%.*s", bytes, text);
      column += width;

      text += bytes;
      if (*text == '\n')
        column = printf ("\n%*s", indent, "") - 1;
      text += *text != '\0';
    }
  putchar ('\n');
}

static void
print_entry (const char *term, const char *text)
{
  const int used = printf ("  %s", term);

  if (used + 2 > INDENT)
    printf ("\n%*s", INDENT, "");
  else
    printf ("%*s", INDENT - used, "");
  print_wrapped (text != NULL ? text : "", INDENT, INDENT);
}

void
help_print_usage (const char *verb, const char *arguments, const char *summary)
{
  printf (_ ("Usage: %s %s %s"), program_get ()->name, verb, arguments);
  fputs ("\n\n", stdout);
  print_wrapped (summary != NULL ? summary : "", 0, 0);
}

void
help_print_overview (void)
{
  guint n;
  const AssayPlugin *const *plugins = assay_registry_get_plugins (&n);
  g_autofree char *summary =
      g_strdup_printf (_ ("Runs an analysis on the CPU or the GPU, with the same result on each. "
                          "“%s ANALYSIS --help” lists its options."),
                       program_get ()->name);

  help_print_usage ("ANALYSIS", "FILE... [options]", summary);
  printf ("\n%s:\n", _ ("Analyses"));
  for (guint i = 0; i < n; i++)
    print_entry (plugins[i]->name, assay_plugin_translate (plugins[i], plugins[i]->summary));

  printf ("\n%s:\n", _ ("Other commands"));
  for (const Verb *verb = verbs; verb->name != NULL; verb++)
    {
      g_autofree char *term = g_strjoin (" ", verb->name, verb->arguments, NULL);

      print_entry (term, _ (verb->summary));
    }
  print_entry ("--version", _ ("Show the version"));
}

static const char *
get_placeholder (const AssayOption *option)
{
  static const char *const placeholders[] = {
    [ASSAY_OPTION_FLAG] = "",     [ASSAY_OPTION_INTEGER] = "N",
    [ASSAY_OPTION_SEED] = "N",    [ASSAY_OPTION_SIZE] = "SIZE",
    [ASSAY_OPTION_NUMBER] = "X",  [ASSAY_OPTION_NUMBERS] = "X[,X...]",
    [ASSAY_OPTION_RANGE] = "A:B", [ASSAY_OPTION_CHOICE] = "WORD",
    [ASSAY_OPTION_TEXT] = "TEXT", [ASSAY_OPTION_COLUMNS] = "COL[,COL...]",
    [ASSAY_OPTION_FILE] = "FILE",
  };

  if (option->placeholder != NULL)
    return option->placeholder;
  return option->type == ASSAY_OPTION_COLUMNS && option->max_items == 1
             ? "COL"
             : placeholders[option->type];
}

void
help_print_options (const char *heading, const AssayPlugin *plugin, const AssayOption *options)
{
  printf ("\n%s:\n", heading);
  for (const AssayOption *option = options; option->name != NULL; option++)
    {
      g_autofree char *term = g_strdup_printf ("--%s %s", option->name, get_placeholder (option));
      g_autofree char *values = assay_option_describe_values (option);
      g_autoptr (GString) text = g_string_new (assay_plugin_translate (plugin, option->help));

      if (values != NULL)
        g_string_append_printf (text, _ (" Values: %s."), values);
      if (option->unit != NULL)
        g_string_append_printf (text, _ (" In %s."), assay_plugin_translate (plugin, option->unit));
      if (option->initial != NULL)
        g_string_append_printf (text, _ (" Default: %s."), option->initial);
      print_entry (term, text->str);
    }
}
