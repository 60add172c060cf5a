/* A grid: the cells of a sheet or of JSON, set out as delimited text so that they are typed by the
 * same code as a text file's. Strings are quoted, and a bare field is a number for certain. */
#pragma once

#include "data/buffer.h"
#include "data/reading.h"
#include "data/text/scanner.h"

/* Starts as all zeros. */
typedef struct
{
  AssayBuffer text;
  AssayBuffer row_starts;    /* Offsets of the rows that have cells. */
  guint first_column, width; /* The bounds of the filled cells. */
  guint column;              /* That the text has reached in this row. */
  gboolean row_has_cells;
} AssayGrid;

/* Within a row, columns must rise. A blank string is no cell. */
gboolean assay_grid_add_string (AssayGrid *self, guint column, const char *string, GError **error);
gboolean assay_grid_add_span (AssayGrid *self, guint column, AssaySpan string, GError **error);
gboolean assay_grid_add_number (AssayGrid *self, guint column, double number, GError **error);

/* A row with no cells is a blank line, unless `keep` makes it a row of gaps. */
gboolean assay_grid_end_row (AssayGrid *self, gboolean keep, GError **error);

/* Adds the rows of another grid, which has some. Not for a sheet. */
gboolean assay_grid_add_records (AssayGrid *self, const AssayGrid *more, GError **error);

/* Reads a sheet, whose first row has number `first_row`. Empty outer columns are dropped. */
gboolean assay_grid_read_sheet (AssayGrid *self, AssayReading *reading, gsize first_row,
                                GError **error);

/* Reads rows that have no header among them. */
gboolean assay_grid_read_records (AssayGrid *self, AssayReading *reading, GPtrArray *names,
                                  GError **error);

void assay_grid_clear (AssayGrid *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AssayGrid, assay_grid_clear)
