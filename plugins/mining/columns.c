#include "columns.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "data/column-traits.h"
#include "data/names.h"
#include "sample.h"

#define ROWS_SEEN 1024

/* Fewer values than this may count up or look like years by chance. */
#define FEWEST_TELLING_ROWS 10

/* A longer list of names is slow to look up, and of no use to read. */
#define MOST_SUGGESTED 100

/* A suggestion must be quick, and an empty column has to be read to its end. */
#define MOST_ROWS_SEARCHED 1000000

#define MOST_CLASSES 20

/* Columns whose first rows are fetched from other ranks together. */
#define HEADS_AT_ONCE 1024

/* Of a column's first rows. */
typedef struct
{
  gsize count;
  double least, greatest;
  gboolean counts_up;
} WholeNumbers;

static gboolean
is_numeric (const AssayColumn *column)
{
  const AssayColumnType type = assay_column_get_type (column);

  return type == ASSAY_COLUMN_NUMBER || type == ASSAY_COLUMN_COUNT;
}

static gboolean
find_whole_numbers (const AssayColumn *column, gsize most_rows, WholeNumbers *found)
{
  const gsize rows = MIN (assay_column_get_rows (column), most_rows);
  double values[ROWS_SEEN];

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

/* The words of "Sample Number", "sample_number" or "sampleNumber", in lower case. */
static GStrv
split_name (const char *name)
{
  g_autoptr (GString) spaced = g_string_new (NULL);

  for (const char *at = name; *at != '\0'; at++)
    {
      if (at > name && g_ascii_islower (at[-1]) && g_ascii_isupper (*at))
        g_string_append_c (spaced, ' ');
      g_string_append_c (spaced, g_ascii_ispunct (*at) ? ' ' : g_ascii_tolower (*at));
    }
  return g_strsplit (g_strstrip (spaced->str), " ", -1);
}

static gboolean
begins_with_whole_numbers (const AssayColumn *column)
{
  WholeNumbers whole;

  return find_whole_numbers (column, FEWEST_TELLING_ROWS, &whole);
}

static gboolean
looks_like_identifier (const AssayColumn *column)
{
  static const char *const last_words[] = { "row", "index",  "idx", "no",   "nr",
                                            "key", "number", "zip", "code", NULL };
  WholeNumbers whole;

  /* A glance settles it for most measurements. */
  if (!begins_with_whole_numbers (column) || !find_whole_numbers (column, ROWS_SEEN, &whole)
      || whole.count == 0)
    return FALSE;
  if (whole.count >= FEWEST_TELLING_ROWS
      && (whole.counts_up || (whole.least >= 1900 && whole.greatest <= 2100)))
    return TRUE;

  g_auto (GStrv) split = split_name (assay_column_get_name (column));
  const char *const *words = (const char *const *) split;

  if (g_strv_contains (words, "year") || g_strv_contains (words, "yr"))
    return whole.least >= 1000 && whole.greatest <= 3000;
  return g_strv_contains (words, "id")
         || (*words != NULL && g_strv_contains (last_words, words[g_strv_length (split) - 1]));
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

  g_autoptr (GPtrArray) whole =
      sift_by_heads (job, columns, FEWEST_TELLING_ROWS, begins_with_whole_numbers, error);
  g_autoptr (GPtrArray) found =
      whole != NULL ? sift_by_heads (job, whole, ROWS_SEEN, looks_like_identifier, error) : NULL;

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
  double values[ROWS_SEEN];

  /* The first cell settles it for most columns. */
  for (gsize first = 0, n = MIN (rows, 1); n > 0; first += n, n = MIN (rows - first, ROWS_SEEN))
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
          || looks_like_identifier (column))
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
  g_auto (GStrv) words = split_name (assay_column_get_name (column));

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
