#include "data/text/rows.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "data/text/store.h"
#include "engine/devices.h"

typedef struct
{
  const AssayDocument *document;
  AssayYield *yield;
  AssayStore store;
  guint needed; /* A row with fewer fields is short. */
  AssayCursor cursor;
  gsize row, end_row;
} Parser;

static void
note (AssayYield *yield, AssayIncidentKind kind, const AssayLine *line)
{
  if (yield->incidents[kind].count++ == 0)
    yield->incidents[kind].line = line->number;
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
    assay_store_field (&self->store, column, row,
                       (AssayField){ { line->text.end, line->text.end } });
  return TRUE;
}

static gboolean
parse_row (const Parser *self, const AssayLine *line, gsize row)
{
  const AssayDialect *dialect = &self->document->dialect;
  const guint width = self->document->shape.width;
  AssaySpan rest = line->text;
  guint column = 0;

  for (; rest.start != NULL && column < width; column++)
    assay_store_field (&self->store, column, row, assay_take_field (dialect, &rest));
  return rest.start != NULL ? check_surplus (self, line, rest) : pad_row (self, line, column, row);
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

/* The way for any line. */
static void
parse_line (Parser *self)
{
  AssayLine line;

  if (!assay_scan_line (&self->document->dialect, &self->cursor, &line, &self->yield->error))
    return;
  if (line.kind == ASSAY_LINE_BLANK)
    note (self->yield, ASSAY_INCIDENT_BLANK, &line);
  else if (line.kind == ASSAY_LINE_COMMENT)
    note (self->yield, ASSAY_INCIDENT_COMMENT, &line);
  else if (repeats_header (self->document, line.text))
    note (self->yield, ASSAY_INCIDENT_HEADER, &line);
  else
    parse_row (self, &line, self->row++);
}

/* Whether a line may be a comment, the header, or have a byte order mark. */
static inline gboolean
may_be_special (const AssayDocument *document, const char *line, const char *first)
{
  for (guint i = 0; i < document->n_header_rows; i++)
    {
      const AssaySpan header = document->header_rows[i];

      if (*header.start == *line && strncmp (header.start, line, header.end - header.start) == 0)
        return TRUE;
    }
  return *line == '\xef'
         || (document->dialect.comment != NULL && *first == *document->dialect.comment);
}

/* Whether it is surely a row, with a field for every column and no more. */
static inline gboolean
is_full_row (const AssayDocument *document, const AssayTextIndex *index, guint line)
{
  const char delimiter = document->dialect.delimiter;
  const char *const start = assay_text_index_get_line (index, line);
  const char *const first = assay_skip_padding (start, delimiter);
  guint fields = index->firsts[line + 1] - index->firsts[line];

  if ((guchar) *first < ' ' && *first != delimiter)
    return FALSE;
  if (delimiter == ASSAY_WHITESPACE)
    {
      const char *last = assay_text_index_get_field (index, line, fields - 1).start;

      last = assay_skip_padding (last, delimiter);
      fields -= *last == '\r' || *last == '\n';
    }

  /* A lone field outside ASCII might be a wide blank. */
  return fields == document->shape.width && (fields > 1 || (gint8) *first > 0)
         && !may_be_special (document, start, first);
}

static void
parse_indexed_lines (Parser *self, const AssayTextIndex *index)
{
  for (guint line = 0; line < index->lines && self->row < self->end_row && !self->yield->error;)
    {
      const guint first = line, most = MIN (index->lines, line + (self->end_row - self->row));

      while (line < most && is_full_row (self->document, index, line))
        line++;
      assay_store_lines (&self->store, index, first, line, self->row);
      self->row += line - first;
      self->cursor.at = assay_text_index_get_line (index, line);
      self->cursor.number += line - first;
      if (line < most)
        {
          parse_line (self);
          line++;
        }
    }
}

void
assay_parse_rows (const AssayDocument *document, const AssayTextPiece *piece,
                  const AssayTarget *targets, AssayYield *yield)
{
  g_auto (AssayTextIndex) index = { 0 };
  Parser self = {
    document,
    yield,
    { document, targets, yield, assay_devices_get_simd () >= ASSAY_SIMD_AVX2 },
    count_needed_fields (document),
    piece->start,
    yield->first_row,
    yield->first_row + piece->max_rows,
  };

  memset (yield->incidents, 0, sizeof yield->incidents);
  assay_text_index_init (&index, document->shape.width, piece->end - piece->start.at);
  while (self.row < self.end_row && assay_piece_has_more (piece, self.cursor) && !yield->error)
    {
      assay_text_index_fill (&index, (AssaySpan){ self.cursor.at, piece->end },
                             document->dialect.delimiter);
      if (index.lines > 0)
        parse_indexed_lines (&self, &index);
      else
        parse_line (&self);
    }
  yield->rows = self.row - yield->first_row;
}
