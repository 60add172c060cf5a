/* Exact nearest neighbours among delay vectors, through a k-d tree. */
#pragma once

#include "engine/job.h"

#define RECURRENCE_MOST_NEIGHBOUR_DIMENSIONS 10

typedef struct RecurrenceTree RecurrenceTree;

/* Over the vectors of `x` that start at `starts`. */
RecurrenceTree *recurrence_tree_new (const double *x, const guint32 *starts, gsize n,
                                     guint dimension, gsize delay, const AssayJob *job,
                                     GError **error);
void recurrence_tree_free (RecurrenceTree *self);

/* In an order that keeps near points together. */
const guint32 *recurrence_tree_get_starts (const RecurrenceTree *self);

/* The start of the vector nearest to the one at `start`, among those at a Euclidean distance above
 * 0 and at least `apart` rows away; the lowest on a tie. -1 if there is none. */
gssize recurrence_tree_find_nearest (const RecurrenceTree *self, gsize start, gsize apart,
                                     double *distance);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RecurrenceTree, recurrence_tree_free)
