/* Estimates of work, in seconds of one CPU thread. They drive the progress bar and size the pieces.
 */
#pragma once

#include "correlation/walk.h"

/* An H100 is as fast as so many threads. */
#define CORRELATION_GPU_THREADS 350.0

/* From the boxes of a sample of their tiles. */
double correlation_cost_of_units (const CorrelationWalk *walk, const GArray *units);

/* Of the steps that the walk has still to take, by following a sample of them. `n_units` may be
 * NULL, or grows by about the number of their units. */
double correlation_cost_of_steps (const CorrelationWalk *walk, double *n_units);

/* Whether a walk between patches would take longer than to count from both ends. */
gboolean correlation_cost_has_many_patches (const CorrelationWalk *walk, const AssayJob *job);
