/* A column put together from cells of others. Its cells start missing. */
#pragma once

#include "data/column.h"

typedef struct
{
  AssayColumnType type;
  gsize rows;
  gpointer cells;
  GStringChunk *texts;
} AssayColumnBuilder;

/* The type that can hold cells of both. */
AssayColumnType assay_column_type_join (AssayColumnType a, AssayColumnType b);

gboolean assay_column_builder_init (AssayColumnBuilder *self, AssayColumnType type, gsize rows,
                                    GError **error);

/* Copies all of `column`, row i to `places[i]`. */
gboolean assay_column_builder_scatter (AssayColumnBuilder *self, const AssayColumn *column,
                                       const gsize *places, GError **error);

/* `unit` may be NULL. */
AssayColumn *assay_column_builder_finish (AssayColumnBuilder *self, const char *name,
                                          const char *unit);
void assay_column_builder_clear (AssayColumnBuilder *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AssayColumnBuilder, assay_column_builder_clear)
