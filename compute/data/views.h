/* Views of a table, which copy no cells. */
#pragma once

#include "data/table.h"

/* The rows with these rising indices, each a gsize from 0. */
AssayTable *assay_table_new_selection (const AssayTable *table, GBytes *rows);

/* All rows, but the numbers of those whose byte in `gaps` is set are missing. Times and texts stay,
 * since they say which row it is. */
AssayTable *assay_table_new_with_gaps (const AssayTable *table, GBytes *gaps);
