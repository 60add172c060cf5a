/* A recipe as commands for a shell. What has no file of its own is first made in a temporary
 * folder, so that the commands can be run anywhere, and twice. */
#include "recipe.h"

#include <string.h>

#include "common/command.h"
#include "shaping/shaping.h"
#include "shell.h"

#define FOLDER "\"$assay_work\""

/* Longer lists of rows go into a file: Linux allows one argument 128 KiB. */
#define LONGEST_LIST 4096

typedef struct
{
  GString *steps;  /* The commands that come first. */
  GPtrArray *made; /* For each of them its origin or recipe, or NULL. */
} Script;

static char *format_run (Script *script, const AssayRecipe *recipe);

/* Ends the command, and gives its number, by which its output is named. */
static guint
end_step (Script *script, gconstpointer made, const char *suffix)
{
  g_ptr_array_add (script->made, (gpointer) made);
  g_string_append_printf (script->steps, " " FOLDER "/%u%s &&\n", script->made->len, suffix);
  return script->made->len;
}

static guint
add_text_step (Script *script, gconstpointer made, const char *text, gsize size)
{
  assay_shell_append_print (script->steps, text, size);
  g_string_append (script->steps, " >");
  return end_step (script, made, ".txt");
}

static const char *
get_suffix (const AssayOrigin *origin, gboolean is_image)
{
  if (origin->kind == ASSAY_ORIGIN_PASTE)
    return ".txt";
  if (!is_image)
    return ".csv";
  /* A result's image is written in the format of its original. */
  return origin->kind == ASSAY_ORIGIN_RESULT ? ".*" : ".tiff";
}

static guint
find_or_add_step (Script *script, const AssayOrigin *origin, const char *suffix)
{
  const gconstpointer made =
      origin->kind == ASSAY_ORIGIN_RESULT ? (gconstpointer) origin->recipe : origin;
  guint index;

  if (g_ptr_array_find (script->made, made, &index))
    return index + 1;
  if (origin->kind == ASSAY_ORIGIN_PASTE)
    return add_text_step (script, made, g_bytes_get_data (origin->text, NULL),
                          g_bytes_get_size (origin->text));
  if (origin->kind == ASSAY_ORIGIN_EXAMPLE)
    {
      g_string_append (script->steps, "assay-cli example ");
      assay_shell_append_word (script->steps, origin->name);
      g_string_append (script->steps, " >/dev/null");
      return end_step (script, made, suffix);
    }

  g_autofree char *run = format_run (script, origin->recipe);

  g_string_append_printf (script->steps, "%s --quiet --out", run);
  return end_step (script, made, "");
}

static void
append_input (Script *script, GString *line, const AssayOrigin *origin, gboolean is_image)
{
  const char *suffix = get_suffix (origin, is_image);

  g_string_append_c (line, ' ');
  if (origin->kind == ASSAY_ORIGIN_FILE)
    {
      assay_shell_append_word (line, origin->name);
      return;
    }
  g_string_append_printf (line, FOLDER "/%u", find_or_add_step (script, origin, suffix));
  if (origin->kind == ASSAY_ORIGIN_RESULT)
    {
      g_string_append_c (line, '/');
      assay_shell_append_word (line, origin->name);
    }
  g_string_append (line, suffix);
}

static void
append_value (GString *line, const char *name, const char *text, gboolean is_flag)
{
  g_string_append_printf (line, " --%s", name);
  if (is_flag && g_str_equal (text, "true"))
    return;

  /* Apart, such a value could be taken for an option or a file. */
  g_string_append_c (line, is_flag || *text == '-' ? '=' : ' ');
  assay_shell_append_word (line, text);
}

/* The shell may be in another folder than the window was started in. */
static char *
make_absolute (const AssayOption *option, const char *text)
{
  if (option->type == ASSAY_OPTION_FILE && *text != '\0'
      && assay_choices_find (option->choices, text) < 0)
    return g_canonicalize_filename (text, NULL);
  if (!g_str_equal (option->name, "exclude-rows") || *text != '@')
    return g_strdup (text);

  g_autofree char *path = g_canonicalize_filename (text + 1, NULL);

  return g_strconcat ("@", path, NULL);
}

static void
append_option (Script *script, GString *line, const AssayOption *option, const char *given)
{
  g_autofree char *text = make_absolute (option, given);

  if (g_str_equal (option->name, "exclude-rows") && strlen (text) > LONGEST_LIST)
    g_string_append_printf (line, " --exclude-rows @" FOLDER "/%u.txt",
                            add_text_step (script, NULL, text, strlen (text)));
  else if (!option->repeatable)
    append_value (line, option->name, text, option->type == ASSAY_OPTION_FLAG);
  else
    {
      g_auto (GStrv) values = g_strsplit (text, "\n", -1);

      for (char **value = values; *value != NULL; value++)
        append_value (line, option->name, *value, FALSE);
    }
}

static void
append_options (Script *script, GString *line, const AssayOption *options,
                const AssaySettings *settings)
{
  for (const AssayOption *option = options; option->name != NULL; option++)
    if (assay_settings_get (settings, option->name) != NULL)
      append_option (script, line, option, assay_settings_get (settings, option->name));
}

static char *
format_run (Script *script, const AssayRecipe *recipe)
{
  const AssayPlugin *plugin = recipe->plugin;
  g_autoptr (AssaySettings) reading = assay_settings_copy (recipe->inputs[0]->reading);
  GString *line = g_string_new ("assay-cli ");

  assay_shell_append_word (line, plugin->name);
  for (guint i = 0; i < recipe->n_inputs; i++)
    append_input (script, line, recipe->inputs[i], plugin->takes_images);

  if (recipe->n_inputs > 1)
    assay_command_set_second_reading (reading, recipe->inputs[1]->reading);
  if (!plugin->takes_images)
    append_options (script, line, assay_input_get_options (), reading);
  append_options (script, line, assay_command_get_second_options (plugin), reading);
  append_options (script, line, assay_shaping_get_options (plugin), recipe->settings);
  append_options (script, line, plugin->options, recipe->settings);
  append_options (script, line, assay_run_get_options (), recipe->settings);
  return g_string_free (line, FALSE);
}

char *
assay_recipe_format_command (const AssayRecipe *self)
{
  g_autoptr (GString) steps = g_string_new (NULL);
  g_autoptr (GPtrArray) made = g_ptr_array_new ();
  g_autofree char *run = format_run (&(Script){ steps, made }, self);

  return g_strconcat (made->len > 0 ? "assay_work=$(mktemp -d) &&\n" : "", steps->str, run, NULL);
}
