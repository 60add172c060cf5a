/* What a table's columns seem to be: a series worth analysing, or the time of its rows. */
#include <glib/gi18n-lib.h>

#include "data/names.h"
#include "study.h"

#define BLOCK_ROWS 4096

/* Months differ by a tenth; a lost row doubles the step. */
#define UNEVEN_RATIO 1.5

/* 0 for a column that cannot be the series; more is likelier. */
static int
rate_as_series (const AssayColumn *column)
{
  static const char *const calendar[] = { "year",   "month", "day",  "hour", "minute",
                                          "second", "date",  "time", NULL };
  const gsize n = MIN (assay_column_get_rows (column), BLOCK_ROWS);
  double values[BLOCK_ROWS], last = NAN;
  gboolean rises = FALSE, falls = FALSE, gaps = FALSE;

  if (assay_column_get_type (column) != ASSAY_COLUMN_NUMBER
      || !assay_column_read (column, 0, n, values, NULL))
    return 0;

  for (gsize i = 0; i < n; i++)
    {
      rises |= values[i] > last;
      falls |= values[i] < last;
      gaps |= isnan (values[i]) != 0;
      last = isnan (values[i]) ? last : values[i];
    }
  if (!rises || !falls || assay_name_has_first_word (assay_column_get_name (column), calendar))
    return 1;
  return gaps ? 2 : 3;
}

/* Whether it is a time, by its type or name, that does not run backwards. */
static gboolean
is_clock (const AssayColumn *column)
{
  static const char *const names[] = { "time", "t", "date", "timestamp", NULL };
  const AssayColumnType type = assay_column_get_type (column);
  const gsize n = MIN (assay_column_get_rows (column), BLOCK_ROWS);
  double values[BLOCK_ROWS];

  if (type == ASSAY_COLUMN_TEXT
      || (type != ASSAY_COLUMN_TIME
          && !assay_name_has_first_word (assay_column_get_name (column), names))
      || !assay_column_read (column, 0, n, values, NULL))
    return FALSE;
  for (gsize i = 1; i < n; i++)
    if (values[i] < values[i - 1])
      return FALSE;
  return TRUE;
}

static gboolean
is_evidently_series (const AssayTable *table)
{
  guint numeric = 0;

  for (guint c = 0; c < assay_table_get_n_columns (table); c++)
    {
      const AssayColumn *column = assay_table_get_column (table, c);

      if (is_clock (column))
        return TRUE;
      numeric += assay_column_get_type (column) == ASSAY_COLUMN_NUMBER;
    }
  return numeric == 1
         || (assay_table_find (table, "year", NULL) != NULL
             && assay_table_find (table, "month", NULL) != NULL);
}

gboolean
columns_suggest (const AssayTable *table, AssaySettings *settings)
{
  int best = 0;

  for (guint c = 0; c < assay_table_get_n_columns (table) && best < 3; c++)
    {
      const AssayColumn *column = assay_table_get_column (table, c);
      const int rating = rate_as_series (column);

      if (rating > best)
        {
          best = rating;
          assay_settings_set (settings, "column", assay_column_get_name (column));
        }
    }
  if (best == 0 || assay_table_get_rows (table) < 2)
    return FALSE;
  return is_evidently_series (table) ? ASSAY_SUITS_VERY_WELL : ASSAY_SUITS;
}

const AssayColumn *
columns_find_dates (const AssayTable *table)
{
  const AssayColumn *named = assay_table_find (table, "time", NULL);

  if (named != NULL && assay_column_get_type (named) == ASSAY_COLUMN_TIME)
    return named;
  for (guint c = 0; c < assay_table_get_n_columns (table); c++)
    if (assay_column_get_type (assay_table_get_column (table, c)) == ASSAY_COLUMN_TIME)
      return assay_table_get_column (table, c);
  return NULL;
}

static const AssayColumn *
find_times (const Source *source)
{
  static const char *const names[] = { "time", "timestamp", NULL };
  const AssayColumn *dates = columns_find_dates (source->table);

  for (guint c = 0; dates == NULL && c < assay_table_get_n_columns (source->table); c++)
    {
      const AssayColumn *column = assay_table_get_column (source->table, c);

      if (assay_column_get_type (column) == ASSAY_COLUMN_NUMBER
          && column != source->columns->items[0]
          && assay_name_has_first_word (assay_column_get_name (column), names))
        return column;
    }
  return dates;
}

typedef struct
{
  double start, mean_step;
  gboolean on_clock; /* No time is half a step from where equal steps would put it. */
  gsize uneven_row;  /* The first that is out of step, or 0. */
} Steps;

static Steps
measure_steps (const AssayColumn *times, const RecurrenceSeries *series)
{
  const double start = assay_column_get_number (times, series->start);
  const double end = assay_column_get_number (times, series->start + series->rows - 1);
  Steps steps = { start, (end - start) / ((double) series->rows - 1), end > start };
  double block[BLOCK_ROWS], last = NAN, first_step = NAN;

  for (gsize done = 0; done < series->rows && steps.uneven_row == 0; done += BLOCK_ROWS)
    {
      const gsize n = MIN (BLOCK_ROWS, series->rows - done);

      if (!assay_column_read (times, series->start + done, n, block, NULL))
        return (Steps){ 0 };

      for (gsize i = 0; i < n && steps.uneven_row == 0; last = block[i++])
        {
          const double step = block[i] - last;
          const double drift = block[i] - start - (double) (done + i) * steps.mean_step;

          if (isnan (first_step))
            first_step = step;
          steps.on_clock &= !(fabs (drift) >= steps.mean_step / 2);

          const double ratio = step / first_step;
          if (!isnan (step) && !(ratio < UNEVEN_RATIO && ratio > 1 / UNEVEN_RATIO))
            steps.uneven_row = assay_column_get_row_number (times, series->start + done + i);
        }
    }
  return steps;
}

void
columns_warn_of_uneven_times (const Source *source, AssayResult *result)
{
  const AssayColumn *times = find_times (source);
  const gsize row = times != NULL ? measure_steps (times, source->series).uneven_row : 0;

  if (row > 0)
    assay_result_warn (result,
                       _ ("Column “%s” has uneven steps, first at row %zu, but rows are taken as "
                          "equally spaced. Add empty rows for the gaps, or choose an even stretch "
                          "with --rows."),
                       assay_column_get_name (times), row);
}

gboolean
columns_find_clock (const Source *source, double *start, double *step)
{
  const AssayColumn *times = columns_find_dates (source->table);

  if (times == NULL)
    return FALSE;

  const Steps steps = measure_steps (times, source->series);
  *start = steps.start;
  *step = steps.mean_step;
  return steps.on_clock && steps.uneven_row == 0;
}
