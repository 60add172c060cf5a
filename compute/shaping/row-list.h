/* The rows that --exclude-rows names. */
#pragma once

#include "data/input.h"

/* Clears their flags, which are those of the input's table. `list` is like "3,7:12", or @ and the
 * path of a file that holds that; then `record` gets that file's, for the result's inputs. */
gboolean shaping_exclude_rows (const char *list, guint8 *kept, const AssayInput *input,
                               AssayInput **record, AssayJob *job, GError **error);
