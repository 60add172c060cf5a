/* The definitions, slow and plain, for tests. */
#pragma once

#include "median/filter.h"

/* The euclidean distance for a sum of squared differences. */
guint64 median_reference_root (guint64 squares);

MedianCounts median_filter_reference (const MedianFilter *filter, const AssayImageShape *shape,
                                      gconstpointer input, gpointer output);
