/* The rule for empty clusters. */
#include <glib/gi18n-lib.h>
#include <stdlib.h>

#include "base/memory.h"
#include "mining/cluster/run.h"

typedef struct
{
  double distance;
  gsize row;
} Far;

static int
compare_far (const void *a, const void *b)
{
  const Far *x = a, *y = b;

  if (x->distance != y->distance)
    return x->distance > y->distance ? -1 : 1;
  return x->row < y->row ? -1 : 1;
}

/* The `k` farthest rows, in order. That is enough: a cluster takes one or holds one back. `far`
 * has room for twice as many. */
static void
find_farthest (const double *distances, gsize n, gsize k, Far *far)
{
  double least = -1;
  gsize count = 0;

  for (gsize i = 0; i < n; i++)
    {
      if (distances[i] > least)
        far[count++] = (Far){ distances[i], i };
      if (count == 2 * k)
        {
          qsort (far, count, sizeof *far, compare_far);
          count = k;
          least = far[k - 1].distance;
        }
    }
  qsort (far, count, sizeof *far, compare_far);
}

static void
add_row (const ClusterFrame *frame, gint64 *sums, const double *row, int sign)
{
  sums[0] += sign;
  for (gsize j = 0; j < frame->d; j++)
    cluster_sum_add (frame->cells, sums + 1 + j, frame->d, sign * row[j]);
}

gint64 *
cluster_refill (ClusterPass *pass, const ClusterRun *run, double work_after, GError **error)
{
  const MiningRows *rows = pass->problem->rows;
  const gsize words = cluster_lloyd_words (&pass->frame);
  g_autofree guint32 *labels = NULL;
  g_autofree double *distances = NULL;
  g_autofree gint64 *totals = NULL;
  g_autofree Far *farthest = NULL;
  const char *what = _ ("the clusters");

  if (!(labels = assay_new (guint32, rows->n, what, error))
      || !(distances = assay_new (double, rows->n, what, error))
      || !(totals = assay_alloc_uncleared (run->k * words, sizeof *totals, what, error))
      || !(farthest = assay_new (Far, 2 * run->k, what, error)))
    return NULL;
  memcpy (totals, run->totals, run->k * words * sizeof *totals);

  cluster_pass_begin (pass, CLUSTER_PASS_DESCRIBE);

  const gsize model = cluster_pass_put_model (pass, run->centres, run->k);

  pass->outputs[0] = (ClusterOutput){ labels, distances };
  cluster_pass_add (pass, (ClusterTask){ run->k, .centres = model, .other = model });
  if (!cluster_pass_run (pass, work_after, error))
    return NULL;
  find_farthest (distances, rows->n, run->k, farthest);

  g_autofree double *row = g_new (double, rows->d);
  const Far *next = farthest;

  for (gsize c = 0; c < run->k; c++)
    if (totals[c * words] == 0)
      {
        while (totals[labels[next->row] * words] == 1)
          next++;
        if (!assay_job_check (pass->problem->job, error)
            || !mining_rows_gather (rows, &next->row, 1, row, 0, 1, error))
          return NULL;
        add_row (&pass->frame, totals + labels[next->row] * words, row, -1);
        add_row (&pass->frame, totals + c * words, row, 1);
        next++;
      }
  return g_steal_pointer (&totals);
}
