/* What the sheets of a workbook share: their names, strings, number formats and date system. */
#pragma once

#include "data/formats/xlsx/package.h"

/* How a cell's format shows its number. */
typedef enum
{
  ASSAY_SHOWN_AS_NUMBER,
  ASSAY_SHOWN_AS_DATE,
  ASSAY_SHOWN_AS_CLOCK,
} AssayShownAs;

typedef struct
{
  AssayPackage *package;
  GPtrArray *sheet_names, *sheet_parts;
  GPtrArray *strings;
  GByteArray *styles; /* An AssayShownAs for each. */
  gboolean from_1904;
} AssayWorkbook;

gboolean assay_workbook_open (AssayWorkbook *self, AssayReading *reading, GError **error);
void assay_workbook_clear (AssayWorkbook *self);

/* Appends a run of a string, undoing escapes like _x000D_. */
void assay_append_run (GString *string, const char *run);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AssayWorkbook, assay_workbook_clear)
