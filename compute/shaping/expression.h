/* An expression over a table's columns. It can only compute: it has no loops, no assignment and no
 * way to anything but the cells of its own row. docs/shaping.md has the language. */
#pragma once

#include "data/table.h"
#include "engine/job.h"

#define ASSAY_EXPRESSION_MAX_LENGTH 4000 /* Characters. */
#define ASSAY_EXPRESSION_MAX_NESTING 50

typedef struct AssayExpression AssayExpression;

/* Names that stand for one another: lists that end with NULL, in a list that ends with NULL. Each
 * is in lower case, with only letters and digits. */
typedef const char *const *const *AssaySynonyms;

typedef struct
{
  gsize place;           /* In characters from the start. */
  gboolean lacks_column; /* Another table might do. */
  gsize complaint;       /* The bytes that end the message and say what is wrong; 0 if no place. */

  /* Set by assay_shaping_new(). */
  const char *option; /* The step that failed: time, define, where, exclude-rows or group. */
  guint line;         /* Of `define`, from 0. */
} AssayFault;

/* The column of this name, else one that has a synonym of it. `synonyms` may be NULL. */
const AssayColumn *assay_find_column (const AssayTable *table, const char *name,
                                      AssaySynonyms synonyms, GError **error);

/* Compiles `text` from byte `start` on. On failure the error quotes the place, and `fault` is set.
 */
AssayExpression *assay_expression_new (const char *text, gsize start, const AssayTable *table,
                                       AssaySynonyms synonyms, AssayFault *fault, GError **error);
void assay_expression_free (AssayExpression *self);

/* A number or a time. A condition is 1, 0 or missing. */
AssayColumnType assay_expression_get_type (const AssayExpression *self);

/* A value for each row. */
gboolean assay_expression_evaluate (const AssayExpression *self, AssayJob *job, double *values,
                                    GError **error);

/* Clears the flag of each row where it is 0 or missing. */
gboolean assay_expression_test (const AssayExpression *self, AssayJob *job, guint8 *kept,
                                GError **error);

/* For completion. Ends with NULL. */
const char *const *assay_expression_get_functions (void);

/* A column's name as an expression must write it: in backquotes, unless it is a plain word. */
char *assay_expression_quote_name (const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayExpression, assay_expression_free)
