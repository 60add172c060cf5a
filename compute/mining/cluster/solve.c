/* The tuned solver: every k and restart in waves, of which the best for each k is described. */
#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "mining/cluster/run.h"

typedef struct
{
  ClusterPass *pass;
  ClusterFit *fits;
  gsize n_fits;
  ClusterRun *runs; /* A wave's. */
} Solver;

static gboolean
make_runs (Solver *self, GError **error)
{
  const ClusterPass *pass = self->pass;
  const gsize k = pass->problem->request.k_last, d = pass->frame.d;
  const char *what = _ ("the centres");

  for (ClusterRun *run = self->runs; run < self->runs + pass->wave; run++)
    if (!(run->centres = assay_new (double, k *d, what, error))
        || !(run->before = assay_new (double, k *d, what, error))
        || !(run->gains = assay_new (double, k, what, error))
        || !(run->totals = assay_new (gint64, k * cluster_lloyd_words (&pass->frame), what, error)))
      return FALSE;
  return TRUE;
}

static void
free_runs (Solver *self)
{
  for (ClusterRun *run = self->runs; run < self->runs + self->pass->wave; run++)
    {
      g_free (run->centres);
      g_free (run->before);
      g_free (run->gains);
      g_free (run->totals);
    }
  g_free (self->runs);
}

/* `centres` is NULL if they are to be drawn. */
static gboolean
start_run (const ClusterPass *pass, ClusterRun *run, gsize k, gsize restart, const double *centres,
           GError **error)
{
  *run = (ClusterRun){ k,
                       restart,
                       run->centres,
                       run->before,
                       .ended = pass->problem->request.max_iterations == 0,
                       .totals = run->totals,
                       .gains = run->gains };
  for (gsize c = 0; c < k; c++)
    run->gains[c] = 1;
  if (centres != NULL)
    memcpy (run->centres, centres, k * pass->frame.d * sizeof *centres);
  return cluster_clear (pass->problem->job, run->totals,
                        k * cluster_lloyd_words (&pass->frame) * sizeof *run->totals, error);
}

static void
keep_assignment (const ClusterPass *pass, const ClusterRun *run, ClusterFit *fit)
{
  fit->inertia = run->score;
  for (gsize c = 0; c < run->k; c++)
    fit->sizes[c] = run->totals[c * cluster_lloyd_words (&pass->frame)];
  cluster_get_means (pass, run->totals, run->k, fit->means);
}

static void
keep_if_best (const Solver *self, const ClusterRun *run)
{
  const gboolean fuzzy = self->pass->problem->request.method == CLUSTER_FUZZY;
  ClusterFit *fit = &self->fits[run->k - self->fits->k];

  if (run->restart > 0 && run->score >= (fuzzy ? fit->objective : fit->inertia))
    return;
  memcpy (fit->centres, run->centres, run->k * self->pass->frame.d * sizeof (double));
  fit->iterations = run->iterations;
  fit->converged = run->converged;
  fit->objective = fuzzy ? run->score : 0;
  fit->partition_coefficient = run->partition_coefficient;
  if (!fuzzy)
    keep_assignment (self->pass, run, fit);
}

/* Of the iterations of the runs from this one on. */
static double
estimate_work (const ClusterProblem *problem, gsize k, gsize restart)
{
  const ClusterRequest *request = &problem->request;
  const double ks = (double) (request->k_last + 1 - k) * (double) (request->k_last + k) / 2;

  return (ks * (double) request->restarts - (double) k * (double) restart)
         * cluster_expect_passes (request) * (double) problem->rows->n;
}

static gboolean
run_all (Solver *self, GError **error)
{
  ClusterPass *pass = self->pass;
  const ClusterRequest *request = &pass->problem->request;
  const gboolean drawn = request->start == CLUSTER_START_PLUS_PLUS;
  const ClusterPassKind kind =
      request->method == CLUSTER_FUZZY ? CLUSTER_PASS_FUZZY : CLUSTER_PASS_LLOYD;

  for (gsize k = request->k_first, restart = 0; k <= request->k_last;)
    {
      const double work = estimate_work (pass->problem, k, restart);
      gsize n = 0;

      for (; n < pass->wave && k <= request->k_last; n++)
        {
          if (!start_run (pass, &self->runs[n], k, restart, drawn ? NULL : request->centres, error))
            return FALSE;
          restart = (restart + 1) % request->restarts;
          k += restart == 0;
        }
      if ((drawn && !cluster_seed_runs (pass, self->runs, n, work, error))
          || !cluster_iterate_runs (pass, kind, self->runs, n,
                                    estimate_work (pass->problem, k, restart), error))
        return FALSE;
      for (gsize i = 0; i < n; i++)
        keep_if_best (self, &self->runs[i]);
    }
  return TRUE;
}

/* Fuzzy runs know nothing of nearest centres. */
static gboolean
assign (Solver *self, ClusterFit *fits, gsize n, GError **error)
{
  for (gsize i = 0; i < n; i++)
    {
      if (!start_run (self->pass, &self->runs[i], fits[i].k, 0, fits[i].centres, error))
        return FALSE;
      self->runs[i].ended = TRUE;
    }
  if (!cluster_iterate_runs (self->pass, CLUSTER_PASS_LLOYD, self->runs, n, 0, error))
    return FALSE;
  for (gsize i = 0; i < n; i++)
    keep_assignment (self->pass, &self->runs[i], &fits[i]);
  return TRUE;
}

static gboolean
describe (ClusterPass *pass, ClusterFit *fits, gsize n, GError **error)
{
  const ClusterGrid grid = pass->frame.measures;
  const gsize skipped = pass->problem->rows->skipped;

  cluster_pass_begin (pass, CLUSTER_PASS_DESCRIBE);
  for (gsize i = 0; i < n; i++)
    {
      ClusterTask task = { fits[i].k, .last = TRUE };

      task.centres = cluster_pass_put_model (pass, fits[i].centres, fits[i].k);
      task.other = cluster_pass_put_values (pass, fits[i].means, fits[i].k * pass->frame.d);
      pass->outputs[i] =
          (ClusterOutput){ fits[i].labels + skipped,
                           fits[i].distances != NULL ? fits[i].distances + skipped : NULL };
      cluster_pass_add (pass, task);
    }
  if (!cluster_pass_run (pass, 0, error))
    return FALSE;

  const gint64 *sum = pass->sums;

  for (ClusterFit *fit = fits; fit < fits + n; fit++)
    for (gsize c = 0; c < fit->k; c++)
      {
        double *measures[CLUSTER_MEASURES] = { fit->inertias, fit->scatters, fit->spreads };

        for (gsize m = 0; m < CLUSTER_MEASURES; m++, sum += grid.limbs)
          measures[m][c] = cluster_sum_get (grid, sum);
      }
  return TRUE;
}

static gboolean
describe_all (Solver *self, GError **error)
{
  const gboolean fuzzy = self->pass->problem->request.method == CLUSTER_FUZZY;

  for (gsize first = 0; first < self->n_fits; first += self->pass->wave)
    {
      const gsize n = MIN (self->pass->wave, self->n_fits - first);

      if ((fuzzy && !assign (self, self->fits + first, n, error))
          || !describe (self->pass, self->fits + first, n, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
cluster_solve (const ClusterProblem *problem, ClusterFit *fits, GError **error)
{
  g_autoptr (ClusterPass) pass = cluster_pass_new (problem, error);

  if (pass == NULL)
    return FALSE;

  Solver self = { pass, fits, problem->request.k_last - problem->request.k_first + 1,
                  g_new0 (ClusterRun, pass->wave) };
  const gboolean ok =
      make_runs (&self, error) && run_all (&self, error) && describe_all (&self, error);

  free_runs (&self);
  return ok;
}
