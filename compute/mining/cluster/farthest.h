/* The k rows that lie farthest from their centres, among those that any threads offer. */
#pragma once

#include <glib.h>

typedef struct
{
  double distance;
  gsize row, cluster;
} ClusterFar;

typedef struct ClusterFarthest ClusterFarthest;

/* Rows are offered by their index on this rank, whose first is `first_row` among all. */
ClusterFarthest *cluster_farthest_new (gsize k, gsize first_row, GError **error);
void cluster_farthest_free (ClusterFarthest *self);

void cluster_farthest_offer (ClusterFarthest *self, gsize first, gsize count, const guint32 *labels,
                             const double *distances);

/* The k of them, in order. If there were fewer rows, the rest have a distance below 0. */
const ClusterFar *cluster_farthest_finish (ClusterFarthest *self);

/* The farthest first, and of those that tie the earliest row. */
void cluster_far_sort (ClusterFar *items, gsize n);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClusterFarthest, cluster_farthest_free)
