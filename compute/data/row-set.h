/* A set of a file's rows, by their numbers from 1. It is immutable and reference-counted, and NULL
 * is taken as the empty set wherever one is read. */
#pragma once

#include <glib.h>

typedef struct AssayRowSet AssayRowSet;

/* Row r is in it if bit (r - 1) % 64 of word (r - 1) / 64 is set. Takes over `words`, which came
 * from g_malloc(). */
AssayRowSet *assay_row_set_new (guint64 *words, gsize n_words);
AssayRowSet *assay_row_set_ref (const AssayRowSet *self);
void assay_row_set_unref (AssayRowSet *self);

gsize assay_row_set_count (const AssayRowSet *self);
gboolean assay_row_set_contains (const AssayRowSet *self, gsize row);

/* To and from "3,7,10:12", as --exclude-rows takes it. A row beyond `rows` is an error. */
char *assay_row_set_format (const AssayRowSet *self);
AssayRowSet *assay_row_set_parse (const char *text, gsize rows, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayRowSet, assay_row_set_unref)
