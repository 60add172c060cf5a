#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "base/shared.h"
#include "mining/cluster/problem.h"

#define RELABEL_ROWS ((gsize) 1 << 18)

static gboolean
fit_init (ClusterFit *self, const ClusterProblem *problem, gsize k, GError **error)
{
  /* Borrowed rows are labelled here too, before they are handed back. */
  const gsize n = problem->rows->n + CLUSTER_GROUP, d = problem->rows->d;
  const char *what = _ ("the clusters");

  self->k = k;
  return (self->centres = assay_new (double, k *d, what, error))
         && (self->means = assay_new (double, k *d, what, error))
         && (self->labels = assay_alloc_uncleared (n, sizeof (guint32), what, error))
         && (self->sizes = assay_new (guint64, k, what, error))
         && (self->inertias = assay_new (double, k, what, error))
         && (self->scatters = assay_new (double, k, what, error))
         && (self->spreads = assay_new (double, k, what, error))
         && (!problem->wants_distances
             || (self->distances = assay_alloc_uncleared (n, sizeof (double), what, error)));
}

ClusterFits *
cluster_fits_new (const ClusterProblem *problem, GError **error)
{
  const ClusterRequest *request = &problem->request;
  const gsize count = request->k_last - request->k_first + 1;
  const double centres = (double) count * (double) (request->k_first + request->k_last) / 2;

  if (!assay_memory_check ((double) count * (double) problem->rows->n * sizeof (guint32)
                               + centres * (double) (2 * problem->rows->d + 4) * sizeof (double),
                           _ ("the clusters"), error))
    return NULL;

  g_autoptr (ClusterFits) self = g_new (ClusterFits, 1);

  *self = (ClusterFits){ g_new0 (ClusterFit, count), count };
  for (gsize i = 0; i < count; i++)
    if (!fit_init (&self->fits[i], problem, request->k_first + i, error))
      return NULL;
  return g_steal_pointer (&self);
}

void
cluster_fits_free (ClusterFits *self)
{
  for (ClusterFit *fit = self->fits; fit < self->fits + self->n_fits; fit++)
    {
      g_free (fit->centres);
      g_free (fit->labels);
      g_free (fit->sizes);
      g_free (fit->inertias);
      g_free (fit->means);
      g_free (fit->scatters);
      g_free (fit->spreads);
      g_free (fit->distances);
    }
  g_free (self->fits);
  g_free (self->nodes);
  g_free (self);
}

typedef struct
{
  guint32 *labels;
  gsize n;
  const guint32 *numbers;
} Relabel;

static gboolean
relabel_block (gpointer data, gsize index, guint thread, GError **error)
{
  const Relabel *self = data;

  for (gsize i = index * RELABEL_ROWS; i < MIN ((index + 1) * RELABEL_ROWS, self->n); i++)
    self->labels[i] = self->numbers[self->labels[i]];
  return TRUE;
}

static void
permute (gpointer items, gsize size, const guint32 *numbers, gsize k, char *before)
{
  memcpy (before, items, k * size);
  for (gsize c = 0; c < k; c++)
    memcpy ((char *) items + numbers[c] * size, before + c * size, size);
}

/* G_MAXSIZE for an empty cluster. */
static gboolean
find_first_rows (AssayJob *job, const MiningRows *rows, const ClusterFit *fit, gsize *firsts,
                 GError **error)
{
  gsize unseen = 0;

  for (gsize c = 0; c < fit->k; c++)
    {
      firsts[c] = G_MAXSIZE;
      unseen += fit->sizes[c] > 0;
    }
  for (gsize i = 0; i < rows->n && unseen > 0; i++)
    if (firsts[fit->labels[i]] == G_MAXSIZE)
      {
        firsts[fit->labels[i]] = rows->first + i;
        unseen--;
      }
  return mining_rows_take_least (rows, job, firsts, fit->k, error);
}

gboolean
cluster_collect_labels (AssayJob *job, const MiningRows *rows, const guint32 *own,
                        const gsize *indices, gsize count, gsize *labels, GError **error)
{
  for (gsize i = 0; i < count; i++)
    labels[i] = mining_rows_hold (rows, indices[i]) ? own[indices[i] - rows->first] : 0;
  return mining_rows_add_up (rows, job, labels, count, error);
}

static int
compare_firsts (gconstpointer a, gconstpointer b, gpointer data)
{
  const gsize *firsts = data;
  const guint32 x = *(const guint32 *) a, y = *(const guint32 *) b;

  if (firsts[x] != firsts[y])
    return firsts[x] < firsts[y] ? -1 : 1;
  return (x > y) - (x < y);
}

/* By first row, and the empty ones last. */
static gboolean
renumber (ClusterFit *fit, AssayJob *job, const MiningRows *rows, GError **error)
{
  g_autofree guint32 *numbers = g_new (guint32, fit->k);
  g_autofree guint32 *order = g_new (guint32, fit->k);
  g_autofree gsize *firsts = g_new (gsize, fit->k);
  g_autofree char *spare =
      assay_alloc_uncleared (fit->k * rows->d, sizeof (double), _ ("the centres"), error);

  if (spare == NULL || !find_first_rows (job, rows, fit, firsts, error))
    return FALSE;
  for (guint32 c = 0; c < fit->k; c++)
    order[c] = c;
  g_qsort_with_data (order, (int) fit->k, sizeof *order, compare_firsts, firsts);
  for (guint32 c = 0; c < fit->k; c++)
    numbers[order[c]] = c;

  permute (fit->centres, rows->d * sizeof (double), numbers, fit->k, spare);
  permute (fit->means, rows->d * sizeof (double), numbers, fit->k, spare);
  permute (fit->sizes, sizeof (guint64), numbers, fit->k, spare);
  permute (fit->inertias, sizeof (double), numbers, fit->k, spare);
  permute (fit->scatters, sizeof (double), numbers, fit->k, spare);
  permute (fit->spreads, sizeof (double), numbers, fit->k, spare);
  return assay_job_for_each (job, assay_divide_up (rows->n, RELABEL_ROWS), 0, relabel_block,
                             &(Relabel){ fit->labels, rows->n, numbers }, error);
}

/* Each rank solves for whole blocks of the rows that are added in a fixed order. */
static gboolean
solve_dealt (const ClusterProblem *problem, ClusterFits *fits, GError **error)
{
  AssayJob *job = problem->job;
  const gsize grain = cluster_get_grain (&problem->request);
  g_autoptr (MiningRows) rows = mining_rows_deal (problem->rows, job, grain, error);
  ClusterProblem dealt = *problem;

  dealt.rows = rows;
  if (rows == NULL || !problem->solver (&dealt, fits->fits, error))
    return FALSE;
  for (const ClusterFit *fit = fits->fits; fit < fits->fits + fits->n_fits; fit++)
    if (!mining_rows_hand_back (rows, job, fit->labels, sizeof (guint32), error)
        || (fit->distances != NULL
            && !mining_rows_hand_back (rows, job, fit->distances, sizeof (double), error)))
      return FALSE;
  return TRUE;
}

static ClusterFits *
solve (ClusterProblem *problem, GError **error)
{
  ClusterRequest *request = &problem->request;
  const MiningRows *rows = problem->rows;
  const gboolean drawn = request->start == CLUSTER_START_PLUS_PLUS;

  request->restarts = drawn ? request->restarts : 1;
  problem->settled = request->tolerance
                     * (mining_rows_get_total_ss (rows) / (double) rows->total / (double) rows->d);
  if (!cluster_grids_init (&problem->grids, rows, request->centres, drawn ? 0 : request->k_last,
                           error))
    return NULL;

  g_autoptr (ClusterFits) fits = cluster_fits_new (problem, error);

  if (fits == NULL || !solve_dealt (problem, fits, error))
    return NULL;
  for (gsize i = 0; drawn && i < fits->n_fits; i++)
    if (!renumber (&fits->fits[i], problem->job, rows, error))
      return NULL;
  return g_steal_pointer (&fits);
}

ClusterFits *
cluster_fit_problem (const ClusterProblem *problem, GError **error)
{
  ClusterProblem started = *problem;
  const gsize k = problem->request.k_last;
  gsize distinct;
  g_autofree double *first =
      cluster_find_distinct (problem->job, problem->rows, k, &distinct, error);

  if (first == NULL || (distinct < k && !cluster_fail_not_distinct (k, distinct, error)))
    return NULL;
  if (problem->request.method == CLUSTER_BISECTING)
    return cluster_bisect (problem, error);
  if (problem->request.start == CLUSTER_START_FIRST)
    started.request.centres = first;
  return solve (&started, error);
}

ClusterFits *
cluster_fit (AssayJob *job, const MiningRows *rows, const ClusterRequest *request, GError **error)
{
  g_return_val_if_fail (request->k_first > 0 && request->k_first <= request->k_last, NULL);
  g_return_val_if_fail (request->k_last < G_MAXUINT32, NULL);
  g_return_val_if_fail (request->start != CLUSTER_START_PLUS_PLUS || request->restarts > 0, NULL);

  const gboolean alone = request->k_first == request->k_last;
  const ClusterProblem problem = { job, rows, *request, cluster_solve,
                                   alone && request->method != CLUSTER_BISECTING };

  return cluster_fit_problem (&problem, error);
}

ClusterFits *
cluster_assign (AssayJob *job, const MiningRows *rows, const double *centres, gsize k,
                double fuzziness, GError **error)
{
  const ClusterRequest request = {
    .method = fuzziness > 1 ? CLUSTER_FUZZY : CLUSTER_KMEANS,
    .k_first = k,
    .k_last = k,
    .start = CLUSTER_START_GIVEN,
    .centres = centres,
    .fuzziness = fuzziness,
  };

  return solve (&(ClusterProblem){ job, rows, request, cluster_solve, TRUE }, error);
}
