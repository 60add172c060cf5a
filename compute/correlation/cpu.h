/* Units of work on the CPU. */
#pragma once

#include "correlation/task.h"
#include "engine/round.h"

typedef struct CorrelationCpu CorrelationCpu;

/* `task` must outlive it. */
CorrelationCpu *correlation_cpu_new (const CorrelationTask *task);
void correlation_cpu_free (CorrelationCpu *self);

gboolean correlation_cpu_do_units (const CorrelationCpu *self, AssayWorker *worker,
                                   const CorrelationUnit *units, gsize n, gpointer partials,
                                   GError **error);

/* Past so many edges between two tiles, it is quicker to look up each pair's bin. */
#define CORRELATION_CPU_MOST_EDGES 16

static inline gboolean
correlation_cpu_prefers_masks (CorrelationReach reach)
{
  return correlation_edges_in (reach.dz) == 0
         && correlation_edges_in (reach.separation) <= CORRELATION_CPU_MOST_EDGES;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CorrelationCpu, correlation_cpu_free)
