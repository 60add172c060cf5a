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

/* What a walk's pairs are to the answer. See count.c. */
typedef enum
{
  CORRELATION_WHOLE,   /* All of it. */
  CORRELATION_OUTWARD, /* They count for the whole sample, and for the patch of their first corner.
                        */
  CORRELATION_INWARD,  /* They count only for that patch. */
  CORRELATION_WITHIN,  /* Only those within a patch are found, and they are taken off it. */
} CorrelationRole;

typedef struct
{
  CorrelationTask task;
  CorrelationRole role;
  const CorrelationTree *trees[3]; /* Of each corner. */
  guint32 longest_run;
  GArray *steps; /* Still to take, the next one last. */
} CorrelationWalk;

/* `second` may be NULL. */
void correlation_walk_init (CorrelationWalk *self, const CorrelationBins *bins,
                            const CorrelationCount *count, CorrelationRole role,
                            const CorrelationTree *first, const CorrelationTree *second);
void correlation_walk_clear (CorrelationWalk *self);

/* Appends the smaller steps or the units that come of a step, and adds what it settles to `answer`,
 * unless that is NULL. */
gboolean correlation_walk_take (const CorrelationWalk *self, CorrelationStep step, GArray *steps,
                                GArray *units, CorrelationAnswer *answer, GError **error);

/* Where the pairs or triangles between these nodes go. A group's node has the group's number. */
CorrelationEntry correlation_walk_get_entry (const CorrelationWalk *self, const guint32 *nodes);

/* Takes off the pair that each row has made with itself, if both trees are of one catalogue. */
void correlation_walk_drop_loops (const CorrelationWalk *self, CorrelationAnswer *answer);

/* A unit adds to no cell outside this. Between two small patches, that leaves few. */
CorrelationSpan correlation_walk_get_span (const CorrelationWalk *self,
                                           const CorrelationUnit *unit);
