/* Shaping: what happens to the tables between reading and analysis. In order, a time column is
 * made, columns are defined, rows are cut, and the rest is grouped. The file and its table never
 * change. */
#pragma once

#include "data/input.h"
#include "data/row-set.h"
#include "engine/plugin.h"
#include "shaping/expression.h"

typedef struct AssayShaping AssayShaping;

/* time, time-format, define, where, exclude-rows, with-input and group. `group` is left out for a
 * plugin that has its own, and all are for one that takes images. `plugin` may be NULL. */
const AssayOption *assay_shaping_get_options (const AssayPlugin *plugin);

/* Whether these settings shape a rank's share of the rows as they would the whole. */
gboolean assay_shaping_suits_shares (const AssaySettings *settings);

/* Reads the head of a line of `define`, and gives the byte at which its expression starts. If it
 * has no head that is 0, and nothing is set. `unit` may be set to NULL. */
gsize assay_shaping_split_definition (const char *text, char **name, char **unit);

typedef struct
{
  const AssayPlugin *plugin; /* May be NULL. */
  const AssaySettings *settings;
  const AssayInput *const *inputs; /* Of tables. */
  guint n_inputs;
} AssayShapingRequest;

/* A cut that keeps no rows is no error here. If an expression fails, `fault` tells where in it; it
 * may be NULL. */
AssayShaping *assay_shaping_new (const AssayShapingRequest *request, AssayJob *job,
                                 AssayFault *fault, GError **error);
void assay_shaping_free (AssayShaping *self);

/* Every row of an input, with the columns that were made. */
const AssayTable *assay_shaping_get_uncut (const AssayShaping *self, guint input);

/* The first input's rows that are kept. Its columns know their rows' numbers in the file. */
AssayTable *assay_shaping_dup_kept (const AssayShaping *self, GError **error);

/* The rows that `exclude-rows` names, or NULL if it is not set. */
const AssayRowSet *assay_shaping_get_excluded (const AssayShaping *self);

/* Ends with NULL. */
const char *const *assay_shaping_get_warnings (const AssayShaping *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayShaping, assay_shaping_free)
