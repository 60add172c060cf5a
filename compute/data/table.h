/* A table: equally long columns. Immutable once it is shared. */
#pragma once

#include "data/column.h"

typedef struct AssayTable AssayTable;

AssayTable *assay_table_new (void);
AssayTable *assay_table_ref (const AssayTable *self);
void assay_table_unref (AssayTable *self);

/* Takes over the reference to `column`. */
void assay_table_add (AssayTable *self, AssayColumn *column);

/* Likewise, in the place of `old`, whose name it must have but for letter case. */
void assay_table_replace (AssayTable *self, const AssayColumn *old, AssayColumn *column);

/* A table with the same columns, which can still be changed. */
AssayTable *assay_table_copy (const AssayTable *self);

gsize assay_table_get_rows (const AssayTable *self);
guint assay_table_get_n_columns (const AssayTable *self);
const AssayColumn *assay_table_get_column (const AssayTable *self, guint index);

/* The column with this header (letter case and outer spaces aside), or else at this position from
 * 1. The error lists the columns present. */
const AssayColumn *assay_table_find (const AssayTable *self, const char *name, GError **error);

/* The column with the earliest of these usual names (assay_name_rank()), or NULL. */
const AssayColumn *assay_table_find_usual (const AssayTable *self, const char *const *usual);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayTable, assay_table_unref)
