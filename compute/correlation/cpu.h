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

/* Past so many edges or cells between two tiles, it is quicker to look up each pair's bin. */
#define CORRELATION_CPU_MOST_EDGES 16
#define CORRELATION_CPU_MOST_CELLS 100

static inline gboolean
correlation_cpu_prefers_masks (CorrelationReach reach)
{
  const guint32 edges = correlation_edges_in (reach.separation);
  const guint32 dz_edges = correlation_edges_in (reach.dz);

  return MAX (edges, dz_edges) <= CORRELATION_CPU_MOST_EDGES
         && (edges + 1) * (dz_edges + 1) <= CORRELATION_CPU_MOST_CELLS;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CorrelationCpu, correlation_cpu_free)
