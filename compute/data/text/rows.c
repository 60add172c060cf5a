#include "data/text/rows.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "data/cells/number.h"

#define TEXT_BLOCK 16384

typedef struct
{
  const AssayDocument *document;
  const AssayTarget *targets;
  AssayYield *yield;
  guint needed;               /* A row with fewer fields is short. */
  AssayCellKind last_missing; /* Among text. */
} Parser;

static void
note (AssayYield *yield, AssayIncidentKind kind, const AssayLine *line)
{
  if (yield->incidents[kind].count++ == 0)
    yield->incidents[kind].line = line->number;
}

static const char *
keep_text (AssayYield *yield, AssayField field)
{
  if (yield->texts == NULL)
    yield->texts = g_string_chunk_new (TEXT_BLOCK);

  char *text =
      g_string_chunk_insert_len (yield->texts, field.text.start, field.text.end - field.text.start);

  if (field.quoted)
    assay_unescape (text);
  return text;
}

static void
store_field (const Parser *self, guint column, gsize row, AssayField field)
{
  const AssayTarget *target = &self->targets[column];

  if (target->settled)
    return;

  const AssayParsedCell cell = assay_field_read (target->dialect, field);

  assay_tally_note (&self->yield->tallies[column], cell.kind, field.text.start);
  if (target->verdict.type == ASSAY_COLUMN_TEXT)
    ((const char **) target->cells)[row] =
        cell.kind > self->last_missing ? keep_text (self->yield, field) : NULL;
  else
    ((double *) target->cells)[row] =
        target->verdict.kinds >> cell.kind & 1 ? cell.value[target->verdict.reading] : NAN;
}

/* Takes fields off `rest` for as long as they are plain numbers, quoted or not, in number columns.
 * This loop is where the time goes. Gives the column that it stopped at. */
static inline guint
store_plain_numbers (const Parser *self, guint column, gsize row, AssaySpan *rest)
{
  const AssayDialect *dialect = &self->document->dialect;
  const gboolean any_marks = dialect->cells.missing->n_words > 0; /* Those for one column too. */
  const guint width = self->document->shape.width;
  const char delimiter = dialect->delimiter;
  const char *const line_end = rest->end;
  const char *at = rest->start;

  for (; at != NULL && column < width; column++)
    {
      const AssayTarget *target = &self->targets[column];
      const int mark = target->verdict.reading;
      AssayCellKind kind;
      double value;

      if (target->verdict.type != ASSAY_COLUMN_NUMBER || target->settled
          || (mark == ASSAY_COMMA && delimiter == ','))
        break;

      const char *const first = assay_skip_padding (at, delimiter);
      const gboolean quoted = *first == '"';
      const char *const start = quoted ? first + 1 : first;
      const char *end = assay_scan_plain_number (start, mark, &kind, &value);

      if (end == NULL || (quoted && *end++ != '"')
          || (any_marks && assay_marks_have_number (target->dialect->cells.missing, value)))
        break;

      const char *const next = assay_skip_padding (end, delimiter);

      if (*next == delimiter)
        at = next + 1;
      else if (next == line_end)
        at = NULL;
      else if (delimiter == ASSAY_WHITESPACE && next > end)
        at = next;
      else
        break;
      assay_tally_note (&self->yield->tallies[column], kind, start);
      ((double *) target->cells)[row] = value;
    }
  rest->start = at;
  return column;
}

static gboolean
check_surplus (const Parser *self, const AssayLine *line, AssaySpan rest)
{
  const AssayDialect *dialect = &self->document->dialect;

  while (rest.start != NULL)
    if (!assay_field_is_empty (assay_take_field (dialect, &rest)))
      return assay_fail (&self->yield->error, ASSAY_ERROR_INPUT,
                         _ ("There are %u fields on line %zu, but the table has %u. Mend that "
                            "line, or check --delimiter (now “%s”) and --decimal."),
                         assay_take_census (dialect, NULL, line->text, 0).fields, line->number,
                         self->document->shape.width,
                         assay_delimiter_name (dialect->delimiter).text);
  return TRUE;
}

static gboolean
pad_row (const Parser *self, const AssayLine *line, guint fields, gsize row)
{
  if (fields < self->needed && line->kind == ASSAY_LINE_RECORD)
    {
      if (self->document->dialect.delimiter == ASSAY_WHITESPACE)
        return assay_fail (&self->yield->error, ASSAY_ERROR_INPUT,
                           _ ("Only %u of %u fields are on line %zu, and with blanks between them "
                              "nothing shows which are absent. Write NA in the gaps, or set "
                              "--delimiter."),
                           fields, self->needed, line->number);
      note (self->yield, ASSAY_INCIDENT_SHORT_ROW, line);
    }
  for (guint column = fields; column < self->document->shape.width; column++)
    store_field (self, column, row, (AssayField){ { line->text.end, line->text.end } });
  return TRUE;
}

static gboolean
parse_row (const Parser *self, const AssayLine *line, gsize row)
{
  const AssayDialect *dialect = &self->document->dialect;
  const guint width = self->document->shape.width;
  AssaySpan rest = line->text;
  guint column = 0;

  for (;; column++)
    {
      if (dialect->origin == ASSAY_ORIGIN_TEXT)
        column = store_plain_numbers (self, column, row, &rest);
      if (rest.start == NULL)
        return column == width || pad_row (self, line, column, row);
      if (column == width)
        return check_surplus (self, line, rest);
      store_field (self, column, row, assay_take_field (dialect, &rest));
    }
}

static gboolean
repeats_header (const AssayDocument *document, AssaySpan text)
{
  for (guint i = 0; i < document->n_header_rows; i++)
    {
      const AssaySpan header = document->header_rows[i];

      if (*header.start == *text.start && header.end - header.start == text.end - text.start
          && memcmp (header.start, text.start, text.end - text.start) == 0)
        return TRUE;
    }
  return FALSE;
}

/* Columns beyond these are only ever the trace of a delimiter at the end of the line. */
static guint
count_needed_fields (const AssayDocument *document)
{
  guint named = document->names->len;

  if (document->dialect.origin != ASSAY_ORIGIN_TEXT)
    return 0;
  while (named > 0 && *(const char *) document->names->pdata[named - 1] == '\0')
    named--;
  return MAX (named, document->shape.reach);
}

void
assay_parse_rows (const AssayDocument *document, const AssayTextPiece *piece,
                  const AssayTarget *targets, AssayYield *yield)
{
  const Parser self = { document, targets, yield, count_needed_fields (document),
                        document->reading->options->verbatim ? ASSAY_CELL_EMPTY
                                                             : ASSAY_CELL_DECLARED };
  AssayCursor cursor = piece->start;
  AssayLine line;
  gsize rows = 0;

  memset (yield->incidents, 0, sizeof yield->incidents);
  while (rows < piece->max_rows && assay_piece_has_more (piece, cursor)
         && assay_scan_line (&document->dialect, &cursor, &line, &yield->error))
    {
      if (line.kind == ASSAY_LINE_BLANK)
        note (yield, ASSAY_INCIDENT_BLANK, &line);
      else if (line.kind == ASSAY_LINE_COMMENT)
        note (yield, ASSAY_INCIDENT_COMMENT, &line);
      else if (repeats_header (document, line.text))
        note (yield, ASSAY_INCIDENT_HEADER, &line);
      else if (!parse_row (&self, &line, yield->first_row + rows++))
        break;
    }
  yield->rows = rows;
}
