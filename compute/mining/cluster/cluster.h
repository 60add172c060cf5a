/* k-means, fuzzy c-means and bisecting k-means of working rows. Everything is in working units,
 * clusters are numbered from 0, and every result has the same bits on any devices and ranks.
 * Of shared rows, labels, distances and memberships are this rank's, and all else is whole. */
#pragma once

#include "engine/plugin.h"
#include "mining/rows.h"

typedef enum
{
  CLUSTER_KMEANS,
  CLUSTER_FUZZY,
  CLUSTER_BISECTING,
} ClusterMethod;

typedef enum
{
  CLUSTER_START_PLUS_PLUS,
  CLUSTER_START_FIRST,
  CLUSTER_START_GIVEN, /* For a single k, and not for bisecting. */
} ClusterStart;

typedef struct
{
  ClusterMethod method;
  gsize k_first, k_last; /* Every k between is fitted. See cluster_count_distinct(). */

  ClusterStart start;
  const double *centres; /* If given: k rows of d. */
  gsize restarts;        /* Only of k-means++, whose draws follow the job's seed. */

  gsize max_iterations;
  double tolerance;
  double fuzziness;
} ClusterRequest;

/* The best run for one k, in its final numbering. */
typedef struct
{
  gsize k;
  double *centres; /* k rows of d. */
  guint32 *labels; /* n */
  double inertia;
  gsize iterations;
  gboolean converged;
  double objective, partition_coefficient; /* Only fuzzy. */

  /* Of each cluster's rows, so that the scores need no pass of their own. 0 for an empty one. */
  guint64 *sizes;
  double *inertias; /* The sum of D to the centre. */
  double *means;    /* k rows of d. */
  double *scatters; /* The sum of D to the mean. */
  double *spreads;  /* The sum of the roots of those. */

  double *distances; /* May be NULL: see cluster_fit_take_distances(). */
} ClusterFit;

/* A cluster that bisecting made. Node 0 is all rows, and split s (from 0) made nodes 2s + 1 and
 * 2s + 2. So the tree for k clusters is the first 2k - 1 nodes. */
typedef struct
{
  gsize parent; /* 0 for the root. */
  gsize size;
  gsize first_row; /* A leaf's number in a fit is that row's label. */
  double inertia;
} ClusterNode;

typedef struct
{
  ClusterFit *fits; /* By rising k. */
  gsize n_fits;
  ClusterNode *nodes; /* Only bisecting: 2 k_last - 1. */
  gsize n_nodes;
} ClusterFits;

/* The number of distinct rows, counted no further than `limit`. */
gboolean cluster_count_distinct (AssayJob *job, const MiningRows *rows, gsize limit, gsize *count,
                                 GError **error);

/* Sets the job's stage and progress. Fails, with the word "distinct", if k_last is more than the
 * distinct rows. */
ClusterFits *cluster_fit (AssayJob *job, const MiningRows *rows, const ClusterRequest *request,
                          GError **error);

/* Labels rows by the nearest of `k` centres, which stay as they are: one fit of no iterations.
 * With a `fuzziness` above 1 it has an objective too; else give 0. */
ClusterFits *cluster_assign (AssayJob *job, const MiningRows *rows, const double *centres, gsize k,
                             double fuzziness, GError **error);

void cluster_fits_free (ClusterFits *self);

/* The root of each row's D to its own centre, for g_free(). A lone fit has them ready. */
double *cluster_fit_take_distances (ClusterFit *self, AssayJob *job, const MiningRows *rows,
                                    GError **error);

/* The labels of some rows, from each rank's `own`. */
gboolean cluster_collect_labels (AssayJob *job, const MiningRows *rows, const guint32 *own,
                                 const gsize *indices, gsize count, gsize *labels, GError **error);

/* Sets each of the k `columns` to n memberships, for g_free(); on failure, to NULL. */
gboolean cluster_fit_get_memberships (const ClusterFit *self, AssayJob *job, const MiningRows *rows,
                                      double fuzziness, double **columns, GError **error);

AssayCost cluster_estimate (gsize n, gsize d, const ClusterRequest *request);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClusterFits, cluster_fits_free)
