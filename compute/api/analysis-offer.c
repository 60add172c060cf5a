/* What a declared analysis offers before any run: a guess at the columns, and its example. */
#include <math.h>

#include "api/adapter-private.h"

enum
{
  WILL_NOT_DO,
  WILL_DO,
  IS_MEANT,
};

/* A column that an earlier option took is not offered again. */
static int
rate_column (const AssayAnalysis *self, const AssayOption *option, const AssayColumn *column,
             GHashTable *taken)
{
  if (assay_column_get_type (column) != ASSAY_COLUMN_NUMBER
      || g_hash_table_contains (taken, column))
    return WILL_NOT_DO;

  const int rating =
      self->guess != NULL ? self->guess (option->name, assay_column_get_name (column)) : WILL_DO;

  return CLAMP (rating, WILL_NOT_DO, IS_MEANT);
}

/* Takes the first of the best columns, or as many as it can of those that are meant for it. */
static int
guess_option (const AssayAnalysis *self, const AssayOption *option, const AssayTable *table,
              GHashTable *taken, AssaySettings *settings)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (int rating = IS_MEANT; rating > WILL_NOT_DO; rating--)
    {
      const gsize most = rating == IS_MEANT ? option->max_items : 1;
      gsize n = 0;

      for (guint c = 0; c < assay_table_get_n_columns (table) && (most == 0 || n < most); c++)
        {
          const AssayColumn *column = assay_table_get_column (table, c);

          if (rate_column (self, option, column, taken) != rating)
            continue;
          g_hash_table_add (taken, (gpointer) column);
          g_string_append_printf (names, n++ > 0 ? ",%s" : "%s", assay_column_get_name (column));
        }
      if (n > 0)
        {
          assay_settings_set (settings, option->name, names->str);
          return rating;
        }
    }
  return WILL_NOT_DO;
}

int
api_adapted_suggest (const AssayPlugin *plugin, const AssayTable *table, AssaySettings *settings)
{
  g_autoptr (GHashTable) taken = g_hash_table_new (NULL, NULL);
  int worst = IS_MEANT;

  for (const AssayOption *option = plugin->options; option->name != NULL; option++)
    if (option->type == ASSAY_OPTION_COLUMNS)
      {
        const int rating =
            guess_option ((const AssayAnalysis *) plugin, option, table, taken, settings);

        worst = MIN (worst, rating);
      }
  if (worst == WILL_NOT_DO)
    return ASSAY_SUITS_NOT;
  return worst == IS_MEANT && g_hash_table_size (taken) > 0 ? ASSAY_SUITS_BEST : ASSAY_SUITS;
}

AssayTable *
api_adapted_make_example (const AssayExample *example)
{
  const AssayAnalysis *self =
      G_STRUCT_MEMBER_P (example, -(glong) offsetof (AssayAnalysis, examples));
  AssayTable *table = assay_table_new ();

  for (gsize c = 0; self->example_headers[c] != NULL; c++)
    {
      double *values = g_new (double, self->example_rows);

      for (gsize row = 0; row < self->example_rows; row++)
        {
          const double value = self->make_cell (c, row);

          values[row] = isfinite (value) ? value : NAN;
        }
      assay_table_add (table, assay_column_new_numbers (self->example_headers[c], NULL, values,
                                                        self->example_rows));
    }
  return table;
}
