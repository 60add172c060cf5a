/* The list of --exclude-rows: rows and ranges such as 3,7:12, or @FILE that holds one. */
#pragma once

#include "engine/job.h"

/* Clears the flags of the listed rows. */
gboolean shaping_exclude_rows (const char *list, guint8 *kept, gsize rows, AssayJob *job,
                               GError **error);
