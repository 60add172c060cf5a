/* The rule for empty clusters. */
#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "mining/cluster/run.h"

/* The k farthest of each rank's rows, in order, from a pass. That is enough: a cluster takes one or
 * holds one back. */
static ClusterFar *
list_farthest (ClusterPass *pass, const ClusterRun *run, double work_after, GError **error)
{
  const MiningRows *rows = pass->problem->rows;
  g_autoptr (ClusterFarthest) own = cluster_farthest_new (run->k, rows->first, error);

  if (own == NULL)
    return NULL;

  cluster_pass_begin (pass, CLUSTER_PASS_DESCRIBE);

  const gsize model = cluster_pass_put_model (pass, run->centres, run->k);

  pass->outputs[0] = (ClusterOutput){ .farthest = own };
  cluster_pass_add (pass, (ClusterTask){ run->k, .centres = model, .other = model });
  if (!cluster_pass_run (pass, work_after, error))
    return NULL;

  ClusterFar *all = mining_rows_gather_parts (
      rows, pass->problem->job, cluster_farthest_finish (own), run->k * sizeof *all, error);

  if (all != NULL)
    cluster_far_sort (all, rows->n_parts * run->k);
  return all;
}

static void
add_cells (const ClusterFrame *frame, gint64 *sums, const double *row, int sign)
{
  for (gsize j = 0; j < frame->d; j++)
    cluster_sum_add (frame->cells, sums + 1 + j, frame->d, sign * row[j]);
}

/* The counts decide which rows move, so those can be collected all at once. */
static gboolean
move_farthest (const ClusterPass *pass, gsize k, const ClusterFar *next, gint64 *totals,
               GError **error)
{
  const ClusterProblem *problem = pass->problem;
  const gsize words = cluster_lloyd_words (&pass->frame), d = pass->frame.d;
  g_autofree gsize *moved = g_new (gsize, 3 * k);
  gsize *from = moved + k, *to = from + k, n = 0;

  for (gsize c = 0; c < k; c++)
    if (totals[c * words] == 0)
      {
        while (totals[next->cluster * words] == 1)
          next++;
        totals[next->cluster * words]--;
        totals[c * words]++;
        moved[n] = next->row;
        from[n] = next++->cluster;
        to[n++] = c;
      }

  g_autofree double *values = assay_new (double, n *d, _ ("the clusters"), error);

  if (values == NULL || !mining_rows_collect (problem->rows, problem->job, moved, n, values, error))
    return FALSE;
  for (gsize i = 0; i < n; i++)
    {
      if (!assay_job_check (problem->job, error))
        return FALSE;
      add_cells (&pass->frame, totals + from[i] * words, values + i * d, -1);
      add_cells (&pass->frame, totals + to[i] * words, values + i * d, 1);
    }
  return TRUE;
}

gint64 *
cluster_refill (ClusterPass *pass, const ClusterRun *run, double work_after, GError **error)
{
  const gsize words = run->k * cluster_lloyd_words (&pass->frame);
  g_autofree ClusterFar *farthest = list_farthest (pass, run, work_after, error);
  g_autofree gint64 *totals = NULL;

  if (farthest == NULL
      || !(totals = assay_alloc_uncleared (words, sizeof *totals, _ ("the clusters"), error)))
    return NULL;
  memcpy (totals, run->totals, words * sizeof *totals);
  return move_farthest (pass, run->k, farthest, totals, error) ? g_steal_pointer (&totals) : NULL;
}
