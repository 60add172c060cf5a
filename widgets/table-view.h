/* Shows a table of any size. It draws the cells in view itself, since GtkColumnView builds widgets
 * for every column and cannot scroll past 2^31 pixels. Arrow keys move a cursor, and Ctrl+C copies
 * its cell in full. Put it in a GtkScrolledWindow.
 *
 * Signal: "selected" (const AssayRowSet *rows, AssayRowsChange change), when the user has picked
 * rows of a linked table. Its own selection changes only when it is given another. */
#pragma once

#include <gtk/gtk.h>

#include "data/row-set.h"
#include "data/table.h"

#define ASSAY_TYPE_TABLE_VIEW (assay_table_view_get_type ())
G_DECLARE_FINAL_TYPE (AssayTableView, assay_table_view, ASSAY, TABLE_VIEW, GtkWidget)

/* May be NULL. */
void assay_table_view_set_table (AssayTableView *self, const AssayTable *table);

/* Puts the cursor in this column, or in the last, and scrolls it as far to the left as it goes. */
void assay_table_view_start_at_column (AssayTableView *self, guint column);

/* Ties the table that it has now to the rows of a file: `numbers` says which each row is. Those in
 * `excluded` are struck out. Either may be NULL. */
void assay_table_view_link (AssayTableView *self, const AssayColumn *numbers,
                            const AssayRowSet *excluded);

/* Lights these rows up, or none for NULL, and scrolls to one of them. */
void assay_table_view_set_selection (AssayTableView *self, const AssayRowSet *selection);

/* Moves to the next or previous selected row, and takes the keyboard. FALSE if it is not linked. */
gboolean assay_table_view_find_selected (AssayTableView *self, gboolean forwards);

/* Gives a class of widgets the signal "selected". */
guint assay_selected_signal_new (GType type);

/* "43,824 rows, 9 columns" */
char *assay_table_describe_size (const AssayTable *table);
