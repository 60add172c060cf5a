/* Bisecting k-means. One tree serves every k of a range. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/memory.h"
#include "mining/cluster/problem.h"

/* What is kept of a node besides its ClusterNode. */
typedef struct
{
  gsize start, count; /* Of this rank's rows of it in the order. */
  double spread;
  gboolean split, whole; /* A whole one cannot be split. */
} Branch;

typedef struct
{
  const ClusterProblem *problem;
  ClusterNode *nodes;
  Branch *branches;
  double *means;
  gsize n_nodes;

  gsize *order; /* Each node's rows are a rising run of these. */
  gsize iterations;
  gboolean converged;
} Tree;

static void
add_node (Tree *self, gsize parent, Branch branch, gsize first_row, const ClusterFit *fit,
          gsize cluster)
{
  const gsize d = self->problem->rows->d, node = self->n_nodes++;

  self->nodes[node] =
      (ClusterNode){ parent, fit->sizes[cluster], first_row, fit->scatters[cluster] };
  self->branches[node] = (Branch){ branch.start, branch.count, fit->spreads[cluster] };
  memcpy (self->means + node * d, fit->means + cluster * d, d * sizeof (double));
}

/* After the next split, as if the leaves to come were of equal size. */
static double
estimate_work_after (const Tree *self)
{
  const ClusterRequest *request = &self->problem->request;
  const double restarts = request->start == CLUSTER_START_FIRST ? 1 : (double) request->restarts;
  const double leaves = (double) (self->n_nodes + 2) / 2;

  return log2 ((double) request->k_last / leaves) * (double) self->problem->rows->n * 2 * restarts
         * cluster_expect_passes (request);
}

static gboolean
add_root (Tree *self, GError **error)
{
  ClusterProblem one = *self->problem;

  one.request = (ClusterRequest){ CLUSTER_KMEANS, 1, 1, CLUSTER_START_FIRST };
  one.work_after = estimate_work_after (self);

  g_autoptr (ClusterFits) fits = cluster_fit_problem (&one, error);

  if (fits != NULL)
    add_node (self, 0, (Branch){ 0, one.rows->n }, 0, fits->fits, 0);
  return fits != NULL;
}

/* G_MAXSIZE if there is none. */
static gsize
choose_leaf (const Tree *self)
{
  const ClusterNode *best = NULL;

  for (gsize i = 0; i < self->n_nodes; i++)
    {
      const ClusterNode *node = &self->nodes[i];

      if (!self->branches[i].split && !self->branches[i].whole
          && (best == NULL || node->inertia > best->inertia
              || (node->inertia == best->inertia && node->first_row < best->first_row)))
        best = node;
    }
  return best != NULL ? (gsize) (best - self->nodes) : G_MAXSIZE;
}

static gboolean
add_halves (Tree *self, gsize leaf, const ClusterFit *fit, GError **error)
{
  const MiningRows *rows = self->problem->rows;
  const Branch whole = self->branches[leaf];
  gsize *order = self->order + whole.start;
  gsize counts[2] = { 0 }, firsts[2] = { G_MAXSIZE, G_MAXSIZE };
  g_autofree gsize *later =
      assay_new (gsize, MIN (fit->sizes[1], whole.count), _ ("the row numbers"), error);

  if (later == NULL)
    return FALSE;
  for (gsize i = 0; i < whole.count; i++)
    *(fit->labels[i] == 0 ? &order[counts[0]++] : &later[counts[1]++]) = order[i];
  memcpy (order + counts[0], later, counts[1] * sizeof *order);

  const Branch halves[2] = { { whole.start, counts[0] }, { whole.start + counts[0], counts[1] } };

  for (gsize c = 0; c < 2; c++)
    if (counts[c] > 0)
      firsts[c] = rows->first + self->order[halves[c].start];
  if (!mining_rows_take_least (rows, self->problem->job, firsts, 2, error))
    return FALSE;

  const gsize first = firsts[1] < firsts[0], second = 1 - first;

  add_node (self, leaf, halves[first], firsts[first], fit, first);
  add_node (self, leaf, halves[second], firsts[second], fit, second);
  self->branches[leaf].split = TRUE;
  self->iterations += fit->iterations;
  self->converged &= fit->converged;
  return TRUE;
}

/* Or finds that it is whole. */
static gboolean
split_leaf (Tree *self, gsize leaf, GError **error)
{
  ClusterProblem two = *self->problem;
  g_autoptr (MiningRows) part = NULL;
  gsize distinct;

  if (leaf > 0)
    {
      part = mining_rows_new_subset (two.job, two.rows, self->order + self->branches[leaf].start,
                                     self->branches[leaf].count, error);
      two.rows = part;
    }
  if (two.rows == NULL || !cluster_count_distinct (two.job, two.rows, 2, &distinct, error))
    return FALSE;
  self->branches[leaf].whole = distinct < 2;
  if (distinct < 2)
    return TRUE;

  two.request.method = CLUSTER_KMEANS;
  two.request.k_first = two.request.k_last = 2;
  two.work_after = estimate_work_after (self);

  g_autoptr (ClusterFits) fits = cluster_fit_problem (&two, error);

  if (fits == NULL)
    return FALSE;

  /* Rows can differ by so little that every D is 0. */
  self->branches[leaf].whole = fits->fits->sizes[0] == 0 || fits->fits->sizes[1] == 0;
  return self->branches[leaf].whole || add_halves (self, leaf, fits->fits, error);
}

static int
compare_first_rows (gconstpointer a, gconstpointer b, gpointer data)
{
  const ClusterNode *nodes = data;

  return nodes[*(const gsize *) a].first_row < nodes[*(const gsize *) b].first_row ? -1 : 1;
}

static void
record_leaves (const Tree *self, ClusterFit *fit)
{
  const gsize d = self->problem->rows->d;
  g_autoptr (GArray) leaves = g_array_new (FALSE, FALSE, sizeof (gsize));

  for (gsize i = 0; i < self->n_nodes; i++)
    if (!self->branches[i].split)
      g_array_append_val (leaves, i);
  g_array_sort_with_data (leaves, compare_first_rows, self->nodes);

  for (gsize c = 0; c < fit->k; c++)
    {
      const gsize leaf = g_array_index (leaves, gsize, c);

      fit->sizes[c] = self->nodes[leaf].size;
      fit->inertias[c] = fit->scatters[c] = self->nodes[leaf].inertia;
      fit->spreads[c] = self->branches[leaf].spread;
      fit->inertia += fit->inertias[c];
      memcpy (fit->means + c * d, self->means + leaf * d, d * sizeof (double));
      for (gsize i = 0; i < self->branches[leaf].count; i++)
        fit->labels[self->order[self->branches[leaf].start + i]] = c;
    }
  memcpy (fit->centres, fit->means, fit->k * d * sizeof (double));
  fit->iterations = self->iterations;
  fit->converged = self->converged;
}

static gboolean
grow (Tree *self, ClusterFit *fit, GError **error)
{
  while (self->n_nodes < 2 * fit->k - 1)
    {
      const gsize leaf = choose_leaf (self);

      if (leaf == G_MAXSIZE)
        return cluster_fail_not_distinct (fit->k, (self->n_nodes + 1) / 2, error);
      if (!split_leaf (self, leaf, error))
        return FALSE;
    }
  record_leaves (self, fit);
  return TRUE;
}

ClusterFits *
cluster_bisect (const ClusterProblem *problem, GError **error)
{
  g_return_val_if_fail (problem->request.start != CLUSTER_START_GIVEN, NULL);

  const gsize n = problem->rows->n, n_nodes = 2 * problem->request.k_last - 1;
  const char *what = _ ("the clusters");
  g_autoptr (ClusterFits) fits = NULL;
  g_autofree Branch *branches = NULL;
  g_autofree double *means = NULL;
  g_autofree gsize *order = NULL;

  if (!(fits = cluster_fits_new (problem, error))
      || !(fits->nodes = assay_new (ClusterNode, n_nodes, what, error))
      || !(branches = assay_new (Branch, n_nodes, what, error))
      || !(means = assay_new (double, n_nodes * problem->rows->d, what, error))
      || !(order = assay_new (gsize, n, what, error)))
    return NULL;

  Tree tree = { problem, fits->nodes, branches, means, .order = order, .converged = TRUE };

  fits->n_nodes = n_nodes;
  for (gsize i = 0; i < n; i++)
    order[i] = i;
  if (!add_root (&tree, error))
    return NULL;
  for (gsize i = 0; i < fits->n_fits; i++)
    if (!grow (&tree, &fits->fits[i], error))
      return NULL;
  return g_steal_pointer (&fits);
}
