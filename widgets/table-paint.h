/* Draws the part of a table that is in view, under a header and beside row numbers that stay. */
#pragma once

#include <gtk/gtk.h>

#include "table-grid.h"

typedef struct
{
  gsize row;
  guint column;
} AssayCell;

/* `x` and `y` are how far it is scrolled; `cursor` may be NULL. Fonts and colours are the
 * widget's. */
void assay_table_paint (const AssayTableGrid *grid, GtkWidget *widget, GtkSnapshot *snapshot,
                        double x, double y, const AssayCell *cursor);
