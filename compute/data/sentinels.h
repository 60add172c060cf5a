/* Numbers like -999 are never taken for gaps unasked, but they are pointed out. */
#pragma once

#include "data/reading.h"

/* Looks at the columns that are in memory. */
gboolean assay_warn_of_sentinels (AssayReading *reading, GError **error);
