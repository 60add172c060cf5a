/* The limits of reading, as docs/input.md states them. */
#pragma once

#include <glib.h>

/* A global grid of a quarter degree has a little over a million cells. */
#define ASSAY_MAX_COLUMNS 2000000

#define ASSAY_MAX_LINE_MIB 64
#define ASSAY_MAX_JSON_DEPTH 64

gboolean assay_check_columns (double columns, GError **error);
