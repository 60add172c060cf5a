/* A set of a file's rows, by their numbers from 1. It is immutable and reference-counted, and NULL
 * is taken as the empty set wherever one is read. */
#pragma once

#include <glib.h>

typedef struct AssayRowSet AssayRowSet;

/* Row r is in it if bit (r - 1) % 64 of word (r - 1) / 64 is set. Takes over `words`, which came
 * from g_malloc(). */
AssayRowSet *assay_row_set_new (guint64 *words, gsize n_words);

/* The rows from `first` to `last`, both included. */
AssayRowSet *assay_row_set_new_range (gsize first, gsize last);
AssayRowSet *assay_row_set_ref (const AssayRowSet *self);
void assay_row_set_unref (AssayRowSet *self);

gsize assay_row_set_count (const AssayRowSet *self);
gboolean assay_row_set_contains (const AssayRowSet *self, gsize row);
gboolean assay_row_set_equal (const AssayRowSet *a, const AssayRowSet *b);

/* The nearest of its rows after or before `row`, or 0 if there is none. */
gsize assay_row_set_next (const AssayRowSet *self, gsize row);
gsize assay_row_set_previous (const AssayRowSet *self, gsize row);

/* For loops over many rows. The last word is never 0. */
const guint64 *assay_row_set_peek (const AssayRowSet *self, gsize *n_words);

static inline gboolean
assay_row_words_have (const guint64 *words, gsize n_words, gsize row)
{
  return (row - 1) / 64 < n_words && (words[(row - 1) / 64] >> (row - 1) % 64 & 1) != 0;
}

static inline void
assay_row_words_add (guint64 *words, gsize row)
{
  words[(row - 1) / 64] |= (guint64) 1 << (row - 1) % 64;
}

/* What becomes of a set when other rows meet it. */
typedef enum
{
  ASSAY_ROWS_REPLACE,
  ASSAY_ROWS_ADD,
  ASSAY_ROWS_SUBTRACT,
  ASSAY_ROWS_TOGGLE,
} AssayRowsChange;

AssayRowSet *assay_row_set_change (const AssayRowSet *self, AssayRowsChange change,
                                   const AssayRowSet *rows);

/* To and from "3,7,10:12", as --exclude-rows takes it. A row beyond `rows` is an error. */
char *assay_row_set_format (const AssayRowSet *self);
AssayRowSet *assay_row_set_parse (const char *text, gsize rows, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayRowSet, assay_row_set_unref)
