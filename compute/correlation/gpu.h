/* Units of work on the GPU. */
#pragma once

#include "correlation/walk.h"
#include "engine/round.h"

typedef struct CorrelationGpu CorrelationGpu;

/* Shares out the job's device memory, for pieces of at most `wanted` units. `walk` must outlive it.
 */
CorrelationGpu *correlation_gpu_new (AssayJob *job, const CorrelationWalk *walk, gsize wanted);
void correlation_gpu_free (CorrelationGpu *self);

/* The most units that a piece may have. */
gsize correlation_gpu_get_capacity (const CorrelationGpu *self);

gboolean correlation_gpu_do_units (CorrelationGpu *self, AssayWorker *worker,
                                   const CorrelationUnit *units, gsize n, gpointer partials,
                                   GError **error);
