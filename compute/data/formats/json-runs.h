/* The short cut for nearly every record of JSON: one with known keys in their order, and no escape.
 * Runs of those go straight into a grid, on all threads. Every other record is left to cJSON. */
#pragma once

#include "data/text/grid.h"

typedef struct AssayJsonRuns AssayJsonRuns;

/* `keys` are those of the columns, and may grow later. Looks for runs from `from` on. */
AssayJsonRuns *assay_json_runs_new (AssaySpan text, const char *from, gboolean in_array,
                                    const GPtrArray *keys, AssayJob *job, GError **error);
void assay_json_runs_free (AssayJsonRuns *self);

/* Adds the run at `at`, if there is one, and moves on to the record after it. */
gboolean assay_json_runs_take (AssayJsonRuns *self, const char **at, AssayGrid *grid,
                               GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayJsonRuns, assay_json_runs_free)
