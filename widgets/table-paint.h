/* Draws the part of a table that is in view, under a header and beside row numbers that stay. */
#pragma once

#include <gtk/gtk.h>

#include "data/row-set.h"
#include "table-grid.h"

typedef struct
{
  gsize row;
  guint column;
} AssayCell;

/* Which rows of a file the table's are, and which of those stand out. Any may be NULL. */
typedef struct
{
  AssayColumn *numbers;
  AssayRowSet *selection, *excluded;
} AssayTableMarks;

/* The row of the file, or 0 for none. */
gsize assay_table_marks_get_row (const AssayTableMarks *self, gsize row);

/* `x` and `y` are how far it is scrolled; `cursor` may be NULL. Fonts and colours are the
 * widget's. */
void assay_table_paint (const AssayTableGrid *grid, GtkWidget *widget, GtkSnapshot *snapshot,
                        double x, double y, const AssayCell *cursor, const AssayTableMarks *marks);
