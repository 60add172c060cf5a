/* Units of work on the GPU. */
#pragma once

#include "correlation/walk.h"
#include "engine/round.h"

typedef struct CorrelationGpu CorrelationGpu;

/* Shares out the job's device memory, for pieces of about `wanted` units and never more than
 * `most`. `walk` must outlive it. */
CorrelationGpu *correlation_gpu_new (AssayJob *job, const CorrelationWalk *walk, gsize wanted,
                                     gsize most);
void correlation_gpu_free (CorrelationGpu *self);

/* The size of piece nearest to `wanted` that fills the GPU and fits its memory. */
gsize correlation_gpu_get_piece (const CorrelationGpu *self, gsize wanted);

gboolean correlation_gpu_do_units (CorrelationGpu *self, AssayWorker *worker,
                                   const CorrelationUnit *units, gsize n, gpointer partials,
                                   GError **error);
