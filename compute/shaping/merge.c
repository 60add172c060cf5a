/* The groups' values, words and parameters. */
#include "shaping/merge.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"
#include "engine/option-private.h"
#include "engine/result-private.h"

/* Of the notes, and of the warnings, that are about single groups. */
#define MOST_REMARKS 12

static AssayColumn *
make_value_column (const ShapingOutcome *outcomes, guint n, const AssayValue *model)
{
  g_autofree const char **texts = g_new0 (const char *, n);
  g_autofree guint64 *counts = g_new (guint64, n);
  g_autofree double *numbers = g_new (double, n);
  gboolean all_counts = TRUE;

  for (guint g = 0; g < n; g++)
    {
      const AssayValue *value = outcomes[g].result != NULL
                                    ? assay_result_find_value (outcomes[g].result, model->name)
                                    : NULL;
      const gboolean is_count = value != NULL && value->kind == ASSAY_VALUE_COUNT;

      counts[g] = is_count ? value->count : ASSAY_COUNT_MISSING;
      numbers[g] = counts[g] != ASSAY_COUNT_MISSING ? (double) counts[g] : NAN;
      if (value != NULL && value->kind == ASSAY_VALUE_TEXT)
        texts[g] = value->text;
      if (value != NULL && value->kind == ASSAY_VALUE_NUMBER)
        {
          numbers[g] = value->number;
          all_counts = FALSE;
        }
    }
  if (model->kind == ASSAY_VALUE_TEXT)
    return assay_column_new_texts (model->name, texts, n);
  return all_counts ? assay_column_new_counts (model->name, g_steal_pointer (&counts), n)
                    : assay_column_new_numbers (model->name, NULL, g_steal_pointer (&numbers), n);
}

static void
merge_values (const ShapingOutcome *outcomes, guint n, AssayResult *merged)
{
  g_autoptr (AssayTable) table = assay_table_new ();
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree const char **names = g_new (const char *, n);

  for (guint g = 0; g < n; g++)
    names[g] = outcomes[g].name;
  assay_table_add (table, assay_column_new_texts ("group", names, n));

  for (guint g = 0; g < n; g++)
    {
      guint count = 0;
      const AssayValue *values =
          outcomes[g].result != NULL ? assay_result_get_values (outcomes[g].result, &count) : NULL;

      for (guint v = 0; v < count; v++)
        if (g_hash_table_add (seen, (char *) values[v].name))
          assay_table_add (table, make_value_column (outcomes, n, &values[v]));
    }
  assay_result_add_count (merged, "groups", _ ("Groups"), n);
  assay_result_add_table (merged, "groups", _ ("Groups"), table);
}

static GPtrArray *
get_remarks (const AssayResult *result, gboolean warnings)
{
  return warnings ? result->warnings : result->notes;
}

/* What every group says is said once. */
static void
merge_remarks (const ShapingOutcome *outcomes, guint n, guint made, gboolean warnings,
               AssayResult *merged)
{
  g_autoptr (GHashTable) tally = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *to = get_remarks (merged, warnings);
  gsize singles = 0;

  for (guint g = 0; g < n; g++)
    for (guint i = 0; outcomes[g].result && i < get_remarks (outcomes[g].result, warnings)->len;
         i++)
      {
        char *text = get_remarks (outcomes[g].result, warnings)->pdata[i];
        const guint times = GPOINTER_TO_UINT (g_hash_table_lookup (tally, text)) + 1;

        g_hash_table_insert (tally, text, GUINT_TO_POINTER (times));
        if (times == made)
          g_ptr_array_add (to, g_strdup (text));
      }

  for (guint g = 0; warnings && g < n; g++)
    if (outcomes[g].refusal != NULL && singles++ < MOST_REMARKS)
      g_ptr_array_add (to, g_strdup_printf (_ ("Group “%s” has no result. %s"), outcomes[g].name,
                                            outcomes[g].refusal->message));
  for (guint g = 0; g < n; g++)
    for (guint i = 0; outcomes[g].result && i < get_remarks (outcomes[g].result, warnings)->len;
         i++)
      {
        char *text = get_remarks (outcomes[g].result, warnings)->pdata[i];

        if (GPOINTER_TO_UINT (g_hash_table_lookup (tally, text)) < made && singles++ < MOST_REMARKS)
          g_ptr_array_add (to, g_strdup_printf (_ ("Group “%s”: %s"), outcomes[g].name, text));
      }
  if (singles > MOST_REMARKS)
    g_ptr_array_add (to, g_strdup_printf (_ ("More like these, about other groups: %s."),
                                          assay_format_count (singles - MOST_REMARKS).text));
}

gboolean
shaping_merge (const ShapingOutcome *outcomes, guint n, AssayResult *merged, GError **error)
{
  guint made = 0;

  for (guint g = 0; g < n; g++)
    {
      const AssayResult *result = outcomes[g].result;

      if (result == NULL)
        continue;
      /* A default is recorded only if all groups took the same. */
      if (made++ == 0)
        assay_settings_merge (merged->taken, result->taken);
      assay_settings_intersect (merged->taken, result->taken);
      for (guint i = 0; i < ASSAY_MAX_INPUTS; i++)
        merged->rows_dropped[i] += result->rows_dropped[i];
    }
  if (made == 0)
    {
      g_propagate_prefixed_error (error, g_error_copy (outcomes[0].refusal),
                                  _ ("No group has a result. Group “%s”: "), outcomes[0].name);
      return FALSE;
    }

  merge_values (outcomes, n, merged);
  merge_remarks (outcomes, n, made, FALSE, merged);
  merge_remarks (outcomes, n, made, TRUE, merged);
  shaping_merge_figures (outcomes, n, merged);
  return shaping_merge_tables (outcomes, n, merged, error);
}
