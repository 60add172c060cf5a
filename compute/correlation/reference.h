/* The definitions, slow and plain. */
#pragma once

#include "correlation/count.h"

gboolean correlation_count_reference (const CorrelationBins *bins, CorrelationCount *count,
                                      GError **error);
