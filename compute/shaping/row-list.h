/* The rows that --exclude-rows names. */
#pragma once

#include "data/input.h"
#include "data/row-set.h"

/* `list` is a list or @FILE. `record` is set to that of the file, if there is one. */
AssayRowSet *shaping_read_rows (const char *list, gsize rows, AssayInput **record, AssayJob *job,
                                GError **error);
