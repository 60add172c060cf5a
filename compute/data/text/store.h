/* Reading fields, tallying them and storing them in their columns. */
#pragma once

#include "data/text/index.h"
#include "data/text/rows.h"

typedef struct
{
  const AssayDocument *document;
  const AssayTarget *targets;
  AssayYield *yield;
  gboolean has_avx2;
} AssayStore;

void assay_store_field (const AssayStore *self, guint column, gsize row, AssayField field);

/* The lines from `first` to before `end`, each of which has a field for every column. */
void assay_store_lines (const AssayStore *self, const AssayTextIndex *index, guint first, guint end,
                        gsize row);
