/* The walk down the trees, a node at each corner. Where the boxes leave no pair in range, or all in
 * one bin, it settles them itself. What it cannot settle becomes units of work. */
#pragma once

#include "correlation/answer.h"
#include "correlation/task.h"
#include "correlation/tree.h"

/* Nodes of one catalogue are the same, or apart and in order. */
typedef struct
{
  guint32 nodes[3];
} CorrelationStep;

typedef struct
{
  CorrelationTask task;
  const CorrelationTree *trees[3]; /* Of each corner. */
  guint32 longest_run;
  GArray *steps; /* Still to take, the next one last. */
} CorrelationWalk;

/* `second` may be NULL. */
void correlation_walk_init (CorrelationWalk *self, const CorrelationBins *bins,
                            const CorrelationCount *count, const CorrelationTree *first,
                            const CorrelationTree *second);
void correlation_walk_clear (CorrelationWalk *self);

/* Appends the smaller steps or the units that come of a step, and adds what it settles to `answer`,
 * unless that is NULL. */
gboolean correlation_walk_take (const CorrelationWalk *self, CorrelationStep step, GArray *steps,
                                GArray *units, CorrelationAnswer *answer, GError **error);

/* A unit adds to no cell outside this. Between two small patches, that leaves few. */
CorrelationSpan correlation_walk_get_span (const CorrelationWalk *self,
                                           const CorrelationUnit *unit);
