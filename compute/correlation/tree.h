/* A catalogue sorted into groups of tiles, under a binary tree of boxes. */
#pragma once

#include "correlation/sky.h"
#include "correlation/tile.h"
#include "correlation/total.h"

typedef struct
{
  CorrelationBox box;
  CorrelationTotal weights[3]; /* Of its points, and of their unordered pairs and triples. */
  guint16 least_patch, greatest_patch;
  guint32 first_group, n_groups;
  guint32 children[2]; /* If it has several groups. */
} CorrelationNode;

typedef struct
{
  const CorrelationCatalogue *catalogue;
  guint n_patches; /* 0 if it was sorted with no regard to them. */
  int least_exponent, greatest_exponent;
  CorrelationGroups groups;
  guint32 n_groups;
  CorrelationNode *nodes; /* The first are the groups, and the last is the root. */
  gpointer memory;
} CorrelationTree;

/* Widens a box to hold the points of another too. It leaves the weight as it is. */
void correlation_box_add (CorrelationBox *self, const CorrelationBox *other);

/* The tree depends on neither the threads nor the devices of the job. */
CorrelationTree *correlation_tree_new (AssayJob *job, const CorrelationCatalogue *catalogue,
                                       const CorrelationBins *bins, guint n_patches,
                                       GError **error);
void correlation_tree_free (CorrelationTree *self);

static inline guint32
correlation_tree_get_root (const CorrelationTree *self)
{
  return 2 * self->n_groups - 2;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CorrelationTree, correlation_tree_free)
