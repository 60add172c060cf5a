/* Gathers a third party's declarations into a descriptor. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "api/adapter-private.h"

/* In place of ASSAY_PLUGIN_ABI. */
#define ADAPTED G_MAXUINT

/* No catalogue has it, so that Assay's own translations do not catch single words. */
#define NO_DOMAIN "assay-untranslated"

static gpointer
own (AssayAnalysis *self, gpointer memory)
{
  g_ptr_array_add (self->owned, memory);
  return memory;
}

static const char *
keep (AssayAnalysis *self, const char *text)
{
  return text != NULL ? own (self, g_utf8_make_valid (text, -1)) : NULL;
}

static gsize
count_words (const char *const *words)
{
  return words != NULL ? g_strv_length ((char **) words) : 0;
}

static const char *const *
keep_words (AssayAnalysis *self, const char *const *words)
{
  const gsize n = count_words (words);
  const char **kept = own (self, g_new0 (const char *, n + 1));

  for (gsize i = 0; i < n; i++)
    kept[i] = keep (self, words[i]);
  return kept;
}

static gboolean
require (AssayAnalysis *self, gboolean holds, const char *function, const char *subject)
{
  if (!holds && self->fault == NULL)
    g_set_error (&self->fault, ASSAY_ERROR, ASSAY_ERROR_INPUT,
                 _ ("it calls %s (%s) with a missing or wrong argument"), function,
                 subject != NULL ? keep (self, subject) : "");
  return holds;
}

void
assay_analysis_define (AssayAnalysis *self, const char *name, const char *title,
                       const char *summary, AssayStudyFunc run)
{
  require (self, name != NULL && title != NULL && summary != NULL && run != NULL, __func__, name);
  self->plugin.name = keep (self, name);
  self->plugin.title = keep (self, title);
  self->plugin.summary = keep (self, summary);
  self->run = run;
}

void
assay_analysis_set_help (AssayAnalysis *self, const char *purpose, const char *definition,
                         const char *source)
{
  self->plugin.purpose = keep (self, purpose);
  self->plugin.definition = keep (self, definition);
  self->plugin.source = keep (self, source);
}

void
assay_analysis_set_domain (AssayAnalysis *self, const char *domain, const char *folder)
{
  if (!require (self, domain != NULL && folder != NULL && !g_str_equal (domain, GETTEXT_PACKAGE),
                __func__, domain))
    return;

  g_autofree char *path = g_canonicalize_filename (folder, self->folder);

  self->plugin.domain = keep (self, domain);
  bindtextdomain (self->plugin.domain, path);
  bind_textdomain_codeset (self->plugin.domain, "UTF-8");
}

void
assay_analysis_take_series (AssayAnalysis *self)
{
  self->plugin.row_order = ASSAY_ROWS_SERIES;
}

static void
add_option (AssayAnalysis *self, const char *function, AssayOption option)
{
  if (!require (self, option.name != NULL && option.label != NULL && option.help != NULL, function,
                option.name))
    return;
  option.name = keep (self, option.name);
  option.label = keep (self, option.label);
  option.help = keep (self, option.help);
  option.initial = keep (self, option.initial);
  option.offset = self->options->len * sizeof (ApiField);
  g_array_append_val (self->options, option);
}

static void
add_bounded (AssayAnalysis *self, const char *function, AssayOption option, double min, double max)
{
  if (!require (self, min < max, function, option.name))
    return;
  if (isfinite (min) || isfinite (max))
    {
      option.min = min;
      option.max = max;
    }
  add_option (self, function, option);
}

void
assay_analysis_add_flag (AssayAnalysis *self, const char *name, const char *label, const char *help)
{
  add_option (self, __func__, (AssayOption){ name, label, help, ASSAY_OPTION_FLAG });
}

void
assay_analysis_add_integer (AssayAnalysis *self, const char *name, const char *label,
                            const char *help, const char *initial, double min, double max)
{
  add_bounded (self, __func__,
               (AssayOption){ name, label, help, ASSAY_OPTION_INTEGER, .initial = initial }, min,
               max);
}

void
assay_analysis_add_number (AssayAnalysis *self, const char *name, const char *label,
                           const char *help, const char *initial, double min, double max)
{
  add_bounded (self, __func__,
               (AssayOption){ name, label, help, ASSAY_OPTION_NUMBER, .initial = initial }, min,
               max);
}

void
assay_analysis_add_text (AssayAnalysis *self, const char *name, const char *label, const char *help,
                         const char *initial)
{
  add_option (self, __func__,
              (AssayOption){ name, label, help, ASSAY_OPTION_TEXT, .initial = initial });
}

void
assay_analysis_add_choice (AssayAnalysis *self, const char *name, const char *label,
                           const char *help, const char *const *choices)
{
  const gsize n = count_words (choices);

  if (!require (self, n > 0 && n % 2 == 0, __func__, name))
    return;

  AssayChoice *kept = own (self, g_new0 (AssayChoice, n / 2 + 1));

  for (gsize i = 0; i < n / 2; i++)
    kept[i] = (AssayChoice){ keep (self, choices[2 * i]), keep (self, choices[2 * i + 1]) };
  add_option (self, __func__,
              (AssayOption){ name, label, help, ASSAY_OPTION_CHOICE, .initial = kept->name,
                             .choices = kept });
}

void
assay_analysis_add_columns (AssayAnalysis *self, const char *name, const char *label,
                            const char *help, size_t most)
{
  add_option (self, __func__,
              (AssayOption){ name, label, help, ASSAY_OPTION_COLUMNS, .required = TRUE,
                             .max_items = most });
}

void
assay_analysis_set_guess (AssayAnalysis *self, AssayGuessFunc guess)
{
  self->guess = guess;
}

void
assay_analysis_set_example (AssayAnalysis *self, const char *title, const char *summary,
                            const char *const *settings, const char *const *headers, size_t rows,
                            AssayCellFunc make_cell)
{
  /* Nothing can report that an example found no memory. */
  const gsize most_cells = (gsize) 1 << 24, columns = count_words (headers);

  require (self,
           title != NULL && summary != NULL && count_words (settings) % 2 == 0 && columns > 0
               && rows > 0 && rows <= most_cells / columns && make_cell != NULL,
           __func__, title);
  self->examples[0] =
      (AssayExample){ NULL, keep (self, title), keep (self, summary), keep_words (self, settings) };
  self->example_headers = keep_words (self, headers);
  self->example_rows = rows;
  self->make_cell = make_cell;
}

/* With one option of columns, a table's only column of numbers need not be named. */
static void
allow_only_column (AssayAnalysis *self)
{
  AssayOption *found = NULL;
  guint n = 0;

  for (AssayOption *option = (AssayOption *) self->options->data; option->name != NULL; option++)
    if (option->type == ASSAY_OPTION_COLUMNS && n++ == 0)
      found = option;
  if (n == 1)
    found->or_only_column = TRUE;
}

static void
complete (AssayAnalysis *self)
{
  allow_only_column (self);
  self->plugin.options = (const AssayOption *) self->options->data;
  self->plugin.params_size = MAX (self->options->len, 1) * sizeof (ApiField);
  if (self->plugin.purpose == NULL)
    self->plugin.purpose = self->plugin.summary;
  if (self->make_cell != NULL)
    self->examples[0].name = self->plugin.name;
  self->plugin.examples = self->examples;
}

static gboolean
check_version (GModule *module, GError **error)
{
  const unsigned *version = NULL;

  if (!g_module_symbol (module, "assay_plugin_version", (gpointer *) &version))
    return assay_fail (error, ASSAY_ERROR_INPUT, _ ("it does not define %s"),
                       "assay_plugin_version");
  return (*version >= 1 && *version <= ASSAY_PLUGIN_VERSION)
         || assay_fail (error, ASSAY_ERROR_INPUT,
                        _ ("it was built for version %u of the plugin interface, and this Assay "
                           "has version %u"),
                        *version, ASSAY_PLUGIN_VERSION);
}

const AssayPlugin *
api_adapt (GModule *module, const char *path, GError **error)
{
  void (*declare) (AssayAnalysis * analysis) = NULL;

  if (!g_module_symbol (module, "assay_plugin_declare", (gpointer *) &declare))
    {
      g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT, _ ("it does not define %s"),
                   "assay_plugin_declare");
      return NULL;
    }
  if (!check_version (module, error))
    return NULL;

  AssayAnalysis *self = g_new0 (AssayAnalysis, 1);
  g_autofree char *whole_path = g_canonicalize_filename (path, NULL);

  self->plugin = (AssayPlugin){ ADAPTED, .domain = NO_DOMAIN, .max_inputs = 1 };
  self->options = g_array_new (TRUE, TRUE, sizeof (AssayOption));
  self->owned = g_ptr_array_new_with_free_func (g_free);
  self->folder = own (self, g_path_get_dirname (whole_path));
  declare (self);
  complete (self);
  if (self->fault == NULL && api_check_analysis (self, &self->fault))
    return &self->plugin;

  g_propagate_error (error, self->fault);
  api_adapted_free (&self->plugin);
  return NULL;
}

void
api_adapted_free (const AssayPlugin *plugin)
{
  AssayAnalysis *self = (AssayAnalysis *) plugin;

  g_array_unref (self->options);
  g_ptr_array_unref (self->owned);
  g_free (self);
}

gboolean
api_is_adapted (const AssayPlugin *plugin)
{
  return plugin->abi == ADAPTED;
}
