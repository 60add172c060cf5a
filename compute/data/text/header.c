#include "data/text/header.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "data/cells/number.h"
#include "data/text/first-row.h"
#include "data/text/header-doubts.h"

/* A line that may be part of the header. */
typedef struct
{
  const AssayLine *line;
  AssaySpan text;       /* What is left of it after any repair. */
  guint first_column;   /* 1 if its first name is left out. */
  gboolean is_one_name; /* Blanks and all. */
  AssayCensus census;
} Row;

static Row
row_new (const AssayDocument *self, const AssayLine *line, AssaySpan text, guint first_column)
{
  return (Row){ line, text, first_column, FALSE,
                assay_take_census (&self->dialect, &self->shape, text, first_column) };
}

/* Whether each record below the line has a name or its number in the first field, and a last field.
 * A header that is one name short has then left out the first, and not that of a column of notes.
 */
static gboolean
has_row_names (const AssayDocument *self, const AssayHead *head, const AssayLine *line)
{
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (const AssayRecord *record = head->records; record < head->records + head->n; record++)
    {
      AssaySpan rest = record->line.text;

      if (record->line.number <= line->number)
        continue;

      const AssayField first = assay_take_field (&self->dialect, &rest);

      if (!g_hash_table_add (names, assay_field_dup (first))
          || row_new (self, line, record->line.text, 0).census.filled_to != self->shape.width
          || (self->shape.is_value_column[0]
              && assay_field_read (&self->dialect, first).value[0] != g_hash_table_size (names)))
        return FALSE;
    }
  return TRUE;
}

/* R gives its row names no name. Unquoted, a short title or one with blanks could look the same. */
static gboolean
lacks_first_name (const AssayDocument *self, const AssayHead *head, const Row *row)
{
  const gboolean is_named = self->reading->options->header == ASSAY_HEADER_YES;
  AssaySpan rest = row->text;

  if (row->census.fields + 1 != self->shape.width)
    return FALSE;
  return assay_take_field (&self->dialect, &rest).quoted
         || (row->census.words == row->census.fields
             && (is_named
                 || (self->dialect.delimiter != ASSAY_WHITESPACE && row->census.fields > 1))
             && has_row_names (self, head, row->line));
}

static Row
row_new_repaired (const AssayDocument *self, const AssayHead *head, const AssayLine *line,
                  gboolean next_to_data)
{
  const gboolean blanks = self->dialect.delimiter == ASSAY_WHITESPACE;
  Row row = row_new (self, line, line->text, 0);
  AssaySpan rest = line->text;
  const AssayField first = assay_take_field (&self->dialect, &rest);

  if (row.census.fits)
    return row;

  /* NIST writes "Data: y x", and MATLAB "% y x". */
  if (blanks && row.census.fields == self->shape.width + 1 && !assay_field_is_empty (first)
      && strchr (":%!", first.text.end[-1]) != NULL)
    return row_new (self, line, rest, 0);

  if (lacks_first_name (self, head, &row))
    return row_new (self, line, line->text, 1);

  if (self->shape.width == 1 && next_to_data)
    {
      row.is_one_name = TRUE;
      row.census = (AssayCensus){ .fields = 1, .filled_to = 1, .words = 1, .fits = TRUE };
    }
  return row;
}

static void
read_row (const AssayDocument *self, const Row *row, GPtrArray *cells)
{
  AssaySpan rest = row->text;

  if (row->is_one_name)
    {
      g_ptr_array_add (cells, assay_field_dup ((AssayField){ assay_span_trim (rest) }));
      return;
    }
  if (row->first_column > 0)
    g_ptr_array_add (cells, g_strdup (""));
  while (rest.start != NULL && cells->len < self->shape.width)
    g_ptr_array_add (cells, assay_field_dup (assay_take_field (&self->dialect, &rest)));
}

/* Turns "[m/s]" into "m/s", but leaves "(a)/(b)". */
static void
drop_brackets (char *unit)
{
  const gsize length = strlen (unit);

  for (const char *pair = "()[]{}"; *pair != '\0'; pair += 2)
    if (*unit == pair[0])
      {
        gsize close = 1;

        for (int depth = 1; close < length; close++)
          if ((depth += (unit[close] == pair[0]) - (unit[close] == pair[1])) == 0)
            break;
        if (close + 1 == length)
          {
            unit[0] = unit[close] = ' ';
            g_strstrip (unit);
          }
        return;
      }
}

/* `rows` are the names, then any units, then any remark. */
static void
use_rows (AssayDocument *self, const Row *rows, guint n)
{
  read_row (self, &rows[0], self->names);
  self->reading->text.header_line = rows[0].line->number;
  if (n > 1)
    read_row (self, &rows[1], self->units);
  for (guint i = 0; i < self->units->len; i++)
    drop_brackets (self->units->pdata[i]);

  assay_warn_of_short_header (self, rows[0].first_column > 0 && *rows[0].text.start != '"');

  /* A header of numbers alone cannot be told from a row that equals it. */
  for (guint i = 0; i < n; i++)
    if (rows[i].census.words > 0)
      self->header_rows[self->n_header_rows++] = rows[i].line->text;
}

static gboolean
start_at (AssayDocument *self, const AssayHead *head, guint index, GError **error)
{
  if (index >= head->n)
    return assay_fail_no_data (error);

  const AssayLine *line = &head->records[index].line;

  self->start = (AssayCursor){ line->text.start, line->number };
  self->reading->text.first_data_line = line->number;
  return TRUE;
}

static gboolean
use_first_line (AssayDocument *self, const AssayHead *head, GError **error)
{
  AssayCursor cursor = self->start;
  AssayLine line;

  do
    if (!assay_scan_line (&self->dialect, &cursor, &line, error))
      return FALSE;
  while (line.kind != ASSAY_LINE_RECORD && line.kind != ASSAY_LINE_COMMENT);

  const Row row = row_new_repaired (self, head, &line, self->dialect.delimiter == ASSAY_WHITESPACE);

  if (!assay_shape_widen (&self->shape, row.census.filled_to, error))
    return FALSE;
  use_rows (self, &row, 1);

  const guint first = line.kind == ASSAY_LINE_RECORD ? 1 : 0;

  if (!start_at (self, head, first, error))
    return FALSE;
  assay_warn_below_header (self, line.number, &head->records[first]);
  return TRUE;
}

static gboolean
is_rule (const AssayDocument *self, AssaySpan text)
{
  gboolean has_stroke = FALSE;

  /* A Markdown fence. */
  if (assay_span_take (&text, "```"))
    return TRUE;

  for (const char *at = text.start; at < text.end; at++)
    {
      if (*at != self->dialect.delimiter && strchr ("-=_+:|\" \t", *at) == NULL)
        return FALSE;
      has_stroke |= at > text.start && *at == at[-1] && strchr ("-=_", *at) != NULL;
    }
  return has_stroke;
}

/* The fitting records just above record `first`, from the top. */
static GArray *
collect_run (const AssayDocument *self, const AssayHead *head, guint first)
{
  GArray *run = g_array_new (FALSE, FALSE, sizeof (Row));

  while (first > 0 && is_rule (self, head->records[first - 1].line.text))
    first--;
  for (guint index = first; index-- > 0;)
    {
      const AssayRecord *record = &head->records[index];
      const Row row = row_new_repaired (self, head, &record->line, run->len == 0);

      if (!row.census.fits || is_rule (self, record->line.text))
        break;
      g_array_prepend_val (run, row);
      if (record->after_blank)
        break;
    }
  return run;
}

/* The run above the data, less the rows at its foot that are data with gaps. Moves `first` up to
 * the top one of those. */
static GArray *
find_run (const AssayDocument *self, const AssayHead *head, guint *first)
{
  for (;;)
    {
      GArray *run = collect_run (self, head, *first);

      if (run->len == 0)
        return run;
      for (; run->len > 0; g_array_set_size (run, run->len - 1))
        {
          const Row *foot = &g_array_index (run, Row, run->len - 1);

          if (foot->census.words > 0
              && (run->len == 1 || foot->census.column_words > foot->census.column_values))
            return run;
          while (&head->records[*first].line != foot->line)
            --*first;
        }
      g_array_unref (run);
    }
}

static void
drop_titles (const AssayDocument *self, GArray *run)
{
  guint fullest = 0;

  for (guint i = 1; i < run->len; i++)
    if (g_array_index (run, Row, i).census.fullness
        > g_array_index (run, Row, fullest).census.fullness)
      fullest = i;
  for (guint i = run->len; i-- > 0;)
    if (i < fullest || (self->shape.reach > 1 && g_array_index (run, Row, i).census.fullness == 0))
      g_array_remove_index (run, i);
}

/* For a table with no column of values: the first of the fullest records that fit. Gives the index
 * of the first data row. */
static guint
find_header_among_words (const AssayDocument *self, const AssayHead *head, GArray *run)
{
  Row best = { 0 };
  guint index = 0;

  for (guint i = 0; i < head->n; i++)
    {
      const Row row = row_new (self, &head->records[i].line, head->records[i].line.text, 0);

      if (row.census.fits && (best.line == NULL || row.census.fullness > best.census.fullness))
        {
          best = row;
          index = i;
        }
    }
  if (best.census.words == 0)
    return 0;
  g_array_append_val (run, best);
  return index + 1;
}

/* Whether "1,5" under a lone name may be one number as well as two. */
static gboolean
may_be_one_column (const AssayDocument *self, const AssayHead *head, guint first)
{
  const AssayReadOptions *options = self->reading->options;
  const AssayLine *comment = &head->records[first].comment;

  if (self->dialect.delimiter != ',' || options->delimiter != 0 || options->decimal != ASSAY_DETECT)
    return FALSE;
  for (guint i = 0; i < head->n_probe; i++)
    {
      const AssaySpan text = assay_span_trim (head->probe[i].line.text);

      if (memchr (text.start, ',', text.end - text.start) != NULL
          && isnan (assay_parse_number (text, ',', TRUE)))
        return FALSE;
    }
  if (first > 0)
    return row_new (self, NULL, head->records[first - 1].line.text, 0).census.fields == 1;

  const AssayDialect words = assay_dialect_for_text (ASSAY_WHITESPACE, options);

  return comment->number > 0 && assay_take_census (&words, NULL, comment->text, 0).fields == 1;
}

static gboolean
do_without_header_row (AssayDocument *self, const AssayHead *head, guint first, GError **error)
{
  const AssayLine *comment = &head->records[first].comment;

  if (comment->number > 0)
    {
      const Row row = row_new (self, comment, comment->text, 0);

      if (row.census.fits)
        {
          use_rows (self, &row, 1);
          return TRUE;
        }
    }
  if (may_be_one_column (self, head, first))
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("From line %zu on, this may be one column with decimal commas, or two "
                          "columns. Set --decimal to “,” for one, or --delimiter to “,” for two."),
                       head->records[first].line.number);
  assay_warn_of_no_header (self, head, first);
  return TRUE;
}

static void
use_run (AssayDocument *self, const AssayHead *head, const GArray *run)
{
  const guint n = run->len <= ASSAY_MAX_HEADER_ROWS ? run->len : 1;
  const Row *rows = &g_array_index (run, Row, run->len - n);
  const AssayText names = assay_dialect_name_line (&self->dialect, rows[0].line->number);

  use_rows (self, rows, n);
  assay_warn_of_skipped (self, head, rows[0].line->number);
  self->reading->in_doubt |= n > 1;
  if (n > 1)
    assay_reading_warn (self->reading,
                        _ ("The header has several rows: the names were taken from %s and the "
                           "units from %s. If that is wrong, set --header and --skip."),
                        names.text,
                        assay_dialect_name_line (&self->dialect, rows[1].line->number).text);
}

static gboolean
detect_header (AssayDocument *self, const AssayHead *head, GError **error)
{
  guint first = assay_find_first_row (self, head);
  g_autoptr (GArray) run = NULL;

  if (first < head->n)
    {
      run = find_run (self, head, &first);
      drop_titles (self, run);
    }
  else
    {
      run = g_array_new (FALSE, FALSE, sizeof (Row));
      first = find_header_among_words (self, head, run);
    }
  if (!start_at (self, head, first, error))
    return FALSE;

  if (run->len > 0)
    {
      use_run (self, head, run);
      assay_warn_below_header (self, g_array_index (run, Row, run->len - 1).line->number,
                               &head->records[first]);
      return TRUE;
    }
  assay_warn_of_skipped (self, head, self->start.number);
  return do_without_header_row (self, head, first, error);
}

gboolean
assay_find_header (AssayDocument *self, const AssayHead *head, GError **error)
{
  switch (self->reading->options->header)
    {
    case ASSAY_HEADER_YES:
      return use_first_line (self, head, error);
    case ASSAY_HEADER_NO:
      return start_at (self, head, 0, error);
    default:
      return detect_header (self, head, error);
    }
}
