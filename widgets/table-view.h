/* Shows a table of any size. It draws the cells in view itself, since GtkColumnView builds widgets
 * for every column and cannot scroll past 2^31 pixels. Arrow keys move a cursor, and Ctrl+C copies
 * its cell in full. Put it in a GtkScrolledWindow. */
#pragma once

#include <gtk/gtk.h>

#include "data/table.h"

#define ASSAY_TYPE_TABLE_VIEW (assay_table_view_get_type ())
G_DECLARE_FINAL_TYPE (AssayTableView, assay_table_view, ASSAY, TABLE_VIEW, GtkWidget)

/* May be NULL. */
void assay_table_view_set_table (AssayTableView *self, const AssayTable *table);

/* "43,824 rows, 9 columns" */
char *assay_table_describe_size (const AssayTable *table);
