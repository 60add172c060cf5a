/* Greedy k-means++ at one pass a centre. The pass that tries the candidates for one centre also
 * pools the few rows that could arrive early in the race for the next (draws.h). Choosing a
 * candidate only lowers their D and so delays them: if enough still arrive before the horizon,
 * they are the winners among all rows. If not, a pass without candidates makes a new pool. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/memory.h"
#include "mining/cluster/draws.h"
#include "mining/cluster/run.h"

/* The arrivals expected before the horizon: well above the trials, and well below CLUSTER_POOL. */
#define ARRIVALS 40.0

/* Keeps rounding at the horizon out of the result. */
#define SAFE_SHARE 0.999

#define MOST_TRIALS 32

typedef struct
{
  ClusterRun *run;
  gsize chosen, known; /* Centres, and those of them that the rows' state takes in. */
  double total;        /* Of D to the chosen centres. */
  double arrivals, horizon;
  gsize trials;
  gsize candidates[MOST_TRIALS];
} Seeding;

static guint64
get_key (const Seeding *self, const ClusterPass *pass, gsize step)
{
  return cluster_draw_key (assay_job_get_seed (pass->problem->job), self->run->k,
                           self->run->restart, step);
}

static gboolean
is_live (const Seeding *self)
{
  return self->chosen < self->run->k;
}

/* A run's `before` is free until it iterates, and holds the candidates. */
static gboolean
collect_candidates (const Seeding *seedings, gsize n, const ClusterProblem *problem, GError **error)
{
  const gsize d = problem->rows->d;
  g_autofree gsize *indices = g_new (gsize, n * MOST_TRIALS);
  gsize count = 0;

  for (const Seeding *s = seedings; s < seedings + n; s++)
    for (gsize t = 0; is_live (s) && t < s->trials; t++)
      indices[count++] = s->candidates[t];

  g_autofree double *values = assay_new (double, count *d, _ ("the centres"), error);
  const double *next = values;

  if (values == NULL
      || !mining_rows_collect (problem->rows, problem->job, indices, count, values, error))
    return FALSE;
  for (const Seeding *s = seedings; s < seedings + n; s++)
    if (is_live (s))
      {
        memcpy (s->run->before, next, s->trials * d * sizeof *next);
        next += s->trials * d;
      }
  return TRUE;
}

static void
add_task (Seeding *self, ClusterPass *pass, gsize slot)
{
  ClusterRun *run = self->run;
  const gsize d = pass->frame.d, known = pass->frame.recalls ? 0 : self->known;
  const gsize step = self->chosen + (self->trials > 0);

  self->horizon = step < run->k ? self->arrivals / self->total : 0;
  self->known = self->chosen;

  ClusterTask task = { self->chosen - known, slot, .fresh = known == 0 };

  task.centres = cluster_pass_put_joint_model (pass, run->centres + known * d, task.k, run->before,
                                               self->trials);
  task.other = task.centres + task.k * d * sizeof (double);
  task.trials = self->trials;
  task.key = get_key (self, pass, step);
  task.horizon = self->horizon;
  run->results = cluster_pass_add (pass, task);
}

static void
choose_candidate (Seeding *self, const ClusterFrame *frame)
{
  const ClusterRun *run = self->run;
  const gsize size = frame->d * sizeof (double);
  gsize best = 0;

  self->total = INFINITY;
  for (gsize t = 0; t < self->trials; t++)
    {
      const double total = cluster_sum_get (frame->measures, run->results + CLUSTER_POOL_WORDS
                                                                 + t * frame->measures.limbs);

      best = total < self->total ? t : best;
      self->total = MIN (self->total, total);
    }
  memcpy (run->centres + self->chosen++ * frame->d, run->before + best * frame->d, size);
  while (self->total < CLUSTER_LEAST_TOTAL && self->chosen < run->k)
    memcpy (run->centres + self->chosen++ * frame->d, run->centres, size);
}

static gsize
count_pool (const Seeding *self)
{
  return self->run->results[0] <= CLUSTER_POOL ? self->run->results[0] : 0;
}

/* D to the newest centre, for those rows of the pool that this rank has. */
static gboolean
measure_pool (const Seeding *self, const MiningRows *rows, double *distances, GError **error)
{
  const double *newest = self->run->centres + (self->chosen - 1) * rows->d;
  double *row = self->run->before;

  for (gsize i = 0; i < count_pool (self); i++)
    {
      const gsize index = self->run->results[1 + 2 * i], own = index - rows->first;

      if (!mining_rows_hold (rows, index))
        continue;
      if (!mining_rows_gather (rows, &own, 1, row, 0, 1, error))
        return FALSE;
      distances[i] = cluster_distance (row, 1, newest, rows->d);
    }
  return TRUE;
}

static void
draw_candidates (Seeding *self, const ClusterPass *pass, const double *distances)
{
  const gint64 *pool = self->run->results;
  const gsize n = count_pool (self), trials = cluster_count_trials (self->run->k);
  ClusterRunner runners[CLUSTER_POOL];

  for (gsize i = 0; i < n; i++)
    runners[i] = (ClusterRunner){ pool[1 + 2 * i],
                                  fmin (cluster_from_bits (pool[2 + 2 * i]), distances[i]) };

  const gboolean drawn =
      cluster_race (get_key (self, pass, self->chosen), runners, n, trials, self->candidates)
      <= self->horizon * SAFE_SHARE;

  if (drawn)
    self->arrivals = ARRIVALS;
  else if (self->trials == 0)
    self->arrivals *= pool[0] > CLUSTER_POOL ? 0.7 : 1.5;
  self->trials = drawn ? trials : 0;
}

static gboolean
take_results (Seeding *seedings, gsize n, const ClusterPass *pass, GError **error)
{
  const ClusterProblem *problem = pass->problem;
  g_autofree double *distances = g_new0 (double, n *CLUSTER_POOL);

  for (gsize i = 0; i < n; i++)
    {
      if (is_live (&seedings[i]) && seedings[i].trials > 0)
        choose_candidate (&seedings[i], &pass->frame);
      if (is_live (&seedings[i])
          && !measure_pool (&seedings[i], problem->rows, distances + i * CLUSTER_POOL, error))
        return FALSE;
    }
  if (!mining_rows_add_up (problem->rows, problem->job, distances, n * CLUSTER_POOL, error))
    return FALSE;
  for (gsize i = 0; i < n; i++)
    if (is_live (&seedings[i]))
      draw_candidates (&seedings[i], pass, distances + i * CLUSTER_POOL);
  return TRUE;
}

gboolean
cluster_seed_runs (ClusterPass *pass, ClusterRun *runs, gsize n, double work_after, GError **error)
{
  const MiningRows *rows = pass->problem->rows;
  g_autofree Seeding *seedings = g_new (Seeding, n);

  for (gsize i = 0; i < n; i++)
    {
      seedings[i] = (Seeding){ &runs[i], .total = INFINITY, .arrivals = ARRIVALS, .trials = 1 };
      seedings[i].candidates[0] = cluster_draw_first (get_key (&seedings[i], pass, 0), rows->total);
    }

  for (;;)
    {
      double centres_left = 0;

      for (const Seeding *s = seedings; s < seedings + n; s++)
        centres_left += (double) ((s->run->k - s->chosen) * cluster_count_trials (s->run->k));
      if (centres_left == 0)
        return TRUE;
      if (!collect_candidates (seedings, n, pass->problem, error))
        return FALSE;

      cluster_pass_begin (pass, CLUSTER_PASS_SEED);
      for (gsize i = 0; i < n; i++)
        if (is_live (&seedings[i]))
          add_task (&seedings[i], pass, i);
      if (!cluster_pass_run (pass, work_after + centres_left * (double) rows->n, error)
          || !take_results (seedings, n, pass, error))
        return FALSE;
    }
}
