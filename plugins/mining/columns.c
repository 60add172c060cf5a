#include "columns.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "data/column-traits.h"
#include "data/names.h"
#include "guesses.h"
#include "sample.h"

#define BLOCK_ROWS 1024

/* A longer list of names is slow to look up, and of no use to read. */
#define MOST_SUGGESTED 100

/* A suggestion must be quick, and an empty column has to be read to its end. */
#define MOST_ROWS_SEARCHED 1000000

/* Columns whose first rows are fetched from other ranks together. */
#define HEADS_AT_ONCE 1024

static gboolean
is_numeric (const AssayColumn *column)
{
  const AssayColumnType type = assay_column_get_type (column);

  return type == ASSAY_COLUMN_NUMBER || type == ASSAY_COLUMN_COUNT;
}

static GPtrArray *
take_given (const char *option, const AssayColumns *given, GError **error)
{
  g_autoptr (GPtrArray) columns = g_ptr_array_new ();
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  for (gsize i = 0; i < given->n; i++)
    {
      if (!g_hash_table_add (seen, (gpointer) given->items[i]))
        {
          g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_USAGE, _ ("--%s names “%s” twice."), option,
                       assay_column_get_name (given->items[i]));
          return NULL;
        }
      g_ptr_array_add (columns, (gpointer) given->items[i]);
    }
  return g_steal_pointer (&columns);
}

static void
warn_of_passed_over (const GPtrArray *texts, const GPtrArray *times, AssayResult *result)
{
  g_autofree char *text_names = mining_join_names (texts);
  g_autofree char *time_names = mining_join_names (times);

  if (texts->len > 0)
    assay_result_warn (result,
                       g_dngettext (GETTEXT_PACKAGE, "Column %s holds text, and was passed over.",
                                    "Columns %s hold text, and were passed over.", texts->len),
                       text_names);
  if (times->len > 0)
    assay_result_warn (
        result,
        g_dngettext (GETTEXT_PACKAGE,
                     "Column %s holds times, and was passed over. To use it, name it in --columns.",
                     "Columns %s hold times, and were passed over. To use them, name them in "
                     "--columns.",
                     times->len),
        time_names);
}

GPtrArray *
mining_choose_columns (const AssayTable *table, const AssayColumns *given, AssayResult *result,
                       GError **error)
{
  if (given->n > 0)
    return take_given ("columns", given, error);

  g_autoptr (GPtrArray) numbers = g_ptr_array_new ();
  g_autoptr (GPtrArray) texts = g_ptr_array_new ();
  g_autoptr (GPtrArray) times = g_ptr_array_new ();
  const AssayColumn *key = NULL;

  for (guint c = 0; c < assay_table_get_n_columns (table); c++)
    {
      const AssayColumn *column = assay_table_get_column (table, c);
      GPtrArray *others = assay_column_get_type (column) == ASSAY_COLUMN_TIME ? times : texts;

      if (assay_column_get_traits (column) & ASSAY_TRAIT_GROUP_KEY)
        key = column;
      else
        g_ptr_array_add (is_numeric (column) ? numbers : others, (gpointer) column);
    }
  if (numbers->len == 0 && key != NULL && is_numeric (key))
    g_ptr_array_add (numbers, (gpointer) key);
  if (numbers->len == 0)
    {
      g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
                   _ ("This table has no column of numbers. Name one in --columns to learn why it "
                      "was not read as numbers."));
      return NULL;
    }
  warn_of_passed_over (texts, times, result);
  return g_steal_pointer (&numbers);
}

gsize
mining_count_columns (const AssayTable *table, const AssayColumns *given)
{
  gsize n = given->n;

  for (guint c = 0; given->n == 0 && c < assay_table_get_n_columns (table); c++)
    n += is_numeric (assay_table_get_column (table, c));
  return n;
}

/* Those of the columns whose first `rows` in the whole table pass the test. */
static GPtrArray *
sift_by_heads (AssayJob *job, const GPtrArray *columns, gsize rows,
               gboolean (*test) (const AssayColumn *), GError **error)
{
  g_autoptr (GPtrArray) passed = g_ptr_array_new ();

  for (guint first = 0; first < columns->len; first += HEADS_AT_ONCE)
    {
      const GPtrArray some = { columns->pdata + first, MIN (HEADS_AT_ONCE, columns->len - first) };
      g_autoptr (GPtrArray) heads = mining_sample_heads (job, &some, rows, error);

      if (heads == NULL)
        return NULL;
      for (guint c = 0; c < some.len; c++)
        if (test (heads->pdata[c]))
          g_ptr_array_add (passed, some.pdata[c]);
    }
  return g_steal_pointer (&passed);
}

static void
warn_of_identifiers (const GPtrArray *found, AssayResult *result)
{
  g_autofree char *names = mining_join_names (found);

  if (found->len > 0)
    assay_result_warn (
        result,
        g_dngettext (GETTEXT_PACKAGE,
                     "Column %s looks like a row number, an identifier or a year, but was taken "
                     "as a measurement. To leave it out, list the others in --columns.",
                     "Columns %s look like row numbers, identifiers or years, but were taken as "
                     "measurements. To leave them out, list the others in --columns.",
                     found->len),
        names);
}

GPtrArray *
mining_choose_measurements (AssayJob *job, const AssayTable *table, const AssayColumns *given,
                            AssayResult *result, GError **error)
{
  g_autoptr (GPtrArray) columns = mining_choose_columns (table, given, result, error);

  if (columns == NULL || given->n > 0)
    return g_steal_pointer (&columns);

  g_autoptr (GPtrArray) whole = sift_by_heads (job, columns, MINING_FEWEST_TELLING_ROWS,
                                               mining_begins_with_whole_numbers, error);
  g_autoptr (GPtrArray) found = whole != NULL ? sift_by_heads (job, whole, MINING_ROWS_SEEN,
                                                               mining_looks_like_identifier, error)
                                              : NULL;

  if (found == NULL)
    return NULL;
  warn_of_identifiers (found, result);
  return g_steal_pointer (&columns);
}

gboolean
mining_check_plot (const AssayColumns *plot, const GPtrArray *columns, GError **error)
{
  g_autoptr (GPtrArray) plotted = take_given ("plot", plot, error);

  for (guint i = 0; plotted != NULL && i < plotted->len; i++)
    if (!g_ptr_array_find ((GPtrArray *) columns, plotted->pdata[i], NULL))
      return assay_fail (error, ASSAY_ERROR_USAGE,
                         _ ("--plot names “%s”, which is not among the columns in use."),
                         assay_column_get_name (plotted->pdata[i]));
  return plotted != NULL;
}

gboolean
mining_is_empty (const AssayColumn *column)
{
  const gsize rows = assay_column_get_rows (column);
  double values[BLOCK_ROWS];

  /* The first cell settles it for most columns. */
  for (gsize first = 0, n = MIN (rows, 1); n > 0; first += n, n = MIN (rows - first, BLOCK_ROWS))
    {
      if (!assay_column_read (column, first, n, values, NULL))
        return FALSE;
      for (gsize i = 0; i < n; i++)
        if (!isnan (values[i]))
          return FALSE;
    }
  return TRUE;
}

gboolean
mining_suggest_columns (const AssayTable *table, gsize fewest, AssaySettings *settings)
{
  const guint n_columns = assay_table_get_n_columns (table);
  const gboolean searches = assay_table_get_rows (table) <= MOST_ROWS_SEARCHED;
  g_autoptr (GString) list = g_string_new (NULL);
  gsize n = 0;

  if (n_columns > MOST_SUGGESTED)
    return mining_count_columns (table, &(AssayColumns){ 0 }) >= fewest;

  for (guint c = 0; c < n_columns; c++)
    {
      const AssayColumn *column = assay_table_get_column (table, c);
      const char *name = assay_column_get_name (column);

      if (!is_numeric (column) || (searches && mining_is_empty (column))
          || mining_looks_like_identifier (column))
        continue;
      if (n++ > 0)
        g_string_append_c (list, ',');
      if (strchr (name, ',') == NULL)
        g_string_append (list, name);
      else
        g_string_append_printf (list, "%u", c + 1);
    }
  if (n >= fewest && n < n_columns)
    assay_settings_set (settings, "columns", list->str);
  return n >= fewest;
}

GPtrArray *
mining_list_columns (const AssayTable *table)
{
  GPtrArray *columns = g_ptr_array_new ();

  for (guint c = 0; c < assay_table_get_n_columns (table); c++)
    g_ptr_array_add (columns, (gpointer) assay_table_get_column (table, c));
  return columns;
}

GPtrArray *
mining_list_names (const GPtrArray *columns)
{
  GPtrArray *names = g_ptr_array_sized_new (columns->len);

  for (guint c = 0; c < columns->len; c++)
    g_ptr_array_add (names, (gpointer) assay_column_get_name (columns->pdata[c]));
  return names;
}

char *
mining_join_names (const GPtrArray *columns)
{
  g_autoptr (GPtrArray) names = mining_list_names (columns);

  return assay_names_join (names);
}

AssayColumn *
mining_make_names_column (const char *name, const GPtrArray *columns)
{
  g_autoptr (GPtrArray) names = mining_list_names (columns);

  return assay_column_new_texts (name, (const char *const *) names->pdata, names->len);
}
