#include "guesses.h"

#include <math.h>

#include "data/names.h"

#define MOST_CLASSES 20

/* Of a column's first rows. */
typedef struct
{
  gsize count;
  double least, greatest;
  gboolean counts_up;
} WholeNumbers;

static gboolean
find_whole_numbers (const AssayColumn *column, gsize most_rows, WholeNumbers *found)
{
  const gsize rows = MIN (assay_column_get_rows (column), most_rows);
  double values[MINING_ROWS_SEEN];

  *found = (WholeNumbers){ 0, INFINITY, -INFINITY, TRUE };
  if (!assay_column_read (column, 0, rows, values, NULL))
    return FALSE;
  for (gsize i = 0; i < rows; i++)
    {
      found->counts_up &= values[i] == values[0] + (double) i;
      if (isnan (values[i]))
        continue;
      if (values[i] != trunc (values[i]))
        return FALSE;
      found->count++;
      found->least = MIN (found->least, values[i]);
      found->greatest = MAX (found->greatest, values[i]);
    }
  return TRUE;
}

gboolean
mining_begins_with_whole_numbers (const AssayColumn *column)
{
  WholeNumbers whole;

  return find_whole_numbers (column, MINING_FEWEST_TELLING_ROWS, &whole);
}

gboolean
mining_looks_like_identifier (const AssayColumn *column)
{
  static const char *const last_words[] = { "row", "index",  "idx", "no",   "nr",
                                            "key", "number", "zip", "code", NULL };
  WholeNumbers whole;

  /* A glance settles it for most measurements. */
  if (!mining_begins_with_whole_numbers (column)
      || !find_whole_numbers (column, MINING_ROWS_SEEN, &whole) || whole.count == 0)
    return FALSE;
  if (whole.count >= MINING_FEWEST_TELLING_ROWS
      && (whole.counts_up || (whole.least >= 1900 && whole.greatest <= 2100)))
    return TRUE;

  g_auto (GStrv) split = assay_name_split (assay_column_get_name (column));
  const char *const *words = (const char *const *) split;

  if (g_strv_contains (words, "year") || g_strv_contains (words, "yr"))
    return whole.least >= 1000 && whole.greatest <= 3000;
  return g_strv_contains (words, "id")
         || (*words != NULL && g_strv_contains (last_words, words[g_strv_length (split) - 1]));
}

/* 0 for a column that holds no classes; more is likelier. */
static int
rate_as_classes (const AssayColumn *column)
{
  static const char *const telling[] = { "species", "class",   "label",    "group",
                                         "type",    "variety", "category", NULL };
  const gsize rows = assay_column_get_rows (column);
  const gsize seen = MIN (rows, MINING_ROWS_SEEN);
  g_autoptr (GHashTable) classes = g_hash_table_new (g_str_hash, g_str_equal);

  /* Rows from all over the table, since it may be sorted by class. */
  for (gsize i = 0; i < seen; i++)
    {
      const char *text = assay_column_get_text (column, i * rows / seen);

      if (text != NULL)
        g_hash_table_add (classes, (gpointer) text);
    }

  const guint n = g_hash_table_size (classes);
  g_auto (GStrv) words = assay_name_split (assay_column_get_name (column));

  if (n < 2 || n > MOST_CLASSES || n > seen / 2)
    return 0;
  return *words != NULL && g_strv_contains (telling, *words) ? 2 : 1;
}

const AssayColumn *
mining_guess_classes (const AssayTable *table)
{
  const AssayColumn *chosen = NULL;
  int best = 0;

  for (guint c = 0; c < assay_table_get_n_columns (table); c++)
    {
      const AssayColumn *column = assay_table_get_column (table, c);
      const int rating =
          assay_column_get_type (column) == ASSAY_COLUMN_TEXT ? rate_as_classes (column) : 0;

      if (rating > best)
        {
          best = rating;
          chosen = column;
        }
    }
  return chosen;
}
