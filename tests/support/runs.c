#include "runs.h"

#include <string.h>

AssaySettings *
make_settings (const char *words)
{
  g_auto (GStrv) pairs = g_strsplit (words, " ", -1);
  AssaySettings *settings = assay_settings_new ();

  for (char **pair = pairs; *pair != NULL; pair++)
    {
      g_auto (GStrv) parts = g_strsplit (*pair, "=", 2);

      if (parts[0] != NULL)
        assay_settings_set (settings, parts[0], parts[1] != NULL ? parts[1] : "true");
    }
  return settings;
}

AssayInput *
make_input (gsize rows, ...)
{
  g_autoptr (AssayTable) table = assay_table_new ();
  va_list arguments;
  const char *name;

  va_start (arguments, rows);
  while ((name = va_arg (arguments, const char *)) != NULL)
    {
      double *values = g_memdup2 (va_arg (arguments, const double *), rows * sizeof (double));

      assay_table_add (table, assay_column_new_numbers (name, NULL, values, rows));
    }
  va_end (arguments);
  return assay_input_new_for_table ("generated", table);
}

AssayResult *
try_run (const char *plugin, const AssayInput *input, const char *settings, GError **error)
{
  g_autoptr (AssaySettings) parsed = make_settings (settings);
  const AssayRequest request = { assay_registry_find (plugin, NULL), &input, 1, parsed, TRUE };

  g_assert_nonnull (request.plugin);
  return assay_run (&request, NULL, error);
}

AssayResult *
must_run (const char *plugin, const AssayInput *input, const char *settings)
{
  g_autoptr (GError) error = NULL;
  AssayResult *result = try_run (plugin, input, settings, &error);

  g_assert_no_error (error);
  return result;
}

void
assert_contains (const char *text, const char *words)
{
  if (strstr (text, words) == NULL)
    g_error ("“%s” is not in “%s”", words, text);
}

void
assert_refused (const char *plugin, const AssayInput *input, const char *settings, AssayError code,
                const char *words)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayResult) result = try_run (plugin, input, settings, &error);

  g_test_message ("%s", settings);
  g_assert_null (result);
  g_assert_error (error, ASSAY_ERROR, (int) code);
  assert_contains (error->message, words);
}

gboolean
has_warning (const AssayResult *result, const char *words)
{
  guint n;
  const char *const *warnings = assay_result_get_warnings (result, &n);

  for (guint i = 0; i < n; i++)
    if (strstr (warnings[i], words) != NULL)
      return TRUE;
  return FALSE;
}

double
get_value (const AssayResult *result, const char *name)
{
  const AssayValue *value = assay_result_find_value (result, name);

  g_assert_nonnull (value);
  return value->kind == ASSAY_VALUE_COUNT ? (double) value->count : value->number;
}

gsize
get_rows (const AssayResult *result, const char *table)
{
  g_assert_nonnull (assay_result_find_table (result, table));
  return assay_table_get_rows (assay_result_find_table (result, table));
}

double
get_cell (const AssayResult *result, const char *table, const char *column, gsize row)
{
  g_assert_cmpuint (row, <, get_rows (result, table));

  const AssayColumn *found =
      assay_table_find (assay_result_find_table (result, table), column, NULL);
  g_assert_nonnull (found);
  return assay_column_get_type (found) == ASSAY_COLUMN_COUNT
             ? (double) assay_column_get_count (found, row)
             : assay_column_get_number (found, row);
}

gboolean
has_note (const AssayResult *result, const char *words)
{
  guint n;
  const char *const *notes = assay_result_get_notes (result, &n);

  for (guint i = 0; i < n; i++)
    if (strstr (notes[i], words) != NULL)
      return TRUE;
  return FALSE;
}

const AssayFigure *
find_figure (const AssayResult *result, const char *name)
{
  guint n;
  const AssayFigure *const *figures = assay_result_get_figures (result, &n);

  for (guint f = 0; f < n; f++)
    if (g_str_equal (assay_figure_get_name (figures[f]), name))
      return figures[f];
  g_error ("There is no figure %s", name);
}
