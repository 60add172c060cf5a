/* A run: one k from one start. */
#pragma once

#include "mining/cluster/pass.h"

typedef struct
{
  gsize k, restart;
  double *centres, *before; /* k rows of d. */
  gsize iterations;
  gboolean converged;
  gboolean ended, measured; /* An ended run takes one more pass. */

  gint64 *totals; /* Lloyd's sums, under the centres of the last pass. */
  double *gains;  /* Fuzzy's. */
  double score;   /* The inertia, or fuzzy's objective. */
  double partition_coefficient;

  const gint64 *results; /* Of its task in the pass in hand. */
} ClusterRun;

/* Sets the centres of a wave's runs by greedy k-means++. */
gboolean cluster_seed_runs (ClusterPass *pass, ClusterRun *runs, gsize n, double work_after,
                            GError **error);

/* Iterates a wave's runs, by Lloyd's or fuzzy passes, until all are measured. */
gboolean cluster_iterate_runs (ClusterPass *pass, ClusterPassKind kind, ClusterRun *runs, gsize n,
                               double work_after, GError **error);

/* The mean of each cluster in Lloyd's `totals`; 0 for an empty one. */
void cluster_get_means (const ClusterPass *pass, const gint64 *totals, gsize k, double *means);

/* A copy of the run's totals, in which each empty cluster has the farthest row that can be spared.
 * This takes a pass of its own. */
gint64 *cluster_refill (ClusterPass *pass, const ClusterRun *run, double work_after,
                        GError **error);
