/* The arrays of a count's answer. */
#pragma once

#include "correlation/count.h"

/* Allocates them, cleared. */
gboolean correlation_answer_start (CorrelationCount *count, const CorrelationBins *bins,
                                   GError **error);

gboolean correlation_is_weighted (const CorrelationCount *count);
