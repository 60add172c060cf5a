/* The table that compares runs. Its headers are the names that files and flags use. */
#include <math.h>

#include "comparison.h"
#include "run-words.h"

#define CELL_LENGTH 200

typedef struct
{
  const AssayRun *const *runs;
  guint n;
  AssayTable *table;
} Sheet;

GPtrArray *
assay_document_list_pinned (AssayDocument *self)
{
  guint n = 0;
  const AssayRun *const *runs = assay_document_get_runs (self, &n);
  GPtrArray *pinned = g_ptr_array_new ();

  for (guint i = 0; i < n; i++)
    if (runs[i]->pinned)
      g_ptr_array_add (pinned, (gpointer) runs[i]);
  return pinned;
}

/* Gives the text of a run's cell, or NULL. */
typedef const char *(*TextFunc) (const AssayRun *run, const char *name);

static void
add_if_different (const Sheet *self, const char *header, TextFunc get, const char *name)
{
  g_autoptr (GPtrArray) cells = g_ptr_array_new_with_free_func (g_free);
  gboolean different = FALSE;

  for (guint i = 0; i < self->n; i++)
    {
      const char *text = get (self->runs[i], name);

      different |= i > 0 && g_strcmp0 (text, get (self->runs[0], name)) != 0;
      g_ptr_array_add (cells, text != NULL ? assay_shorten (text, CELL_LENGTH) : NULL);
    }
  if (different)
    assay_table_add (self->table,
                     assay_column_new_texts (header, (const char *const *) cells->pdata, self->n));
}

static const char *
get_name (const AssayRun *run, const char *name)
{
  return run->name;
}

static const char *
get_analysis (const AssayRun *run, const char *name)
{
  return run->recipe->plugin->name;
}

static const char *
get_input (const AssayRun *run, const char *name)
{
  return run->source->title;
}

static const char *
get_second_input (const AssayRun *run, const char *name)
{
  return run->second != NULL ? run->second->title : NULL;
}

static const char *
get_reading (const AssayRun *run, const char *name)
{
  return assay_settings_get (run->recipe->inputs[0]->reading, name);
}

/* With its default, if it has one and applies. */
static const char *
get_option (const AssayRun *run, const char *name)
{
  const AssayOption *options = run->recipe->plugin->options;
  const AssaySettings *settings = run->recipe->settings;

  if (assay_options_find (options, name) == NULL)
    options = assay_run_get_options ();

  const AssayOption *option = assay_options_find (options, name);

  return option != NULL && assay_option_applies (option, options, settings)
             ? assay_option_get_text (option, options, settings)
             : assay_settings_get (settings, name);
}

static void
add_options (const Sheet *self, const GPtrArray *value_names)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  add_if_different (self, "analysis", get_analysis, NULL);
  add_if_different (self, "input", get_input, NULL);
  add_if_different (self, "second_input", get_second_input, NULL);
  for (const AssayOption *option = assay_input_get_options (); option->name != NULL; option++)
    add_if_different (self, option->name, get_reading, option->name);

  for (guint i = 0; i < self->n; i++)
    {
      g_autoptr (GPtrArray) options = assay_plugin_list_run_options (self->runs[i]->recipe->plugin);

      for (guint k = 0; k < options->len; k++)
        {
          const char *name = ((const AssayOption *) options->pdata[k])->name;

          if (!g_hash_table_add (seen, (gpointer) name))
            continue;

          const gboolean taken =
              g_ptr_array_find_with_equal_func ((GPtrArray *) value_names, name, g_str_equal, NULL);
          g_autofree char *header = g_strconcat (name, taken ? "_option" : "", NULL);

          add_if_different (self, header, get_option, name);
        }
    }
}

/* Of the values that any of the runs shows to people. */
static GPtrArray *
list_value_names (const Sheet *self)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *names = g_ptr_array_new ();

  for (guint i = 0; i < self->n; i++)
    {
      guint n = 0;
      const AssayValue *values = assay_result_get_values (self->runs[i]->digest, &n);

      for (guint k = 0; k < n; k++)
        if (values[k].label != NULL && g_hash_table_add (seen, (gpointer) values[k].name))
          g_ptr_array_add (names, (gpointer) values[k].name);
    }
  return names;
}

/* Two analyses may use one name for values of different kinds, which text can all hold. */
static AssayValueKind
find_kind (const AssayValue *const *values, guint n)
{
  const AssayValue *first = NULL;

  for (guint i = 0; i < n; i++)
    {
      if (first != NULL && values[i] != NULL && values[i]->kind != first->kind)
        return ASSAY_VALUE_TEXT;
      if (first == NULL)
        first = values[i];
    }
  return first != NULL ? first->kind : ASSAY_VALUE_TEXT;
}

static AssayColumn *
make_value_column (const Sheet *self, const char *name, gboolean *different)
{
  g_autofree const AssayValue **values = g_new0 (const AssayValue *, self->n);
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  g_autofree double *numbers = g_new (double, self->n);
  g_autofree guint64 *counts = g_new (guint64, self->n);

  *different = FALSE;
  for (guint i = 0; i < self->n; i++)
    {
      const AssayValue *value = values[i] = assay_result_find_value (self->runs[i]->digest, name);

      numbers[i] = value != NULL ? value->number : NAN;
      counts[i] = value != NULL ? value->count : ASSAY_COUNT_MISSING;
      g_ptr_array_add (texts, value != NULL ? assay_value_format (value, TRUE) : NULL);
      *different |= g_strcmp0 (texts->pdata[i], texts->pdata[0]) != 0;
    }

  const AssayValueKind kind = find_kind (values, self->n);

  if (kind == ASSAY_VALUE_NUMBER)
    return assay_column_new_numbers (name, NULL, g_steal_pointer (&numbers), self->n);
  if (kind == ASSAY_VALUE_COUNT)
    return assay_column_new_counts (name, g_steal_pointer (&counts), self->n);
  return assay_column_new_texts (name, (const char *const *) texts->pdata, self->n);
}

static void
add_values (const Sheet *self, const GPtrArray *names)
{
  g_autoptr (GPtrArray) alike = g_ptr_array_new ();

  for (guint i = 0; i < names->len; i++)
    {
      gboolean different = FALSE;
      AssayColumn *column = make_value_column (self, names->pdata[i], &different);

      if (different)
        assay_table_add (self->table, column);
      else
        g_ptr_array_add (alike, column);
    }
  for (guint i = 0; i < alike->len; i++)
    assay_table_add (self->table, alike->pdata[i]);
}

/* The fastest of a run's repeats. */
static void
add_times (const Sheet *self, const char *name, gboolean on_gpu)
{
  g_autofree double *seconds = g_new (double, self->n);
  gboolean any = FALSE;

  for (guint i = 0; i < self->n; i++)
    {
      guint n = 0;
      const AssayTiming *timings = assay_result_get_timings (self->runs[i]->digest, &n);

      seconds[i] = NAN;
      for (guint k = 0; k < n; k++)
        if (!timings[k].on_gpu == !on_gpu)
          seconds[i] = fmin (seconds[i], timings[k].total_seconds);
      any |= !isnan (seconds[i]);
    }
  if (any)
    assay_table_add (self->table,
                     assay_column_new_numbers (name, "s", g_steal_pointer (&seconds), self->n));
}

AssayTable *
assay_runs_tabulate (const AssayRun *const *runs, guint n)
{
  const Sheet self = { runs, n, assay_table_new () };
  g_autoptr (GPtrArray) value_names = list_value_names (&self);
  guint64 *numbers = g_new (guint64, n);

  for (guint i = 0; i < n; i++)
    numbers[i] = runs[i]->number;
  assay_table_add (self.table, assay_column_new_counts ("run", numbers, n));
  add_if_different (&self, "name", get_name, NULL);
  add_options (&self, value_names);
  add_values (&self, value_names);
  add_times (&self, "cpu_time", FALSE);
  add_times (&self, "gpu_time", TRUE);
  return self.table;
}
