/* The rule for empty clusters. */
#include <glib/gi18n-lib.h>
#include <stdlib.h>

#include "base/memory.h"
#include "mining/cluster/run.h"

typedef struct
{
  double distance;
  gsize row, cluster;
} Far;

static int
compare_far (const void *a, const void *b)
{
  const Far *x = a, *y = b;

  if (x->distance != y->distance)
    return x->distance > y->distance ? -1 : 1;
  return (x->row > y->row) - (x->row < y->row);
}

/* The `k` farthest rows, in order. That is enough: a cluster takes one or holds one back. `far`
 * has room for twice as many. If there are fewer rows, the rest have a distance below 0. */
static void
find_farthest (const MiningRows *rows, const ClusterOutput *output, gsize k, Far *far)
{
  double least = -1;
  gsize count = 0;

  for (gsize i = 0; i < rows->n; i++)
    {
      if (output->distances[i] > least)
        far[count++] = (Far){ output->distances[i], rows->first + i, output->labels[i] };
      if (count == 2 * k)
        {
          qsort (far, count, sizeof *far, compare_far);
          count = k;
          least = far[k - 1].distance;
        }
    }
  qsort (far, count, sizeof *far, compare_far);
  while (count < k)
    far[count++] = (Far){ -1 };
}

/* The farthest of all ranks' rows, in order, from a pass. */
static Far *
list_farthest (ClusterPass *pass, const ClusterRun *run, double work_after, GError **error)
{
  const MiningRows *rows = pass->problem->rows;
  g_autofree guint32 *labels = NULL;
  g_autofree double *distances = NULL;
  g_autofree Far *own = NULL;
  const char *what = _ ("the clusters");

  if (!(labels = assay_new (guint32, rows->n, what, error))
      || !(distances = assay_new (double, rows->n, what, error))
      || !(own = assay_new (Far, 2 * run->k, what, error)))
    return NULL;

  cluster_pass_begin (pass, CLUSTER_PASS_DESCRIBE);

  const gsize model = cluster_pass_put_model (pass, run->centres, run->k);

  pass->outputs[0] = (ClusterOutput){ labels, distances };
  cluster_pass_add (pass, (ClusterTask){ run->k, .centres = model, .other = model });
  if (!cluster_pass_run (pass, work_after, error))
    return NULL;
  find_farthest (rows, pass->outputs, run->k, own);

  Far *all = mining_rows_gather_parts (rows, pass->problem->job, own, run->k * sizeof *own, error);

  if (all != NULL)
    qsort (all, rows->n_parts * run->k, sizeof *all, compare_far);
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
move_farthest (const ClusterPass *pass, gsize k, const Far *next, gint64 *totals, GError **error)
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
  g_autofree Far *farthest = list_farthest (pass, run, work_after, error);
  g_autofree gint64 *totals = NULL;

  if (farthest == NULL
      || !(totals = assay_alloc_uncleared (words, sizeof *totals, _ ("the clusters"), error)))
    return NULL;
  memcpy (totals, run->totals, words * sizeof *totals);
  return move_farthest (pass, run->k, farthest, totals, error) ? g_steal_pointer (&totals) : NULL;
}
