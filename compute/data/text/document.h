/* Delimited text on its way to a table. The steps, each in a file of its own, are: the shape
 * (shape.c), the header (header.c), cuts for the threads (pieces.c), the footers (footer.c), the
 * rows (rows.c), and the columns' types (typing.c). Sheets and JSON come here too, as grids. */
#pragma once

#include "data/reading.h"
#include "data/text/shape.h"

#define ASSAY_MAX_HEADER_ROWS 3

typedef struct
{
  AssayReading *reading;
  AssayDialect dialect;
  AssayCursor start; /* Of the text, and once the header is found, of the data. */
  const char *end;
  AssayTableShape shape;

  /* Strings; either may be shorter than the table is wide. */
  GPtrArray *names, *units;

  /* The header's lines, to know them if they come again. */
  AssaySpan header_rows[ASSAY_MAX_HEADER_ROWS];
  guint n_header_rows;
} AssayDocument;

/* Reads text that has a zero byte at `end` into reading->table. `width` is that of a grid, or 0. If
 * there are `names` the text is all rows, and no header or footer is looked for. */
gboolean assay_read_delimited (AssayReading *reading, const AssayDialect *dialect,
                               AssayCursor start, const char *end, guint width, GPtrArray *names,
                               GError **error);
