/* The selected rows of the current source, which must be a table, and what can be done with them.
 */
#pragma once

#include "document.h"

/* Rows beyond the end of the file are dropped. */
void assay_document_select_rows (AssayDocument *self, AssayRowsChange change,
                                 const AssayRowSet *rows);

typedef enum
{
  ASSAY_CUT_EXCLUDE,
  ASSAY_CUT_KEEP_ONLY, /* An unbroken span sets `rows` instead, in a series analysis that has it. */
  ASSAY_CUT_INCLUDE,   /* Brings excluded rows back. */
} AssayCut;

/* Changes `exclude-rows`, clears the selection, and runs again if there has been a run. */
void assay_document_cut_selection (AssayDocument *self, AssayCut cut);

/* How many of the selected rows its preview has as excluded. */
gsize assay_source_count_selected_excluded (const AssaySource *self);

/* Which row of the file each row of one of its result's tables is about, or NULL if they are not
 * about rows. */
AssayColumn *assay_source_dup_row_numbers (const AssaySource *self, const AssayNamedTable *table);
