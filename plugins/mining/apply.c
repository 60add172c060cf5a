#include "apply.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "columns.h"
#include "data/input.h"
#include "data/names.h"

static gpointer
fail_as_incomplete (const char *table, GError **error)
{
  g_set_error (
      error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
      _ ("--apply: The result's table “%s” is missing or damaged. Run its analysis again."), table);
  return NULL;
}

const AssayEarlier *
mining_get_earlier (const AssayFileArgument *file, const char *analysis, GError **error)
{
  const AssayEarlier *earlier = assay_input_get_earlier (file->input);
  const char *group = assay_earlier_get_parameter (earlier, "group");
  g_autofree char *name = g_filename_display_name (file->path);

  if (!g_str_equal (assay_earlier_get_analysis (earlier), analysis))
    g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
                 _ ("--apply needs a result of %s, but %s is one of %s."), analysis, name,
                 assay_earlier_get_analysis (earlier));
  else if (group != NULL)
    g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
                 _ ("--apply: %s has a result for each group of “%s”. Give --group here too, and "
                    "each group takes its own."),
                 name, group);
  else
    return earlier;
  return NULL;
}

const AssayTable *
mining_need_table (const AssayEarlier *earlier, const char *table, GError **error)
{
  const AssayTable *found = assay_earlier_find_table (earlier, table);

  if (found == NULL || assay_table_get_rows (found) == 0)
    return fail_as_incomplete (table, error);
  return found;
}

/* By its exact name, since a position must not stand in for one. */
static const AssayColumn *
find_column (const AssayEarlier *earlier, const char *table, const char *name)
{
  const AssayTable *found = mining_need_table (earlier, table, NULL);

  for (guint c = 0; found != NULL && c < assay_table_get_n_columns (found); c++)
    if (g_str_equal (assay_column_get_name (assay_table_get_column (found, c)), name))
      return assay_table_get_column (found, c);
  return NULL;
}

const double *
mining_need_numbers (const AssayEarlier *earlier, const char *table, const char *column, gsize rows,
                     GError **error)
{
  const AssayColumn *found = find_column (earlier, table, column);
  const double *numbers = found != NULL ? assay_column_peek (found) : NULL;

  if (numbers == NULL || assay_column_get_rows (found) != rows)
    return fail_as_incomplete (table, error);
  for (gsize i = 0; i < rows; i++)
    if (isnan (numbers[i]))
      return fail_as_incomplete (table, error);
  return numbers;
}

GPtrArray *
mining_need_names (const AssayEarlier *earlier, const char *table, const char *column,
                   GError **error)
{
  const AssayColumn *found = find_column (earlier, table, column);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  if (found == NULL)
    return fail_as_incomplete (table, error);
  for (gsize i = 0; i < assay_column_get_rows (found); i++)
    {
      if (assay_column_get_text (found, i) == NULL)
        return fail_as_incomplete (table, error);
      g_ptr_array_add (names, (gpointer) assay_column_get_text (found, i));
    }
  return g_steal_pointer (&names);
}

gboolean
mining_get_scaling (const AssayEarlier *earlier, gsize d, const double **means, const double **sds,
                    GError **error)
{
  *means = *sds = NULL;
  if (assay_earlier_find_table (earlier, "scaling") == NULL
      && g_strcmp0 (assay_earlier_get_parameter (earlier, "scale"), "true") != 0)
    return TRUE;
  if ((*means = mining_need_numbers (earlier, "scaling", "mean", d, error)) == NULL
      || (*sds = mining_need_numbers (earlier, "scaling", "sd", d, error)) == NULL)
    return FALSE;

  for (gsize j = 0; j < d; j++)
    if ((*sds)[j] < 0)
      return fail_as_incomplete ("scaling", error) != NULL;
  return TRUE;
}

/* Looks `names` up among `offered`, and lists those that are not there in `absent`. */
static GPtrArray *
look_up (const GPtrArray *offered, const GPtrArray *names, GPtrArray *absent)
{
  g_autoptr (GHashTable) by_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GPtrArray *columns = g_ptr_array_new ();

  for (guint c = 0; c < offered->len; c++)
    g_hash_table_insert (by_name, assay_name_fold (assay_column_get_name (offered->pdata[c])),
                         offered->pdata[c]);
  for (guint j = 0; j < names->len; j++)
    {
      g_autofree char *key = assay_name_fold (names->pdata[j]);
      gpointer column = g_hash_table_lookup (by_name, key);

      if (column != NULL)
        g_ptr_array_add (columns, column);
      else
        g_ptr_array_add (absent, names->pdata[j]);
    }
  return columns;
}

GPtrArray *
mining_match_columns (const AssayTable *table, const AssayColumns *given, const GPtrArray *names,
                      GError **error)
{
  g_autoptr (GPtrArray) offered = given->n > 0 ? mining_choose_columns (table, given, NULL, error)
                                               : mining_list_columns (table);
  if (offered == NULL)
    return NULL;

  g_autoptr (GPtrArray) absent = g_ptr_array_new ();
  g_autoptr (GPtrArray) columns = look_up (offered, names, absent);

  if (absent->len > 0 && given->n == names->len)
    return g_steal_pointer (&offered);
  if (absent->len > 0)
    {
      g_autofree char *list = assay_names_join (absent);

      g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
                   _ ("The result in --apply was made from %u columns, and these are not among "
                      "the ones here: %s. If they have other names, list all in --columns, in the "
                      "result's order."),
                   names->len, list);
      return NULL;
    }
  for (guint c = 0; c < columns->len; c++)
    if (!assay_column_check_numeric (columns->pdata[c], error))
      return NULL;
  return g_steal_pointer (&columns);
}
