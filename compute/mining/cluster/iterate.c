/* The iterations of k-means and of fuzzy c-means, for a wave of runs at once. */
#include "mining/cluster/run.h"

typedef struct
{
  const ClusterFrame *frame;
  const gint64 *totals;
  double *means;
} Means;

static void
get_some_means (gconstpointer data, gsize first, gsize end)
{
  const Means *self = data;
  const gsize d = self->frame->d;

  for (gsize c = first; c < end; c++)
    {
      const gint64 *sums = self->totals + c * cluster_lloyd_words (self->frame);

      for (gsize j = 0; j < d; j++)
        self->means[c * d + j] =
            cluster_sum_divide (self->frame->cells, sums + 1 + j, d, (double) MAX (sums[0], 1));
    }
}

void
cluster_get_means (const ClusterPass *pass, const gint64 *totals, gsize k, double *means)
{
  cluster_pass_share (pass, k, get_some_means, &(Means){ &pass->frame, totals, means });
}

static void
add_task (ClusterPass *pass, ClusterRun *run, gsize slot)
{
  ClusterTask task = { run->k, slot, .fresh = run->iterations == 0, .last = run->ended };

  if (pass->kind == CLUSTER_PASS_FUZZY)
    {
      task.centres = cluster_pass_put_values (pass, run->centres, run->k * pass->frame.d);
      task.other = cluster_pass_put_values (pass, run->gains, run->k);
    }
  else
    {
      task.centres = cluster_pass_put_model (pass, run->centres, run->k);
      if (!task.fresh && pass->frame.recalls)
        task.other = cluster_pass_put_model (pass, run->before, run->k);
    }
  run->results = cluster_pass_add (pass, task);
}

/* An assignment that equals the one before moves no centre, so the movement tells that too. */
static void
end_iteration (const ClusterPass *pass, ClusterRun *run, gboolean refilled)
{
  const gsize d = pass->frame.d;
  double movement = 0;

  for (gsize c = 0; c < run->k && movement <= pass->problem->settled; c++)
    movement += cluster_distance (run->before + c * d, 1, run->centres + c * d, d);
  run->iterations++;
  run->converged = !refilled && movement <= pass->problem->settled;
  run->ended = run->converged || run->iterations == pass->problem->request.max_iterations;
}

typedef struct
{
  const ClusterPass *pass;
  const ClusterRun *run;
} Moving;

/* Once the job is cancelled the centres stay put, and the run's next pass fails. */
static void
move_some_fuzzy (gconstpointer data, gsize first, gsize end)
{
  const Moving *self = data;
  const ClusterProblem *problem = self->pass->problem;
  const ClusterFrame *frame = &self->pass->frame;

  for (gsize c = first; c < end && assay_job_check (problem->job, NULL); c++)
    {
      cluster_sum_move_fuzzy (frame->weighted, self->run->results + c * cluster_fuzzy_words (frame),
                              problem->rows, self->run->centres + c * frame->d);
      self->run->gains[c] = 1;
    }
}

static void
take_fuzzy (const ClusterPass *pass, ClusterRun *run)
{
  const ClusterFrame *frame = &pass->frame;
  const gsize words = cluster_fuzzy_words (frame);
  gboolean again = FALSE;

  if (run->ended)
    {
      run->score = cluster_sum_get (frame->measures, run->results);
      run->partition_coefficient =
          cluster_sum_get (frame->measures, run->results + frame->measures.limbs)
          / (double) pass->problem->rows->total;
      run->measured = TRUE;
      return;
    }

  for (gsize c = 0; c < run->k; c++)
    again |= cluster_sum_raise_gain (frame->weighted, run->results + c * words, frame->d,
                                     &run->gains[c]);
  if (again)
    return;

  memcpy (run->before, run->centres, run->k * frame->d * sizeof (double));
  cluster_pass_share (pass, run->k, move_some_fuzzy, &(Moving){ pass, run });
  end_iteration (pass, run, FALSE);
}

typedef struct
{
  const ClusterRun *run;
  gsize words; /* Of a cluster. */
} Changes;

static void
add_changes (gconstpointer data, gsize first, gsize end)
{
  const Changes *self = data;

  for (gsize i = first * self->words, last = end * self->words; i < last; i++)
    self->run->totals[i] += self->run->results[i];
}

static void
take_lloyd (const ClusterPass *pass, ClusterRun *run)
{
  const gsize words = cluster_lloyd_words (&pass->frame);

  cluster_pass_share (pass, run->k, add_changes, &(Changes){ run, words });
  run->score = cluster_sum_get (pass->frame.measures, run->results + run->k * words);
  run->measured = run->ended;
}

static gboolean
move_to_means (ClusterPass *pass, ClusterRun *run, double work_after, GError **error)
{
  const gsize words = cluster_lloyd_words (&pass->frame);
  g_autofree gint64 *refilled = NULL;
  double *moved = run->before;

  for (gsize c = 0; c < run->k && refilled == NULL; c++)
    if (run->totals[c * words] == 0 && !(refilled = cluster_refill (pass, run, work_after, error)))
      return FALSE;

  cluster_get_means (pass, refilled != NULL ? refilled : run->totals, run->k, moved);
  run->before = run->centres;
  run->centres = moved;
  end_iteration (pass, run, refilled != NULL);
  return TRUE;
}

static double
estimate_work (const ClusterPass *pass, const ClusterRun *run)
{
  const ClusterRequest *request = &pass->problem->request;
  const double done = (double) run->iterations;
  const double expected = MAX (cluster_expect_passes (request), done * 1.5);
  const double left = run->ended ? 0 : MIN (expected, (double) request->max_iterations) - done;

  return left * (double) run->k * (double) pass->problem->rows->n;
}

gboolean
cluster_iterate_runs (ClusterPass *pass, ClusterPassKind kind, ClusterRun *runs, gsize n,
                      double work_after, GError **error)
{
  for (;;)
    {
      double work = work_after;

      cluster_pass_begin (pass, kind);
      for (gsize i = 0; i < n; i++)
        if (!runs[i].measured)
          {
            add_task (pass, &runs[i], i);
            work += estimate_work (pass, &runs[i]);
          }
      if (pass->n_tasks == 0)
        return TRUE;
      if (!cluster_pass_run (pass, work, error))
        return FALSE;

      /* All results are taken before a refill overwrites them. */
      for (gsize i = 0; i < n; i++)
        if (!runs[i].measured)
          (kind == CLUSTER_PASS_FUZZY ? take_fuzzy : take_lloyd) (pass, &runs[i]);
      for (gsize i = 0; i < n && kind == CLUSTER_PASS_LLOYD; i++)
        if (!runs[i].measured && !move_to_means (pass, &runs[i], work, error))
          return FALSE;
    }
}
