/* What only readers need of a column. */
#pragma once

#include "data/column.h"

/* A column of `type` number or time. Takes over `values`. */
AssayColumn *assay_column_new_doubles (const char *name, const char *unit, AssayColumnType type,
                                       double *values, gsize rows);

/* Likewise, but `values` stays the caller's, and must outlive the column. */
AssayColumn *assay_column_new_borrowed (const char *name, AssayColumnType type,
                                        const double *values, gsize rows);

/* Takes over `cells`, which point into blocks that `storage` frees. Keeps a reference to that. */
AssayColumn *assay_column_new_stored_texts (const char *name, const char *unit, const char **cells,
                                            gsize rows, GPtrArray *storage);

/* Gives rows of column `index` of `source`. Called on any thread, and on several at once. */
typedef gboolean (*AssayColumnReadFunc) (gpointer source, guint index, gsize first, gsize rows,
                                         double *values, GError **error);

/* A column that stays in its file. Takes over one reference to `source`. */
AssayColumn *assay_column_new_streamed (const char *name, const char *unit, AssayColumnType type,
                                        gsize rows, AssayColumnReadFunc read, gpointer source,
                                        guint index, GDestroyNotify unref_source);

/* Says why a text column is not numeric, and which flag would make it so. */
void assay_column_set_doubt (AssayColumn *self, const char *message);

/* For a column of a share: this many rows of the file come before its own. */
void assay_column_set_first_row (const AssayColumn *self, gsize first);

/* Marks it as these rows of `uncut`, which is no selection itself. Its source must hold both. */
void assay_column_set_origin (AssayColumn *self, const AssayColumn *uncut, const gsize *rows);
