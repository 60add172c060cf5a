/* What differs between the formats of output-table.c. */
#pragma once

#include "data/table.h"

typedef struct
{
  const char *suffix;
  const char *separator, *row_end;

  /* The header, with whatever stands before it. */
  void (*append_head) (GString *out, const AssayTable *table);
  void (*append_text) (GString *out, const char *text);
  void (*append_number) (GString *out, double number);
  void (*append_foot) (GString *out, const AssayTable *table); /* Or NULL. */

  gboolean for_spreadsheets;
} AssayDialect;

extern const AssayDialect assay_csv_dialect, assay_tsv_dialect, assay_latex_dialect;
