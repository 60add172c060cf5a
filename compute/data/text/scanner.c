#include "data/text/scanner.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/error.h"
#include "data/bounds.h"

#define EXCERPT_CHARACTERS 40
#define DOS_END_OF_FILE '\x1a'

AssayDialect
assay_dialect_for_text (char delimiter, const AssayReadOptions *options)
{
  return (AssayDialect){
    ASSAY_ORIGIN_TEXT, delimiter, options->comment, { &options->missing, delimiter != ',' }
  };
}

AssayText
assay_dialect_name_line (const AssayDialect *self, gsize number)
{
  static const char *const formats[] = {
    [ASSAY_ORIGIN_TEXT] = N_ ("line %zu"),
    [ASSAY_ORIGIN_SHEET] = N_ ("row %zu"),
    [ASSAY_ORIGIN_JSON] = N_ ("record %zu"),
  };
  AssayText out;

  g_snprintf (out.text, sizeof out.text, _ (formats[self->origin]), number);
  return out;
}

static const char *
skip_line_end (const char *at)
{
  at += *at == '\r';
  return at + (*at == '\n');
}

const char *
assay_skip_line (const char *at)
{
  return skip_line_end (at + strcspn (at, "\r\n"));
}

static gboolean
ends_field (char byte, char delimiter)
{
  return byte == delimiter || (byte == '\t' && delimiter == ASSAY_WHITESPACE);
}

static gboolean
ends_line (char byte)
{
  return byte == '\n' || byte == '\r' || byte == '\0';
}

/* Whether only padding stands between the start of its field and `quote`. */
static gboolean
opens_field (const char *line, const char *quote, char delimiter)
{
  for (; quote > line && !ends_field (quote[-1], delimiter); quote--)
    if (quote[-1] != ' ' && quote[-1] != '\t')
      return FALSE;
  return TRUE;
}

/* The quote that closes the one at `open`, or else the text's end. Counts the line ends passed. */
static const char *
find_closing_quote (const char *open, gsize *lines)
{
  for (const char *at = open + 1;;)
    {
      at += strcspn (at, "\"\r\n");
      if (*at == '\0' || (*at == '"' && at[1] != '"'))
        return at;
      *lines += *at != '"';
      at = *at == '"' ? at + 2 : skip_line_end (at);
    }
}

/* Moves `at` to the end of the record that starts at `line`, and `number` to its last line. */
static gboolean
pass_quotes (const AssayDialect *dialect, const char *line, const char **at, gsize *number,
             GError **error)
{
  for (; **at == '"'; *at += 1 + strcspn (*at + 1, "\"\r\n"))
    {
      gsize lines = 0;

      if (!opens_field (line, *at, dialect->delimiter))
        continue;
      *at = find_closing_quote (*at, &lines);

      /* Ending in the middle of a field on a later line, it has met another field's quote. */
      const char *after = **at == '"' ? assay_skip_padding (*at + 1, dialect->delimiter) : NULL;
      if (after == NULL
          || (lines > 0 && !ends_line (*after) && !ends_field (*after, dialect->delimiter)
              && !ends_field ((*at)[1], dialect->delimiter)))
        return assay_fail (error, ASSAY_ERROR_INPUT,
                           _ ("The quote that opens on line %zu is never closed. Close it or, if "
                              "it is part of the text, double it inside quotes."),
                           *number);
      if (dialect->origin == ASSAY_ORIGIN_TEXT)
        *number += lines;
    }
  return TRUE;
}

static AssayLineKind
classify_record (const AssayDialect *dialect, AssaySpan rest)
{
  const gboolean quoted = *assay_skip_padding (rest.start, dialect->delimiter) == '"';
  gsize fields = 0;

  for (; rest.start != NULL; fields++)
    if (!assay_field_is_empty (assay_take_field (dialect, &rest)))
      return ASSAY_LINE_RECORD;
  return fields > 1 || quoted ? ASSAY_LINE_EMPTY_FIELDS : ASSAY_LINE_BLANK;
}

/* Gives the text after the comment's marks, or NULL if the line is no comment. */
static const char *
find_comment (const AssayDialect *dialect, const char *first)
{
  if (dialect->comment == NULL || *first != *dialect->comment)
    return NULL;

  AssaySpan text = { first, first + strcspn (first, "\r\n") };

  if (assay_starts_with_sheet_error (text) || !assay_span_take (&text, dialect->comment))
    return NULL;
  while (assay_span_take (&text, dialect->comment))
    continue;
  return text.start;
}

gboolean
assay_scan_line (const AssayDialect *dialect, AssayCursor *cursor, AssayLine *line, GError **error)
{
  const char *start = cursor->at;

  /* Files that were joined have a byte order mark each. */
  if (start[0] == '\xef' && start[1] == '\xbb' && start[2] == '\xbf')
    start += 3;
  start += *start == DOS_END_OF_FILE && start[1] == '\0';

  const char *const first = assay_skip_padding (start, dialect->delimiter);
  const char *const comment = find_comment (dialect, first);
  const char *end = first + strcspn (first, comment != NULL ? "\r\n" : "\"\r\n");

  line->number = cursor->number;
  if (*end == '"' && !pass_quotes (dialect, start, &end, &cursor->number, error))
    return FALSE;
  if (end - start > (gssize) ASSAY_MAX_LINE_MIB << 20)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("The text of %s is longer than the limit of %d MiB."),
                       assay_dialect_name_line (dialect, line->number).text, ASSAY_MAX_LINE_MIB);

  line->text = (AssaySpan){ comment != NULL ? comment : start, end };
  if (comment != NULL)
    line->kind = ASSAY_LINE_COMMENT;
  else if (g_ascii_isalnum (*first) || *first == '-')
    line->kind = ASSAY_LINE_RECORD;
  else
    line->kind = classify_record (dialect, line->text);
  cursor->at = skip_line_end (end);
  cursor->number++;
  return TRUE;
}

/* The closing quote, or NULL: a comment that is tried as a header may leave one open. */
static const char *
find_closing_quote_before (const char *open, const char *end)
{
  const char *at = open + 1;

  while ((at = memchr (at, '"', end - at)) != NULL && at + 1 < end && at[1] == '"')
    at += 2;
  return at;
}

AssayField
assay_take_field (const AssayDialect *dialect, AssaySpan *rest)
{
  const char delimiter = dialect->delimiter;
  const char *const start = assay_skip_padding (rest->start, delimiter);
  const char *const close = *start == '"' ? find_closing_quote_before (start, rest->end) : NULL;
  const char *end = close != NULL ? close + 1 : start;

  while (end < rest->end && !ends_field (*end, delimiter))
    end++;

  rest->start = delimiter == ASSAY_WHITESPACE ? assay_skip_padding (end, delimiter) : end;
  if (rest->start >= rest->end)
    rest->start = NULL;
  else if (delimiter != ASSAY_WHITESPACE)
    rest->start++;

  /* With more text after the closing quote, the quotes are text as well. */
  const AssaySpan text = assay_span_trim ((AssaySpan){ start, end });

  if (close != NULL && text.end == close + 1)
    return (AssayField){ assay_span_trim ((AssaySpan){ start + 1, close }), TRUE };
  return (AssayField){ text, FALSE };
}

AssayParsedCell
assay_field_read (const AssayDialect *dialect, AssayField field)
{
  if (dialect->origin != ASSAY_ORIGIN_TEXT && !field.quoted)
    return assay_cell_read_number (field.text, &dialect->cells);
  return assay_cell_read (field.text, &dialect->cells);
}

void
assay_unescape (char *text)
{
  char *to = strchr (text, '"');

  if (to == NULL)
    return;
  for (const char *from = to; *from != '\0'; from += 1 + (from[0] == '"' && from[1] == '"'))
    *to++ = *from;
  *to = '\0';
}

char *
assay_field_dup (AssayField field)
{
  char *text = g_strndup (field.text.start, field.text.end - field.text.start);

  if (field.quoted)
    assay_unescape (text);
  return text;
}

char *
assay_excerpt (AssaySpan text)
{
  const char *cut = text.start;

  for (int i = 0; i < EXCERPT_CHARACTERS && cut < text.end; i++)
    cut = g_utf8_next_char (cut);

  char *excerpt = g_strdup_printf ("%.*s%s", (int) (MIN (cut, text.end) - text.start), text.start,
                                   cut < text.end ? "…" : "");

  for (char *at = excerpt; *at != '\0'; at++)
    if (g_ascii_iscntrl (*at))
      *at = ' ';
  return excerpt;
}

char *
assay_line_excerpt (const AssayDialect *dialect, const AssayLine *line)
{
  AssaySpan text = line->text;
  AssayField field;

  if (dialect->origin == ASSAY_ORIGIN_TEXT)
    return assay_excerpt (assay_span_trim (text));

  /* The user has never seen a grid's delimiters and quotes. */
  do
    field = assay_take_field (dialect, &text);
  while (assay_field_is_empty (field) && text.start != NULL);
  return assay_excerpt (field.text);
}
