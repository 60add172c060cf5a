/* The result document: a result as JSON. docs/command-line.md describes it. */
#pragma once

#include <stdio.h>

#include "engine/result.h"

/* A table with a row for each of the input's is left out if it is longer. */
#define ASSAY_DOCUMENT_MOST_ROWS 100000

/* For a front end that has run on shares: puts the whole in the place of this rank's part of a
 * table. NULL marks one that is too long for the document, and that the ranks write themselves. */
void assay_result_set_whole_table (AssayResult *self, guint index, const AssayTable *whole);
gboolean assay_named_table_is_elsewhere (const AssayNamedTable *self);

/* For a result of assay_run() or assay_run_inspect(). The caller checks the stream for errors. */
void assay_result_write_json (const AssayResult *self, FILE *stream);
