#pragma once

#include "table-paint.h"
#include "table-view.h"

struct _AssayTableView
{
  GtkWidget parent_instance;

  AssayTableGrid *grid;
  AssayCell cursor;
  GtkAdjustment *adjustments[2]; /* By orientation, in pixels. */

  AssayTableMarks marks;
  gboolean is_picking;   /* The selection that comes now is its own doing. */
  gboolean wants_reveal; /* Another has come, and may be out of view. */
  gboolean wants_column; /* That of the cursor is yet to be scrolled to. */

  /* Where Shift began to extend the selection, and what was selected then. NULL if it has not. */
  gsize anchor;
  AssayRowSet *base;
};

/* table-view.c */
void assay_table_view_move_cursor (AssayTableView *self, double rows, double columns);

/* table-view-select.c */
void assay_table_view_install_selecting (GtkWidgetClass *class);
void assay_table_view_describe_cursor (AssayTableView *self);
void assay_table_view_reveal_selection (AssayTableView *self);

/* Puts the cursor in `cell`, and selects as the keys that are held say. */
void assay_table_view_pick (AssayTableView *self, AssayCell cell, GdkModifierType held);
