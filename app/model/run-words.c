#include "run-words.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/format.h"
#include "engine/registry.h"
#include "engine/result-digest.h"
#include "engine/result-private.h"

#define VALUE_LENGTH 24
#define LABEL_LENGTH 48

/* Titles are made often, so longer lists of rows are not counted. */
#define LONGEST_COUNTED_LIST 65536

GPtrArray *
assay_plugin_list_run_options (const AssayPlugin *plugin)
{
  const AssayOption *tables[] = { plugin->options, assay_shaping_get_options (plugin),
                                  assay_run_get_options () };
  GPtrArray *options = g_ptr_array_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    for (const AssayOption *option = tables[i]; option->name != NULL; option++)
      g_ptr_array_add (options, (gpointer) option);
  return options;
}

char *
assay_shorten (const char *text, gsize length)
{
  g_autofree char *head = g_strndup (text, 4 * (length + 1));
  g_autofree char *valid = g_strdelimit (g_utf8_make_valid (head, -1), "\n\r\t", ' ');

  if ((gsize) g_utf8_strlen (valid, -1) <= length)
    return g_steal_pointer (&valid);
  *g_utf8_offset_to_pointer (valid, (glong) length) = '\0';
  return g_strconcat (valid, "…", NULL);
}

static const char *
translate (const AssayPlugin *plugin, const AssayOption *option, const char *text)
{
  return assay_options_find (plugin->options, option->name) == option
             ? assay_plugin_translate (plugin, text)
             : _ (text);
}

static gboolean
is_main_choice (const AssayOption *option)
{
  return option->type == ASSAY_OPTION_CHOICE && !option->advanced;
}

static char *
describe_option (const AssayPlugin *plugin, const AssayOption *option, const char *text)
{
  const char *label = translate (plugin, option, option->label);
  const int index = assay_choices_find (option->choices, text);
  const char *chosen = index >= 0 ? translate (plugin, option, option->choices[index].label) : NULL;

  if (option->type == ASSAY_OPTION_FLAG)
    return g_strdup (label);

  /* The main choices, such as methods, speak for themselves. */
  if (chosen != NULL && is_main_choice (option))
    return g_strdup (chosen);

  g_autofree char *file = option->type == ASSAY_OPTION_FILE ? g_path_get_basename (text) : NULL;
  g_autofree char *value = assay_shorten (file != NULL ? file : text, VALUE_LENGTH);

  /* Translators: the label of an option, and its value. */
  return g_strdup_printf (_ ("%s: %s"), label, chosen != NULL ? chosen : value);
}

/* The start of a long list of rows says less than their count. NULL for any other value. */
static char *
count_rows (const AssayRun *run, const AssayOption *option, const char *text)
{
  if (!g_str_equal (option->name, "exclude-rows") || memchr (text, '\0', VALUE_LENGTH + 1) != NULL
      || memchr (text, '\0', LONGEST_COUNTED_LIST) == NULL)
    return NULL;

  g_autoptr (AssayRowSet) rows = assay_row_set_parse (
      text, assay_table_get_rows (assay_input_get_table (run->source->input)), NULL);
  const gsize n = assay_row_set_count (rows);

  return n > 0 ? g_strdup_printf (g_dngettext (NULL, "%s row", "%s rows", n),
                                  assay_format_count (n).text)
               : NULL;
}

static const char *
get_analysis_title (const AssayRun *run)
{
  return assay_plugin_translate (run->recipe->plugin, run->recipe->plugin->title);
}

AssayResult *
assay_run_make_digest (const AssayPlugin *plugin, const AssayResult *result)
{
  AssayResult *digest = assay_result_new_digest (result);

  for (const AssayOption *option = plugin->options; option->name != NULL; option++)
    {
      const char *index = assay_settings_get (result->taken, option->name);

      if (index != NULL && option->type == ASSAY_OPTION_CHOICE)
        assay_settings_set (digest->taken, option->name,
                            option->choices[g_ascii_strtoull (index, NULL, 10)].name);
    }
  return digest;
}

/* What a main choice came to in a run that left it alone. NULL if that is not known. */
static const char *
get_default_choice (const AssayRun *run, const AssayOption *option)
{
  const char *taken = assay_settings_get (run->digest->taken, option->name);

  if (!is_main_choice (option) || option->shown_if != NULL)
    return NULL;
  return taken != NULL ? taken : option->initial;
}

/* `shared` is what all of its kin have set alike, and `any` what at least one has set. */
static char *
make_title (const AssayRun *run, const AssaySettings *shared, const AssaySettings *any)
{
  if (run->name != NULL)
    return g_strdup (run->name);

  g_autoptr (GPtrArray) options = assay_plugin_list_run_options (run->recipe->plugin);
  g_autoptr (GString) title = g_string_new (NULL);

  for (guint i = 0; i < options->len; i++)
    {
      const AssayOption *option = g_ptr_array_index (options, i);
      const char *text = assay_settings_get (run->recipe->settings, option->name);

      if (text == NULL && assay_settings_get (any, option->name) != NULL)
        text = get_default_choice (run, option);
      if (text == NULL || assay_settings_get (shared, option->name) != NULL)
        continue;

      g_autofree char *count = count_rows (run, option, text);
      g_autofree char *words =
          describe_option (run->recipe->plugin, option, count != NULL ? count : text);

      g_string_append_printf (title, "%s%s", title->len > 0 ? " · " : "", words);
    }
  return g_strdup (title->len > 0 ? title->str : get_analysis_title (run));
}

static gboolean
are_akin (const AssayRun *a, const AssayRun *b)
{
  return a->source == b->source && a->recipe->plugin == b->recipe->plugin;
}

GStrv
assay_runs_make_titles (const AssayRun *const *runs, guint n)
{
  GStrv titles = g_new0 (char *, (gsize) n + 1);

  for (guint first = 0; first < n; first++)
    {
      if (titles[first] != NULL)
        continue;

      g_autoptr (AssaySettings) shared = assay_settings_copy (runs[first]->recipe->settings);
      g_autoptr (AssaySettings) any = assay_settings_copy (shared);

      for (guint i = first + 1; i < n; i++)
        if (are_akin (runs[first], runs[i]))
          {
            assay_settings_intersect (shared, runs[i]->recipe->settings);
            assay_settings_merge (any, runs[i]->recipe->settings);
          }
      for (guint i = first; i < n; i++)
        if (are_akin (runs[first], runs[i]))
          titles[i] = make_title (runs[i], shared, any);
    }
  return titles;
}

GStrv
assay_runs_make_subtitles (const AssayRun *const *runs, guint n, GStrv titles)
{
  GStrv subtitles = g_new0 (char *, (gsize) n + 1);
  gboolean many_analyses = FALSE, many_sources = FALSE;

  for (guint i = 1; i < n; i++)
    {
      many_analyses |= runs[i]->recipe->plugin != runs[0]->recipe->plugin;
      many_sources |= runs[i]->source != runs[0]->source;
    }
  for (guint i = 0; i < n; i++)
    {
      const char *analysis = get_analysis_title (runs[i]);
      const char *source = many_sources ? runs[i]->source->title : NULL;

      subtitles[i] = many_analyses && !g_str_equal (titles[i], analysis)
                         ? g_strjoin (" · ", analysis, source, NULL)
                         : g_strdup (source != NULL ? source : "");
    }
  return subtitles;
}

/* Its first main choice, such as a method; NULL if it has set none. */
static char *
describe_main_choice (const AssayRecipe *recipe)
{
  for (const AssayOption *option = recipe->plugin->options; option->name != NULL; option++)
    {
      const char *text = assay_settings_get (recipe->settings, option->name);

      if (text != NULL && is_main_choice (option))
        return describe_option (recipe->plugin, option, text);
    }
  return NULL;
}

GStrv
assay_runs_make_labels (const AssayRun *const *runs, guint n)
{
  GStrv labels = assay_runs_make_titles (runs, n);
  g_auto (GStrv) subtitles = assay_runs_make_subtitles (runs, n, labels);

  for (guint i = 0; i < n; i++)
    if (runs[i]->name == NULL)
      {
        g_autofree char *title = labels[i];

        /* A line of least squares must not read "Robust Regression". */
        g_autofree char *choice = g_str_equal (title, get_analysis_title (runs[i]))
                                      ? describe_main_choice (runs[i]->recipe)
                                      : NULL;
        g_autofree char *whole =
            g_strdup_printf ("#%u %s%s%s", runs[i]->number, choice != NULL ? choice : title,
                             *subtitles[i] != '\0' ? " · " : "", subtitles[i]);

        labels[i] = assay_shorten (whole, LABEL_LENGTH);
      }
  return labels;
}
