/* A catalogue sorted into groups of tiles, under a binary tree of boxes. */
#pragma once

#include "correlation/sky.h"
#include "correlation/tile.h"

typedef struct
{
  CorrelationBox box;
  double pair_weight, triple_weight; /* Summed over its own unordered pairs and triples. */
  guint32 first_group, n_groups;
  guint32 children[2]; /* If it has several groups. */
} CorrelationNode;

typedef struct
{
  const CorrelationCatalogue *catalogue;
  CorrelationGroups groups;
  guint32 n_groups;
  CorrelationNode *nodes; /* The first are the groups, and the last is the root. */
  gpointer memory;
} CorrelationTree;

/* Widens a box to hold the points of another too. */
void correlation_box_add (CorrelationBox *self, const CorrelationBox *other);

/* The tree depends on neither the threads nor the devices of the job. */
CorrelationTree *correlation_tree_new (AssayJob *job, const CorrelationCatalogue *catalogue,
                                       const CorrelationBins *bins, GError **error);
void correlation_tree_free (CorrelationTree *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CorrelationTree, correlation_tree_free)
