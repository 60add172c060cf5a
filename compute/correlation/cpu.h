/* Units of work on the CPU. */
#pragma once

#include "correlation/answer.h"
#include "correlation/task.h"
#include "engine/round.h"

typedef struct CorrelationCpu CorrelationCpu;

/* `task` must outlive it. */
CorrelationCpu *correlation_cpu_new (const CorrelationTask *task);
void correlation_cpu_free (CorrelationCpu *self);

/* Of each partial result, it fills in only the unit's span. */
gboolean correlation_cpu_do_units (const CorrelationCpu *self, AssayWorker *worker,
                                   const CorrelationUnit *units, const CorrelationSpan *spans,
                                   gsize n, gpointer partials, GError **error);

/* Past so many edges or cells between two tiles, it is quicker to look up each pair's bin. */
#define CORRELATION_CPU_MOST_EDGES 16
#define CORRELATION_CPU_MOST_CELLS 100

/* Masks take as long however few points the tiles have, as those of small patches do. Looking up
 * takes a step for each point of the smaller tile. */
static inline gboolean
correlation_cpu_prefers_masks (CorrelationReach reach, const CorrelationBox *a,
                               const CorrelationBox *b)
{
  const guint32 edges = correlation_edges_in (reach.separation);
  const guint32 dz_edges = correlation_edges_in (reach.dz);
  const guint32 points = MIN (a->n, b->n);

  if (points < CORRELATION_TILE && points < 2 * edges + 3 * dz_edges)
    return FALSE;
  return MAX (edges, dz_edges) <= CORRELATION_CPU_MOST_EDGES
         && (edges + 1) * (dz_edges + 1) <= CORRELATION_CPU_MOST_CELLS;
}

static inline gboolean
correlation_cpu_prefers_points (const CorrelationTask *task, CorrelationReach reach,
                                const CorrelationBox *tile, const CorrelationBox *group)
{
  return task->dz.edges == NULL
         && correlation_is_far_wider ((float) correlation_squared_radius (tile),
                                      (float) correlation_squared_radius (group), group->n,
                                      reach.separation);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CorrelationCpu, correlation_cpu_free)
