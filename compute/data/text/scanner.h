/* From text to lines, and from a line to its fields. The text ends with its only zero byte. */
#pragma once

#include "data/read-options.h"

typedef enum
{
  ASSAY_ORIGIN_TEXT,
  ASSAY_ORIGIN_SHEET, /* This and the next are grids (grid.h). */
  ASSAY_ORIGIN_JSON,
} AssayOrigin;

typedef struct
{
  AssayOrigin origin;
  char delimiter;
  const char *comment; /* Or NULL. */
  AssayCellRules cells;
} AssayDialect;

typedef enum
{
  ASSAY_LINE_BLANK,
  ASSAY_LINE_COMMENT,
  ASSAY_LINE_EMPTY_FIELDS, /* A row between data rows, and a blank line elsewhere. */
  ASSAY_LINE_RECORD,
} AssayLineKind;

/* A record goes on over the line ends inside its quotes. */
typedef struct
{
  AssayLineKind kind;
  AssaySpan text; /* Without the line end; of a comment, also without its mark. */
  gsize number;
} AssayLine;

/* The start of a line. */
typedef struct
{
  const char *at;
  gsize number;
} AssayCursor;

typedef struct
{
  AssaySpan text;  /* Trimmed, and without its quotes. */
  gboolean quoted; /* Then a quote inside is still doubled. */
} AssayField;

AssayDialect assay_dialect_for_text (char delimiter, const AssayReadOptions *options);

/* "line 4", "row 4" or "record 4". */
AssayText assay_dialect_name_line (const AssayDialect *self, gsize number);

/* The start of the next line, whatever quotes there are. */
const char *assay_skip_line (const char *at);

/* Reads the line at `cursor`, and moves that on. Fails for an open quote or an overlong line. */
gboolean assay_scan_line (const AssayDialect *dialect, AssayCursor *cursor, AssayLine *line,
                          GError **error);

/* Takes the first field off `rest`, which starts as a line's text. After the last field
 * `rest->start` is NULL. */
AssayField assay_take_field (const AssayDialect *dialect, AssaySpan *rest);

AssayParsedCell assay_field_read (const AssayDialect *dialect, AssayField field);

/* Undoubles the quotes in a copy of a quoted field. */
void assay_unescape (char *text);
char *assay_field_dup (AssayField field);

/* The start of a cell or line, short enough for a message. */
char *assay_excerpt (AssaySpan text);
char *assay_line_excerpt (const AssayDialect *dialect, const AssayLine *line);

static inline gboolean
assay_field_is_empty (AssayField field)
{
  return field.text.start == field.text.end;
}

/* Steps over the blanks that are not a delimiter of their own. */
static inline const char *
assay_skip_padding (const char *at, char delimiter)
{
  while (*at == ' ' || (*at == '\t' && delimiter != '\t'))
    at++;
  return at;
}
