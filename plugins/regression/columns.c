/* Guesses the predictor, the response and the groups from a table's first rows. */
#include <math.h>

#include "data/names.h"
#include "study.h"

#define ROWS_SEEN 4096
#define COLUMNS_SEEN 200

#define MOST_GROUPS 8
#define FEWEST_ROWS_IN_GROUP 20

/* What a column could be; later is better. */
typedef enum
{
  UNUSABLE,
  COUNTER, /* 1, 2, 3, …, an identifier or a time: a predictor at best. */
  MEASUREMENT,
} Role;

static gsize
count_rows_seen (const AssayColumn *column)
{
  return MIN (assay_column_get_rows (column), ROWS_SEEN);
}

static Role
find_role (const AssayColumn *column)
{
  const gsize n = count_rows_seen (column);
  double values[ROWS_SEEN], last = NAN;
  gboolean varies = FALSE, counts = TRUE;

  if (!assay_column_read (column, 0, n, values, NULL))
    return UNUSABLE;
  for (gsize i = 0; i < n; i++)
    {
      varies |= values[i] < last || values[i] > last;
      counts &= values[0] <= 1 && values[i] == values[0] + i;
      last = isnan (values[i]) ? last : values[i];
    }
  if (!varies)
    return UNUSABLE;

  g_auto (GStrv) words = assay_name_split (assay_column_get_name (column));

  return counts || assay_column_get_type (column) == ASSAY_COLUMN_TIME
                 || g_strv_contains ((const char *const *) words, "id")
             ? COUNTER
             : MEASUREMENT;
}

/* Text that comes in a few long runs, as when several series are stacked in one file. */
static gboolean
labels_series (const AssayColumn *column)
{
  const gsize n = count_rows_seen (column);
  gsize runs = 1, start = 0;

  if (assay_column_get_type (column) != ASSAY_COLUMN_TEXT)
    return FALSE;
  for (gsize i = 1; i < n; i++)
    if (g_strcmp0 (assay_column_get_text (column, i), assay_column_get_text (column, start)) != 0)
      {
        if (i - start < FEWEST_ROWS_IN_GROUP || ++runs > MOST_GROUPS)
          return FALSE;
        start = i;
      }
  return runs > 1;
}

/* A part of a date: hardly what is to be explained. */
static gboolean
names_part_of_date (const AssayColumn *column)
{
  return assay_name_has_first_word (assay_column_get_name (column),
                                    (const char *const[]){ "year", "month", "day", "hour", NULL });
}

/* The best column but `taken`: one with a telling name, else by role; of equals, the first for a
 * predictor and the last for a response. */
static const AssayColumn *
choose (const AssayTable *table, const char *const *names, gboolean is_response,
        const AssayColumn *taken)
{
  const AssayColumn *chosen = NULL;
  int best = 0;

  for (guint c = 0; c < MIN (assay_table_get_n_columns (table), COLUMNS_SEEN); c++)
    {
      const AssayColumn *column = assay_table_get_column (table, c);
      const Role found = column != taken ? find_role (column) : UNUSABLE;
      const Role role = is_response && names_part_of_date (column) ? MIN (found, COUNTER) : found;
      const int rating =
          role != UNUSABLE && assay_name_has_first_word (assay_column_get_name (column), names)
              ? MEASUREMENT + 1
              : (int) role;

      if (rating > best || (rating == best && rating > 0 && is_response))
        {
          best = rating;
          chosen = column;
        }
    }
  return chosen;
}

static guint
count_measurements (const AssayTable *table)
{
  guint n = 0;

  for (guint c = 0; c < MIN (assay_table_get_n_columns (table), COLUMNS_SEEN); c++)
    n += find_role (assay_table_get_column (table, c)) == MEASUREMENT;
  return n;
}

gboolean
columns_suggest (const AssayTable *table, AssaySettings *settings)
{
  static const char *const responses[] = { "y", "response", "beat", NULL };
  static const char *const predictors[] = { "x", "predictor", "probe", NULL };
  const AssayColumn *y = choose (table, responses, TRUE, NULL);
  const AssayColumn *x = choose (table, predictors, FALSE, y);

  if (x == NULL || assay_table_get_rows (table) < 3)
    return FALSE;

  assay_settings_set (settings, "x", assay_column_get_name (x));
  assay_settings_set (settings, "y", assay_column_get_name (y));
  for (guint c = MIN (assay_table_get_n_columns (table), COLUMNS_SEEN); c-- > 0;)
    if (labels_series (assay_table_get_column (table, c)))
      assay_settings_set (settings, "group",
                          assay_column_get_name (assay_table_get_column (table, c)));

  /* A series may have a "y" too, but the other names outweigh a column of times. */
  if (assay_name_has_first_word (assay_column_get_name (y), responses + 1))
    return ASSAY_SUITS_BEST;
  return assay_name_has_first_word (assay_column_get_name (y), responses)
                 || count_measurements (table) <= 2
             ? ASSAY_SUITS_WELL
             : ASSAY_SUITS;
}
