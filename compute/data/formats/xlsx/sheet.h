/* One worksheet, read into a grid. */
#pragma once

#include "data/formats/xlsx/workbook.h"
#include "data/text/grid.h"

typedef struct
{
  AssayGrid grid;
  gboolean has_values;
  gsize uncomputed; /* Formulas with no stored result. */
} AssaySheet;

/* Leaves out the rows that --skip names. */
gboolean assay_sheet_read (AssaySheet *self, const AssayWorkbook *book, guint index,
                           const AssayReadOptions *options, GError **error);
void assay_sheet_clear (AssaySheet *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AssaySheet, assay_sheet_clear)
