/* The columns of a chosen fit. They are wanted on the host and take one pass, so the CPU makes
 * them. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/memory.h"
#include "mining/cluster/problem.h"

gboolean
cluster_fit_get_memberships (const ClusterFit *self, AssayJob *job, const MiningRows *rows,
                             double fuzziness, double **columns, GError **error)
{
  g_autofree double *row = g_new (double, rows->d);

  for (gsize c = 0; c < self->k; c++)
    columns[c] = g_new (double, rows->n);
  for (gsize i = 0; i < rows->n; i++)
    {
      double least = INFINITY, sum = 0;

      if (!mining_rows_read (rows, i, 1, row, 1, error))
        return FALSE;
      for (gsize c = 0; c < self->k; c++)
        least = fmin (least, columns[c][i] =
                                 cluster_distance (row, 1, self->centres + c * rows->d, rows->d));
      for (gsize c = 0; c < self->k; c++)
        sum += columns[c][i] = cluster_closeness (cluster_ratio (least, columns[c][i]), fuzziness);
      for (gsize c = 0; c < self->k; c++)
        columns[c][i] *= 1 / sum;
    }
  return TRUE;
}

double *
cluster_fit_take_distances (ClusterFit *self, AssayJob *job, const MiningRows *rows, GError **error)
{
  if (self->distances != NULL)
    return g_steal_pointer (&self->distances);

  g_autofree double *row = g_new (double, rows->d);
  g_autofree double *distances = g_new (double, rows->n);

  for (gsize i = 0; i < rows->n; i++)
    {
      if (!mining_rows_read (rows, i, 1, row, 1, error))
        return NULL;
      distances[i] =
          sqrt (cluster_distance (row, 1, self->centres + self->labels[i] * rows->d, rows->d));
    }
  return g_steal_pointer (&distances);
}
