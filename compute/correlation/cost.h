/* Estimates of work, in seconds of one CPU thread. They drive the progress bar and size the pieces.
 */
#pragma once

#include "correlation/walk.h"

/* An H100 is as fast as so many threads. */
#define CORRELATION_GPU_THREADS 350.0

/* From the boxes of a sample of their tiles. */
double correlation_cost_of_units (const CorrelationWalk *walk, const GArray *units);

/* Of the steps that the walk has still to take, by following a sample of them. */
double correlation_cost_of_steps (const CorrelationWalk *walk);
