/* The result of `inspect`: what the reader saw. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "data/calendar.h"
#include "data/image/inspect.h"
#include "data/input-private.h"
#include "engine/result.h"

/* All columns go through one band of rows before the next, so a streamed file is read once. */
#define CELLS_PER_BAND ((gsize) 8 << 20)
#define ROWS_PER_READ 4096

#define MOST_SPANS 8

typedef struct
{
  guint64 missing;
  double min, max;
  long double sum;
} Summary;

typedef struct
{
  const AssayTable *table;
  gsize first, end;
  Summary *summaries;
} Band;

static void
add_values (Summary *summary, const double *values, gsize rows)
{
  Summary block = { summary->missing, summary->min, summary->max, 0 };

  for (gsize i = 0; i < rows; i++)
    if (isnan (values[i]))
      block.missing++;
    else
      {
        block.min = MIN (values[i], block.min);
        block.max = MAX (values[i], block.max);
        block.sum += values[i];
      }
  block.sum += summary->sum;
  *summary = block;
}

static gboolean
summarise_column (gpointer data, gsize index, guint thread, GError **error)
{
  const Band *band = data;
  const AssayColumn *column = assay_table_get_column (band->table, index);
  Summary *summary = &band->summaries[index];
  double values[ROWS_PER_READ];

  if (assay_column_get_type (column) == ASSAY_COLUMN_TEXT)
    {
      for (gsize row = band->first; row < band->end; row++)
        summary->missing += assay_column_get_text (column, row) == NULL;
      return TRUE;
    }
  for (gsize row = band->first; row < band->end; row += ROWS_PER_READ)
    {
      const gsize rows = MIN (ROWS_PER_READ, band->end - row);

      if (!assay_column_read (column, row, rows, values, error))
        return FALSE;
      add_values (summary, values, rows);
    }
  return TRUE;
}

static Summary *
summarise (const AssayTable *table, AssayJob *job, GError **error)
{
  const guint n = assay_table_get_n_columns (table);
  const gsize rows = assay_table_get_rows (table);
  const gsize band_rows = CELLS_PER_BAND / MAX (n, 1) + 1;
  g_autofree Summary *summaries = g_new0 (Summary, n + 1);

  for (guint c = 0; c < n; c++)
    summaries[c] = (Summary){ .min = INFINITY, .max = -INFINITY };
  assay_job_set_stage (job, _ ("Summarising"), (double) rows);
  for (gsize first = 0; first < rows; first += band_rows)
    {
      Band band = { table, first, MIN (first + band_rows, rows), summaries };

      if (!assay_job_for_each (job, n, (double) (band.end - first), summarise_column, &band, error))
        return NULL;
    }
  return g_steal_pointer (&summaries);
}

static AssayTable *
tabulate (const AssayTable *table, const Summary *summaries)
{
  static const char *const type_names[] = {
    [ASSAY_COLUMN_NUMBER] = "number",
    [ASSAY_COLUMN_TIME] = "time",
    [ASSAY_COLUMN_COUNT] = "number",
    [ASSAY_COLUMN_TEXT] = "text",
  };
  const guint n = assay_table_get_n_columns (table);
  g_autofree const char **names = g_new (const char *, n);
  g_autofree const char **types = g_new (const char *, n);
  g_autofree const char **units = g_new (const char *, n);
  guint64 *missing = g_new (guint64, n);
  double *min = g_new (double, n), *max = g_new (double, n), *mean = g_new (double, n);
  AssayTable *columns = assay_table_new ();

  for (guint c = 0; c < n; c++)
    {
      const AssayColumn *column = assay_table_get_column (table, c);
      const Summary *summary = &summaries[c];
      const gboolean any = summary->min <= summary->max;

      names[c] = assay_column_get_name (column);
      types[c] = type_names[assay_column_get_type (column)];
      units[c] = assay_column_get_unit (column);
      missing[c] = summary->missing;
      min[c] = any ? summary->min : NAN;
      max[c] = any ? summary->max : NAN;
      mean[c] = any ? (double) (summary->sum / (assay_column_get_rows (column) - missing[c])) : NAN;
    }
  assay_table_add (columns, assay_column_new_texts ("name", names, n));
  assay_table_add (columns, assay_column_new_texts ("type", types, n));
  assay_table_add (columns, assay_column_new_texts ("unit", units, n));
  assay_table_add (columns, assay_column_new_counts ("missing", missing, n));
  assay_table_add (columns, assay_column_new_numbers ("min", NULL, min, n));
  assay_table_add (columns, assay_column_new_numbers ("max", NULL, max, n));
  assay_table_add (columns, assay_column_new_numbers ("mean", NULL, mean, n));
  return columns;
}

static void
add_text_facts (AssayResult *result, const AssayTextFacts *text)
{
  assay_result_add_text (result, "encoding", _ ("Encoding"), text->encoding);
  assay_result_add_text (result, "delimiter", _ ("Delimiter"),
                         assay_delimiter_name (text->delimiter).text);
  assay_result_add_text (result, "decimal", _ ("Decimal mark"), (char[]){ text->decimal, '\0' });
  if (text->header_line > 0)
    assay_result_add_count (result, "header_line", _ ("Header line"), text->header_line);
  else
    assay_result_add_number (result, "header_line", _ ("Header line"), NAN);
  assay_result_add_count (result, "first_data_line", _ ("First data line"), text->first_data_line);
}

/* The table has them as seconds, in which nobody sees a day taken for a month. */
static void
note_spans_of_time (const AssayTable *table, const Summary *summaries, AssayResult *result)
{
  for (guint c = 0, noted = 0; c < assay_table_get_n_columns (table) && noted < MOST_SPANS; c++)
    {
      const AssayColumn *column = assay_table_get_column (table, c);

      if (assay_column_get_type (column) != ASSAY_COLUMN_TIME
          || summaries[c].min > summaries[c].max)
        continue;
      assay_result_note (result, _ ("Column “%s” runs from %s to %s."),
                         assay_column_get_name (column), assay_format_time (summaries[c].min).text,
                         assay_format_time (summaries[c].max).text);
      noted++;
    }
}

static gboolean
inspect_table (const AssayTable *table, AssayResult *result, AssayJob *job, GError **error)
{
  g_autofree Summary *summaries = summarise (table, job, error);

  if (summaries == NULL)
    return FALSE;

  g_autoptr (AssayTable) columns = tabulate (table, summaries);

  assay_result_add_count (result, "rows", _ ("Rows"), assay_table_get_rows (table));
  assay_result_add_count (result, "columns", _ ("Columns"), assay_table_get_n_columns (table));
  assay_result_add_table (result, "columns", _ ("Columns"), columns);
  note_spans_of_time (table, summaries, result);
  return TRUE;
}

AssayResult *
assay_input_inspect (const AssayInput *self, AssayJob *job, GError **error)
{
  const AssayStack *stack = assay_input_get_stack (self);
  g_autoptr (AssayResult) result = assay_result_new ();

  if (stack != NULL ? !assay_stack_inspect (stack, result, job, error)
                    : !inspect_table (assay_input_get_table (self), result, job, error))
    return NULL;

  if (assay_input_get_format (self) != NULL)
    assay_result_add_text (result, "format", _ ("Format"), assay_input_get_format (self));
  if (assay_input_get_text_facts (self)->delimiter != 0)
    add_text_facts (result, assay_input_get_text_facts (self));
  for (const char *const *warning = assay_input_get_warnings (self); *warning != NULL; warning++)
    assay_result_warn (result, "%s", *warning);
  return g_steal_pointer (&result);
}
