/* Where the cells of a table lie, in pixels, and what they read. */
#pragma once

#include <pango/pango.h>

#include "data/table.h"

#define ASSAY_CELL_PADDING 10

typedef struct
{
  AssayTable *table;
  gsize rows;
  guint columns;
  int row_height; /* Of the header too. */
  int gutter;     /* The width of the row numbers. */
  double *edges;  /* Of the columns, from 0: one more than there are columns. */
} AssayTableGrid;

/* Widths come from the headers and a sample of rows, so a long table costs nothing more. */
AssayTableGrid *assay_table_grid_new (const AssayTable *table, PangoContext *context);
void assay_table_grid_free (AssayTableGrid *self);

/* The column at `x`; the nearest if there is none. */
guint assay_table_grid_find_column (const AssayTableGrid *self, double x);

char *assay_table_grid_format_header (const AssayTableGrid *self, guint column);

/* Rounded for reading, if it is long. */
char *assay_table_grid_format_cell (const AssayTableGrid *self, gsize row, guint column);

/* From 1. The rows that a cut keeps have their numbers in the file. */
gsize assay_table_grid_get_row_number (const AssayTableGrid *self, gsize row);
