/* The definitions, slow and plain, for tests. */
#pragma once

#include "median/filter.h"

/* The euclidean distance for a sum of squared differences. */
guint64 median_reference_root (guint64 squares);

AssayMedianCounts median_reference_filter (const AssayMedianFilter *filter,
                                           const AssayImageShape *shape, gconstpointer input,
                                           gpointer output);
