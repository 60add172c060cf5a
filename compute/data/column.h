/* A column: named, typed, immutable and reference-counted, so it crosses threads without locks.
 * Inputs and results are made of the same columns. */
#pragma once

#include <glib.h>

typedef struct AssayColumn AssayColumn;

typedef enum
{
  ASSAY_COLUMN_NUMBER, /* Doubles; NaN is missing. */
  ASSAY_COLUMN_TIME,   /* Seconds since 1970-01-01 UTC, as doubles. */
  ASSAY_COLUMN_COUNT,  /* Exact 64-bit counts; only results have them. */
  ASSAY_COLUMN_TEXT,
} AssayColumnType;

#define ASSAY_COUNT_MISSING G_MAXUINT64

/* These take over `values`, which came from g_malloc(). `unit` may be NULL. */
AssayColumn *assay_column_new_numbers (const char *name, const char *unit, double *values,
                                       gsize rows);
AssayColumn *assay_column_new_times (const char *name, double *values, gsize rows);
AssayColumn *assay_column_new_counts (const char *name, guint64 *values, gsize rows);

/* Counts from 1 that take little or no memory: each of `indices` plus 1 or, if that is NULL, the
 * number of each row. Takes over `indices`. */
AssayColumn *assay_column_new_ordinals (const char *name, guint32 *indices, gsize rows);

/* Copies `cells`; NULL is missing. */
AssayColumn *assay_column_new_texts (const char *name, const char *const *cells, gsize rows);

AssayColumn *assay_column_ref (const AssayColumn *self);
void assay_column_unref (AssayColumn *self);

const char *assay_column_get_name (const AssayColumn *self);
const char *assay_column_get_unit (const AssayColumn *self);
AssayColumnType assay_column_get_type (const AssayColumn *self);
gsize assay_column_get_rows (const AssayColumn *self);

/* A cut or a group gives an analysis only some of the file's rows. This is the number in the file,
 * from 1, of its row `row`, from 0: what results and messages must call that row. */
gsize assay_column_get_row_number (const AssayColumn *self, gsize row);

/* The column with all the file's rows. */
const AssayColumn *assay_column_get_uncut (const AssayColumn *self);

/* Copies a block of rows as doubles. This is how analyses read: the column may be in memory or
 * still in its file, which is why it can fail. Not for text. */
gboolean assay_column_read (const AssayColumn *self, gsize first, gsize rows, double *values,
                            GError **error);

/* All the doubles of a number or time column that is in memory, as every result's is; else NULL. */
const double *assay_column_peek (const AssayColumn *self);

/* Single cells. A missing one is NaN, ASSAY_COUNT_MISSING or NULL. */
double assay_column_get_number (const AssayColumn *self, gsize row);
guint64 assay_column_get_count (const AssayColumn *self, gsize row);
const char *assay_column_get_text (const AssayColumn *self, gsize row);

/* Any cell in full as it goes into a file (times in ISO 8601), or "" if it is missing. */
char *assay_column_format_cell (const AssayColumn *self, gsize row);

/* Fails, with the cause and the flag that would settle it, if an analysis cannot take this column
 * as numbers. */
gboolean assay_column_check_numeric (const AssayColumn *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayColumn, assay_column_unref)
