/* From the tree of a request to the engine's inputs and settings. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "api/api.h"
#include "base/format.h"
#include "base/memory.h"
#include "data/column-private.h"
#include "data/earlier-private.h"
#include "data/input-private.h"
#include "data/names.h"
#include "engine/registry.h"
#include "engine/result-private.h"
#include "shaping/shaping.h"

static AssayColumn *
import_texts (const AssayData *data, const char *name)
{
  const gsize rows = assay_data_get_length (data);
  g_autofree const char **cells = g_new (const char *, rows);

  for (gsize row = 0; row < rows; row++)
    cells[row] = assay_data_get_text (data, row);
  return assay_column_new_texts (name, cells, rows);
}

/* Analyses count on finite numbers, as every reader gives them. Only then is there no copy. */
static AssayColumn *
import_numbers (ApiRequest *self, const AssayData *data, const char *name, GError **error)
{
  const gsize rows = assay_data_get_length (data);
  const double *values = assay_column_peek (api_get_column (data));
  const AssayColumnType type =
      assay_data_get_kind (data) == ASSAY_DATA_TIMES ? ASSAY_COLUMN_TIME : ASSAY_COLUMN_NUMBER;
  gsize infinite = 0;

  for (gsize row = 0; values != NULL && row < rows; row++)
    infinite += fabs (values[row]) == INFINITY;
  if (values != NULL && infinite == 0)
    return assay_column_new_borrowed (name, type, values, rows);

  double *copy = assay_new (double, rows, name, error);
  if (copy == NULL)
    return NULL;
  for (gsize row = 0; row < rows; row++)
    {
      const double value = assay_data_get_number (data, row);

      copy[row] = isinf (value) ? NAN : value;
    }
  if (infinite > 0)
    assay_result_warn (self->extras,
                       g_dngettext (GETTEXT_PACKAGE,
                                    "Column “%s”: %s infinite value was made missing.",
                                    "Column “%s”: %s infinite values were made missing.", infinite),
                       name, assay_format_count (infinite).text);
  return assay_column_new_doubles (name, NULL, type, copy, rows);
}

static AssayTable *
import_table (ApiRequest *self, const AssayData *data, GError **error)
{
  g_autoptr (AssayTable) table = assay_table_new ();
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  const gsize rows = assay_data_get_length (assay_data_get_item (data, 0));
  const AssayData *item;

  for (gsize c = 0; (item = assay_data_get_item (data, c)) != NULL; c++)
    g_ptr_array_add (names, g_strdup (assay_data_get_name (item)));
  assay_names_make_unique (names);

  for (gsize c = 0; (item = assay_data_get_item (data, c)) != NULL; c++)
    {
      const char *name = names->pdata[c];

      if (api_get_column (item) == NULL || assay_data_get_length (item) != rows)
        {
          g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
                       _ ("“%s” is not a column of the same length as the first."), name);
          return NULL;
        }

      AssayColumn *column = assay_data_get_kind (item) == ASSAY_DATA_TEXTS
                                ? import_texts (item, name)
                                : import_numbers (self, item, name, error);
      if (column == NULL)
        return NULL;
      assay_table_add (table, column);
    }
  return g_steal_pointer (&table);
}

/* A table, or a list of an image's pages. */
static AssayInput *
import_input (ApiRequest *self, const AssayData *data, const char *name, GError **error)
{
  if (assay_data_get_kind (data) == ASSAY_DATA_TABLE)
    {
      g_autoptr (AssayTable) table = import_table (self, data, error);

      if (table != NULL && assay_table_get_rows (table) > 0)
        return assay_input_new_for_table (name, table);
      if (table != NULL)
        g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT, _ ("The table “%s” is empty."), name);
      return NULL;
    }

  g_autoptr (AssayStack) stack = assay_stack_new (NULL);
  const AssayImage *page;
  gsize n = 0;

  for (; (page = api_get_page (assay_data_get_item (data, n))) != NULL; n++)
    assay_stack_add (stack, assay_image_ref (page));
  if (n > 0 && n == assay_data_get_length (data))
    return assay_input_new_for_stack (name, stack);
  g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT, _ ("“%s” is neither a table nor an image."),
               name);
  return NULL;
}

/* Its cells as they would be typed. */
static char *
spell (const AssayData *data, char separator)
{
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < assay_data_get_length (data); i++)
    {
      const double number = assay_data_get_number (data, i);

      if (i > 0)
        g_string_append_c (text, separator);
      if (assay_data_get_text (data, i) != NULL)
        g_string_append (text, assay_data_get_text (data, i));
      else if (assay_data_get_kind (data) == ASSAY_DATA_FLAGS)
        g_string_append (text, number != 0 ? "true" : "false");
      else if (number == trunc (number) && fabs (number) < 0x1p64)
        g_string_append_printf (text, "%.0f", number);
      else
        g_string_append (text, assay_format_exact (number).text);
    }
  return g_string_free (text, FALSE);
}

/* Of a list's single values. */
static AssaySettings *
import_singles (const AssayData *list)
{
  AssaySettings *settings = assay_settings_new ();
  const AssayData *item;

  for (gsize i = 0; (item = assay_data_get_item (list, i)) != NULL; i++)
    if (assay_data_get_name (item) != NULL && assay_data_get_length (item) == 1)
      {
        g_autofree char *text = spell (item, ',');

        assay_settings_set (settings, assay_data_get_name (item), text);
      }
  return settings;
}

static AssayInput *
import_earlier (ApiRequest *self, const AssayData *data, const char *name, GError **error)
{
  const char *analysis = assay_data_get_text (assay_data_find (data, "analysis"), 0);

  if (analysis == NULL)
    {
      g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_USAGE,
                   _ ("--%s must be the result of an earlier run."), name);
      return NULL;
    }

  g_autoptr (AssaySettings) parameters = import_singles (assay_data_find (data, "parameters"));
  g_autoptr (AssaySettings) values = import_singles (assay_data_find (data, "values"));
  g_autoptr (AssayEarlier) earlier = assay_earlier_new (analysis, parameters, values);
  const AssayData *item;

  for (gsize i = 0; (item = assay_data_get_item (assay_data_find (data, "tables"), i)) != NULL; i++)
    {
      g_autoptr (AssayTable) table = import_table (self, item, error);

      if (table == NULL)
        return NULL;
      if (assay_data_get_name (item) != NULL)
        assay_earlier_add_table (earlier, assay_data_get_name (item), table);
    }
  return assay_input_new_for_earlier (name, g_steal_pointer (&earlier));
}

/* The option is set to its own name, and the input that stands in for the file is called that. */
static gboolean
import_stand_in (ApiRequest *self, const AssayOption *option, const AssayData *data, GError **error)
{
  const gboolean is_image = option->file_kind == ASSAY_FILE_IMAGE;

  if (option->type != ASSAY_OPTION_FILE)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("--%s takes only text or numbers."),
                       option->name);

  AssayInput *input = option->file_kind == ASSAY_FILE_RESULT
                          ? import_earlier (self, data, option->name, error)
                          : import_input (self, data, option->name, error);
  if (input == NULL)
    return FALSE;
  assay_input_set_stand_in (input);
  g_ptr_array_add (self->extras->inputs, input);
  assay_settings_set (self->settings, option->name, option->name);
  return (assay_input_get_stack (input) != NULL) == is_image
         || assay_fail (error, ASSAY_ERROR_USAGE,
                        is_image ? _ ("--%s must be an image.") : _ ("--%s must be a table."),
                        option->name);
}

static gboolean
import_option (ApiRequest *self, const AssayData *data, GError **error)
{
  const AssayOption *tables[] = { self->plugin->options, assay_shaping_get_options (self->plugin),
                                  assay_run_get_options () };
  const char *name = assay_data_get_name (data) != NULL ? assay_data_get_name (data) : "";
  const AssayOption *option = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (tables) && option == NULL; i++)
    option = assay_options_find (tables[i], name);
  if (option == NULL)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("%s has no option “%s”."), self->plugin->name,
                       name);
  if (api_get_column (data) == NULL)
    return import_stand_in (self, option, data, error);

  g_autofree char *text = spell (data, option->repeatable ? '\n' : ',');

  assay_settings_set (self->settings, name, text);
  return TRUE;
}

static void
warn_of_idle_options (ApiRequest *self)
{
  for (const AssayOption *option = self->plugin->options; option->name != NULL; option++)
    {
      g_autofree char *warning =
          assay_option_explain_idle (option, self->plugin->options, self->settings);

      if (warning != NULL)
        assay_result_warn (self->extras, "%s", warning);
    }
}

gboolean
api_request_init (ApiRequest *self, const AssayData *data, GError **error)
{
  const char *analysis = assay_data_get_text (assay_data_find (data, "analysis"), 0);
  const AssayData *item;

  *self = (ApiRequest){ assay_registry_find (analysis != NULL ? analysis : "", error),
                        assay_settings_new (),
                        g_ptr_array_new_with_free_func ((GDestroyNotify) assay_input_unref),
                        assay_result_new () };
  if (self->plugin == NULL)
    return FALSE;

  for (gsize i = 0; (item = assay_data_get_item (assay_data_find (data, "inputs"), i)) != NULL; i++)
    {
      const char *name = assay_data_get_name (item);
      AssayInput *input = import_input (self, item, name != NULL ? name : "data", error);

      if (input == NULL)
        return FALSE;
      g_ptr_array_add (self->inputs, input);
    }
  for (gsize i = 0; (item = assay_data_get_item (assay_data_find (data, "options"), i)); i++)
    if (!import_option (self, item, error))
      return FALSE;
  warn_of_idle_options (self);
  return TRUE;
}

void
api_request_clear (ApiRequest *self)
{
  g_clear_pointer (&self->settings, assay_settings_free);
  g_clear_pointer (&self->inputs, g_ptr_array_unref);
  g_clear_pointer (&self->extras, assay_result_unref);
}
