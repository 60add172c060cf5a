/* From the engine's results to trees. */
#include "api/api.h"
#include "engine/result-document-private.h"

void
api_export_table (AssayData *parent, const char *name, const AssayTable *table)
{
  static const AssayDataKind kinds[] = {
    [ASSAY_COLUMN_NUMBER] = ASSAY_DATA_NUMBERS,
    [ASSAY_COLUMN_TIME] = ASSAY_DATA_TIMES,
    [ASSAY_COLUMN_COUNT] = ASSAY_DATA_COUNTS,
    [ASSAY_COLUMN_TEXT] = ASSAY_DATA_TEXTS,
  };
  AssayData *item = assay_data_add_table (parent, name);

  for (guint c = 0; c < assay_table_get_n_columns (table); c++)
    {
      const AssayColumn *column = assay_table_get_column (table, c);

      api_add_column (item, assay_column_get_name (column), kinds[assay_column_get_type (column)],
                      assay_column_ref (column));
    }
}

void
api_export_stack (AssayData *parent, const char *name, const AssayStack *stack)
{
  AssayData *pages = assay_data_add_list (parent, name);

  for (guint i = 0; i < assay_stack_get_n_pages (stack); i++)
    api_add_page (pages, NULL, assay_image_ref (assay_stack_get_page (stack, i)));
}

static void
add_spelled_number (AssayData *parent, const char *name, const char *text)
{
  guint64 count;

  if (g_str_equal (text, "null"))
    api_add_nothing (parent, name);
  else if (g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT64, &count, NULL))
    {
      /* The largest seed would read as a missing count. */
      if (count == ASSAY_COUNT_MISSING)
        api_add_text (parent, name, text);
      else
        api_add_count (parent, name, count);
    }
  else
    api_add_number (parent, name, g_ascii_strtod (text, NULL));
}

static void
add_members (AssayData *parent, const cJSON *object)
{
  for (const cJSON *node = object->child; node != NULL; node = node->next)
    if (cJSON_IsObject (node) || cJSON_IsArray (node))
      add_members (assay_data_add_list (parent, node->string), node);
    else if (cJSON_IsRaw (node))
      add_spelled_number (parent, node->string, node->valuestring);
    else if (cJSON_IsBool (node))
      api_add_flag (parent, node->string, cJSON_IsTrue (node));
    else
      api_add_text (parent, node->string, cJSON_GetStringValue (node));
}

static void
add_values (AssayData *root, const AssayResult *result)
{
  AssayData *list = assay_data_add_list (root, "values");
  AssayData *report = assay_data_add_list (root, "report");
  guint n;
  const AssayValue *values = assay_result_get_values (result, &n);

  for (guint i = 0; i < n; i++)
    {
      const AssayValue *value = &values[i];

      if (value->kind == ASSAY_VALUE_TEXT)
        assay_data_add_texts (list, value->name, &value->text, 1);
      else if (value->is_boolean)
        api_add_flag (list, value->name, value->count != 0);
      else if (value->kind == ASSAY_VALUE_COUNT)
        api_add_count (list, value->name, value->count);
      else
        api_add_number (list, value->name, value->number);

      if (value->label != NULL)
        {
          AssayData *line = assay_data_add_list (report, value->name);
          g_autofree char *text = assay_value_format (value, FALSE);

          api_add_text (line, "section", value->section);
          api_add_text (line, "label", value->label);
          api_add_text (line, "text", text);
        }
    }
}

AssayData *
api_export_result (const AssayPlugin *plugin, const AssayResult *result)
{
  AssayData *root = assay_data_new ();
  guint n;

  api_add_text (root, "analysis", plugin->name);
  add_values (root, result);

  AssayData *list = assay_data_add_list (root, "tables");
  const AssayNamedTable *tables = assay_result_get_tables (result, &n);
  for (guint i = 0; i < n; i++)
    api_export_table (list, tables[i].name, tables[i].table);

  list = assay_data_add_list (root, "images");
  const AssayNamedImage *images = assay_result_get_images (result, &n);
  for (guint i = 0; i < n; i++)
    api_export_stack (list, images[i].name, images[i].stack);

  cJSON *circumstances = assay_result_make_circumstances (result);
  add_members (root, circumstances);
  cJSON_Delete (circumstances);

  const char *const *texts = assay_result_get_notes (result, &n);
  assay_data_add_texts (root, "notes", texts, n);
  texts = assay_result_get_warnings (result, &n);
  assay_data_add_texts (root, "warnings", texts, n);
  return root;
}

AssayData *
api_export_error (const GError *error)
{
  static const char *const kinds[] = {
    [ASSAY_ERROR_USAGE] = "usage",   [ASSAY_ERROR_INPUT] = "input",
    [ASSAY_ERROR_MEMORY] = "memory", [ASSAY_ERROR_DEVICE] = "device",
    [ASSAY_ERROR_OUTPUT] = "output",
  };
  AssayData *root = assay_data_new ();
  AssayData *item = assay_data_add_list (root, "error");

  api_add_text (item, "kind", error->domain == ASSAY_ERROR ? kinds[error->code] : "system");
  api_add_text (item, "message", error->message);
  return root;
}
