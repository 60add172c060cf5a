/* The definition, slow and plain: one run after another, every distance in double, and every sum
 * made afresh. */
#include <math.h>

#include "mining/cluster/draws.h"
#include "mining/cluster/problem.h"

typedef struct
{
  const ClusterProblem *problem;
  gsize n, d, k;
  double *z; /* Row after row. */

  double *centres;
  guint32 *labels;
  double *distances;
  guint64 *sizes;
  gsize iterations;
  gboolean converged;
} Plain;

static double
get_distance (const Plain *self, gsize row, const double *centre)
{
  return cluster_distance (self->z + row * self->d, 1, centre, self->d);
}

/* To the first `k` centres. */
static void
assign (Plain *self, gsize k)
{
  memset (self->sizes, 0, self->k * sizeof *self->sizes);
  for (gsize i = 0; i < self->n; i++)
    {
      self->distances[i] = INFINITY;
      self->labels[i] = 0;
      for (gsize c = 0; c < k; c++)
        {
          const double distance = get_distance (self, i, self->centres + c * self->d);

          if (distance < self->distances[i])
            {
              self->distances[i] = distance;
              self->labels[i] = c;
            }
        }
      self->sizes[self->labels[i]]++;
    }
}

static double
get_total (const Plain *self, const double *values)
{
  const ClusterGrid grid = self->problem->grids.measures;
  g_autofree gint64 *sum = g_new0 (gint64, grid.limbs);

  for (gsize first = 0; first < self->n; first += CLUSTER_WARP)
    {
      double warp[CLUSTER_WARP] = { 0 };

      memcpy (warp, values + first, MIN (CLUSTER_WARP, self->n - first) * sizeof *warp);
      cluster_sum_add_warp (grid, sum, warp);
    }
  return cluster_sum_get (grid, sum);
}

static double
sum_cluster (const Plain *self, ClusterGrid grid, gsize c, const double *values, gsize stride,
             double divisor)
{
  g_autofree gint64 *sum = g_new0 (gint64, grid.limbs);

  for (gsize i = 0; i < self->n; i++)
    if (self->labels[i] == c)
      cluster_sum_add (grid, sum, 1, values[i * stride]);
  return cluster_sum_divide (grid, sum, 1, divisor);
}

static void
get_means (const Plain *self, double *means)
{
  for (gsize c = 0; c < self->k; c++)
    for (gsize j = 0; j < self->d; j++)
      means[c * self->d + j] = sum_cluster (self, self->problem->grids.cells, c, self->z + j,
                                            self->d, (double) MAX (self->sizes[c], 1));
}

static gsize
draw_next (Plain *self, guint64 key, gsize step)
{
  const gsize trials = cluster_count_trials (self->k);
  g_autofree ClusterRunner *runners = g_new (ClusterRunner, self->n);
  g_autofree double *lowered = g_new (double, self->n);
  g_autofree gsize *drawn = g_new (gsize, trials);
  double least = INFINITY;
  gsize best = 0;

  assign (self, step);
  if (get_total (self, self->distances) < CLUSTER_LEAST_TOTAL)
    return G_MAXSIZE;
  for (gsize i = 0; i < self->n; i++)
    runners[i] = (ClusterRunner){ i, self->distances[i] };
  cluster_race (key, runners, self->n, trials, drawn);

  for (gsize t = 0; t < trials; t++)
    {
      for (gsize i = 0; i < self->n; i++)
        lowered[i] =
            fmin (self->distances[i], get_distance (self, i, self->z + drawn[t] * self->d));
      if (get_total (self, lowered) < least)
        {
          least = get_total (self, lowered);
          best = drawn[t];
        }
    }
  return best;
}

static void
start (Plain *self, gsize restart)
{
  const ClusterRequest *request = &self->problem->request;

  for (gsize c = 0; c < self->k; c++)
    {
      const guint64 key =
          cluster_draw_key (assay_job_get_seed (self->problem->job), self->k, restart, c);
      const double *from;

      if (request->start == CLUSTER_START_PLUS_PLUS)
        {
          const gsize row = c == 0 ? cluster_draw_first (key, self->n) : draw_next (self, key, c);

          from = row != G_MAXSIZE ? self->z + row * self->d : self->centres;
        }
      else
        from = request->centres + c * self->d;
      memcpy (self->centres + c * self->d, from, self->d * sizeof *from);
    }
}

static gboolean
fill_empty_clusters (Plain *self)
{
  gboolean any = FALSE;

  for (gsize c = 0; c < self->k; c++)
    if (self->sizes[c] == 0)
      {
        gsize far = G_MAXSIZE;

        for (gsize i = 0; i < self->n; i++)
          if (self->sizes[self->labels[i]] > 1
              && (far == G_MAXSIZE || self->distances[i] > self->distances[far]))
            far = i;
        self->sizes[self->labels[far]]--;
        self->labels[far] = c;
        self->sizes[c] = 1;
        any = TRUE;
      }
  return any;
}

/* Gives each row's k weights, and its terms of the objective and the partition coefficient. */
static double *
weigh (Plain *self, double *objectives, double *partitions)
{
  const double fuzziness = self->problem->request.fuzziness;
  double *weights = g_new (double, self->n * self->k);

  assign (self, self->k);
  for (gsize i = 0; i < self->n; i++)
    {
      double sum = 0, squares = 0, objective = 0;

      for (gsize c = 0; c < self->k; c++)
        {
          const double distance = get_distance (self, i, self->centres + c * self->d);
          const double ratio = cluster_ratio (self->distances[i], distance);
          const double w = cluster_closeness (ratio, fuzziness);

          weights[i * self->k + c] = w * ratio;
          sum += w;
          squares += w * w;
          objective += w * ratio * distance;
        }

      const double share = 1 / sum, factor = cluster_weigh_share (share, fuzziness);

      for (gsize c = 0; c < self->k; c++)
        weights[i * self->k + c] *= factor;
      objectives[i] = objective * factor;
      partitions[i] = squares * (share * share);
    }
  return weights;
}

static void
sum_weighted (const Plain *self, const double *weights, double gain, gint64 *sums)
{
  const ClusterGrid grid = self->problem->grids.weighted;

  memset (sums, 0, grid.limbs * (self->d + 1) * sizeof *sums);
  for (gsize first = 0; first < self->n; first += CLUSTER_GROUP)
    for (gsize j = 0; j <= self->d; j++)
      {
        double chains[CLUSTER_CHAINS] = { 0 };

        for (gsize i = first; i < MIN (first + CLUSTER_GROUP, self->n); i++)
          chains[i % CLUSTER_CHAINS] +=
              weights[i * self->k] * (j < self->d ? self->z[i * self->d + j] : 1);
        cluster_sum_add (grid, sums + j, self->d + 1,
                         ((chains[0] + chains[2]) + (chains[1] + chains[3])) * gain);
      }
}

static void
move_fuzzy (Plain *self)
{
  const ClusterGrid grid = self->problem->grids.weighted;
  g_autofree double *unused = g_new (double, self->n);
  g_autofree double *weights = weigh (self, unused, unused);
  g_autofree gint64 *sums = g_new (gint64, grid.limbs * (self->d + 1));

  for (gsize c = 0; c < self->k; c++)
    {
      double gain = 1;

      do
        sum_weighted (self, weights + c, gain, sums);
      while (cluster_sum_raise_gain (grid, sums, self->d, &gain));
      cluster_sum_move_fuzzy (grid, sums, self->problem->rows, self->centres + c * self->d);
    }
}

static void
iterate (Plain *self)
{
  g_autofree double *before = g_memdup2 (self->centres, self->k * self->d * sizeof (double));
  g_autofree guint32 *labels = g_memdup2 (self->labels, self->n * sizeof (guint32));
  gboolean refilled = FALSE, same = FALSE;
  double movement = 0;

  if (self->problem->request.method == CLUSTER_FUZZY)
    move_fuzzy (self);
  else
    {
      assign (self, self->k);
      refilled = fill_empty_clusters (self);
      same = self->iterations > 0 && memcmp (labels, self->labels, self->n * sizeof *labels) == 0;
      get_means (self, self->centres);
    }
  for (gsize c = 0; c < self->k; c++)
    movement += cluster_distance (before + c * self->d, 1, self->centres + c * self->d, self->d);
  self->iterations++;
  self->converged = !refilled && (same || movement <= self->problem->settled);
}

static void
describe (Plain *self, ClusterFit *fit)
{
  const ClusterGrid grid = self->problem->grids.measures;
  g_autofree double *squares = g_new (double, self->n);
  g_autofree double *roots = g_new (double, self->n);

  memcpy (fit->centres, self->centres, self->k * self->d * sizeof (double));
  memcpy (fit->labels, self->labels, self->n * sizeof (guint32));
  memcpy (fit->sizes, self->sizes, self->k * sizeof (guint64));
  fit->iterations = self->iterations;
  fit->converged = self->converged;
  get_means (self, fit->means);
  for (gsize i = 0; i < self->n; i++)
    {
      squares[i] = get_distance (self, i, fit->means + self->labels[i] * self->d);
      roots[i] = sqrt (squares[i]);
      if (fit->distances != NULL)
        fit->distances[i] = sqrt (self->distances[i]);
    }
  for (gsize c = 0; c < self->k; c++)
    {
      fit->inertias[c] = sum_cluster (self, grid, c, self->distances, 1, 1);
      fit->scatters[c] = sum_cluster (self, grid, c, squares, 1, 1);
      fit->spreads[c] = sum_cluster (self, grid, c, roots, 1, 1);
    }
}

static void
keep_if_best (Plain *self, gsize restart, ClusterFit *fit)
{
  const gboolean fuzzy = self->problem->request.method == CLUSTER_FUZZY;
  g_autofree double *objectives = g_new0 (double, self->n);
  g_autofree double *partitions = g_new0 (double, self->n);

  assign (self, self->k);
  if (fuzzy)
    g_free (weigh (self, objectives, partitions));

  const double inertia = get_total (self, self->distances);
  const double objective = get_total (self, objectives);

  if (restart > 0 && (fuzzy ? objective >= fit->objective : inertia >= fit->inertia))
    return;
  fit->inertia = inertia;
  fit->objective = objective;
  fit->partition_coefficient = get_total (self, partitions) / (double) self->n;
  describe (self, fit);
}

gboolean
cluster_solve_reference (const ClusterProblem *problem, ClusterFit *fits, GError **error)
{
  const ClusterRequest *request = &problem->request;
  const gsize n = problem->rows->n, d = problem->rows->d;
  g_autofree double *z = g_new (double, n *d);
  g_autofree double *centres = g_new (double, request->k_last *d);
  g_autofree guint32 *labels = g_new0 (guint32, n);
  g_autofree double *distances = g_new (double, n);
  g_autofree guint64 *sizes = g_new0 (guint64, request->k_last);

  for (gsize i = 0; i < n; i++)
    if (!mining_rows_read (problem->rows, i, 1, z + i * d, 1, error))
      return FALSE;

  for (gsize k = request->k_first; k <= request->k_last; k++)
    for (gsize restart = 0; restart < request->restarts; restart++)
      {
        Plain plain = { problem, n, d, k, z, centres, labels, distances, sizes };

        start (&plain, restart);
        while (!plain.converged && plain.iterations < request->max_iterations)
          iterate (&plain);
        keep_if_best (&plain, restart, &fits[k - request->k_first]);
      }
  return TRUE;
}
