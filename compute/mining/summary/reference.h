/* The statistics of one column by their definitions, slow and plain. */
#pragma once

#include "mining/summary/summary.h"

Summary *summary_reference (const double *values, gsize n, const SummaryRequest *request);
