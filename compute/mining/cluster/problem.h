/* What the parts of clustering share. A solver does k-means or fuzzy c-means; checks, starts,
 * numbering and bisecting are built on either solver. */
#pragma once

#include "mining/cluster/cluster.h"
#include "mining/cluster/sums.h"
#include "mining/rows-shared.h"

typedef struct ClusterProblem ClusterProblem;

/* Fills in one fit for each k, whose arrays are there, in the order of the starts. Its rows are
 * a view from mining_rows_deal(), whose labels and distances lie from item `skipped` on. */
typedef gboolean (*ClusterSolver) (const ClusterProblem *problem, ClusterFit *fits, GError **error);

struct ClusterProblem
{
  AssayJob *job;
  const MiningRows *rows;
  ClusterRequest request;
  ClusterSolver solver;
  gboolean wants_distances;
  double work_after; /* For the progress, in rows times centres. */

  /* Set for the solver, which finds any start but k-means++ in the first k of request.centres. */
  ClusterGrids grids;
  double settled; /* The movement that ends a run. */
};

/* The tuned solver, and the definition, slow and plain, which is for a lone rank. */
gboolean cluster_solve (const ClusterProblem *problem, ClusterFit *fits, GError **error);
gboolean cluster_solve_reference (const ClusterProblem *problem, ClusterFit *fits, GError **error);

ClusterFits *cluster_fit_problem (const ClusterProblem *problem, GError **error);
ClusterFits *cluster_bisect (const ClusterProblem *problem, GError **error);

/* Empty fits for the problem's range. */
ClusterFits *cluster_fits_new (const ClusterProblem *problem, GError **error);

/* The first `limit` distinct rows, or as many as there are, row after row. */
double *cluster_find_distinct (AssayJob *job, const MiningRows *rows, gsize limit, gsize *count,
                               GError **error);
gboolean cluster_fail_not_distinct (gsize k, gsize distinct, GError **error);

/* Gets the pages of fresh arrays of `bytes` each, on all threads. That takes longer than filling
 * them, and those who fill them side by side would wait for the same few. */
gboolean cluster_touch (AssayJob *job, gpointer *arrays, gsize n, gsize bytes, GError **error);

/* Fills an array with zeros. A large one is done in pieces, on all threads, and can be cancelled.
 */
gboolean cluster_clear (AssayJob *job, gpointer array, gsize bytes, GError **error);

/* The rows may be divided at any multiple of this, and the sums stay the same. */
static inline gsize
cluster_get_grain (const ClusterRequest *request)
{
  return request->method == CLUSTER_FUZZY ? CLUSTER_GROUP : CLUSTER_WARP;
}

/* The passes that a run is expected to take, for estimates. */
static inline double
cluster_expect_passes (const ClusterRequest *request)
{
  return (double) MIN (request->max_iterations, 50) + 1;
}
