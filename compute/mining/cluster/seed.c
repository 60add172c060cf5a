/* Greedy k-means++ at one pass a centre. The pass that tries the candidates for one centre also
 * pools the few rows that could arrive early in the race for the next (draws.h). Choosing a
 * candidate only lowers their D and so delays them: if enough still arrive before the horizon,
 * they are the winners among all rows. If not, a pass without candidates makes a new pool. */
#include <math.h>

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

/* The run's `before` is free until it iterates, and holds the candidates. */
static gboolean
add_task (Seeding *self, ClusterPass *pass, gsize slot, GError **error)
{
  ClusterRun *run = self->run;
  const gsize d = pass->frame.d, known = pass->frame.keeps_state ? self->known : 0;
  const gsize step = self->chosen + (self->trials > 0);

  if (!mining_rows_gather (pass->problem->rows, self->candidates, self->trials, run->before, d, 1,
                           error))
    return FALSE;
  self->horizon = step < run->k ? self->arrivals / self->total : 0;
  self->known = self->chosen;

  ClusterTask task = { self->chosen - known, slot, .fresh = known == 0 };

  task.centres = cluster_pass_put_values (pass, run->centres + known * d, task.k * d);
  task.other = cluster_pass_put_values (pass, run->before, self->trials * d);
  task.trials = self->trials;
  task.key = get_key (self, pass, step);
  task.horizon = self->horizon;
  run->results = cluster_pass_add (pass, task);
  return TRUE;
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

static gboolean
draw_candidates (Seeding *self, const ClusterPass *pass, GError **error)
{
  const gint64 *pool = self->run->results;
  const gsize d = pass->frame.d, n = pool[0] <= CLUSTER_POOL ? pool[0] : 0;
  const gsize trials = cluster_count_trials (self->run->k);
  const double *newest = self->run->centres + (self->chosen - 1) * d;
  double *row = self->run->before;
  ClusterRunner runners[CLUSTER_POOL];

  for (gsize i = 0; i < n; i++)
    {
      const gsize index = pool[1 + 2 * i];

      if (!mining_rows_gather (pass->problem->rows, &index, 1, row, 0, 1, error))
        return FALSE;
      runners[i] = (ClusterRunner){ index, fmin (cluster_from_bits (pool[2 + 2 * i]),
                                                 cluster_distance (row, 1, newest, d)) };
    }

  const gboolean drawn =
      cluster_race (get_key (self, pass, self->chosen), runners, n, trials, self->candidates)
      <= self->horizon * SAFE_SHARE;

  if (drawn)
    self->arrivals = ARRIVALS;
  else if (self->trials == 0)
    self->arrivals *= pool[0] > CLUSTER_POOL ? 0.7 : 1.5;
  self->trials = drawn ? trials : 0;
  return TRUE;
}

static gboolean
is_live (const Seeding *self)
{
  return self->chosen < self->run->k;
}

gboolean
cluster_seed_runs (ClusterPass *pass, ClusterRun *runs, gsize n, double work_after, GError **error)
{
  const gsize rows = pass->problem->rows->n;
  g_autofree Seeding *seedings = g_new (Seeding, n);

  for (gsize i = 0; i < n; i++)
    {
      seedings[i] = (Seeding){ &runs[i], .total = INFINITY, .arrivals = ARRIVALS, .trials = 1 };
      seedings[i].candidates[0] = cluster_draw_first (get_key (&seedings[i], pass, 0), rows);
    }

  for (;;)
    {
      double centres_left = 0;

      cluster_pass_begin (pass, CLUSTER_PASS_SEED);
      for (Seeding *s = seedings; s < seedings + n; s++)
        {
          centres_left += (double) ((s->run->k - s->chosen) * cluster_count_trials (s->run->k));
          if (is_live (s) && !add_task (s, pass, s - seedings, error))
            return FALSE;
        }
      if (pass->n_tasks == 0)
        return TRUE;
      if (!cluster_pass_run (pass, work_after + centres_left * (double) rows, error))
        return FALSE;

      for (Seeding *s = seedings; s < seedings + n; s++)
        {
          if (is_live (s) && s->trials > 0)
            choose_candidate (s, &pass->frame);
          if (is_live (s) && !draw_candidates (s, pass, error))
            return FALSE;
        }
    }
}
