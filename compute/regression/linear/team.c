#include "regression/linear/team.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/round.h"

/* Less work than this does not repay starting and waking threads. */
#define SECONDS_FOR_THREADS 1e-3
#define BLOCKS_FOR_THREADS 4

#define SECONDS_IN_A_PIECE 2e-4

typedef struct
{
  const RegressionTasks *tasks;
  AssayJob *job;
  double long_seconds; /* A longer task has all the threads to itself. */
} Sharing;

static gboolean
is_long (const Sharing *self, gsize index)
{
  return self->tasks->estimate (self->tasks->data, index) > self->long_seconds;
}

static gboolean
run_short_tasks (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Sharing *self = data;
  const RegressionTeam alone = { self->job, FALSE };

  for (gsize i = piece->first; i < piece->first + piece->count; i++)
    if (!is_long (self, i) && !self->tasks->run (self->tasks->data, i, &alone, error))
      return FALSE;
  return TRUE;
}

static gboolean
run_in_turn (const RegressionTeam *team, const RegressionTasks *tasks, GError **error)
{
  for (gsize i = 0; i < tasks->n; i++)
    if (!assay_job_check (team->job, error) || !tasks->run (tasks->data, i, team, error))
      return FALSE;
  assay_job_advance (team->job, tasks->work);
  return TRUE;
}

gboolean
regression_team_share (const RegressionTeam *team, const RegressionTasks *tasks, GError **error)
{
  if (!team->threaded)
    return run_in_turn (team, tasks, error);

  const double least = assay_tiny_pieces () ? 0 : SECONDS_FOR_THREADS;
  double seconds = 0;

  for (gsize i = 0; i < tasks->n; i++)
    seconds += tasks->estimate (tasks->data, i);

  const double fair_share = seconds / assay_job_get_threads (team->job);
  Sharing sharing = { tasks, team->job, MAX (least, 1.5 * fair_share) };
  AssayRound round = { .units = tasks->n,
                       .work = tasks->work,
                       .cpu_piece = tasks->n,
                       .on_cpu = run_short_tasks,
                       .data = &sharing };
  gsize n_short = tasks->n;

  for (gsize i = 0; i < tasks->n; i++)
    if (is_long (&sharing, i))
      {
        if (!tasks->run (tasks->data, i, team, error))
          return FALSE;
        assay_job_advance (team->job, tasks->work / tasks->n);
        round.work -= tasks->work / tasks->n;
        seconds -= tasks->estimate (tasks->data, i);
        n_short--;
      }

  if (seconds > SECONDS_FOR_THREADS)
    round.cpu_piece = (gsize) (tasks->n * SECONDS_IN_A_PIECE / seconds);
  return n_short == 0 || assay_job_run_round (team->job, &round, error);
}

typedef struct
{
  const RegressionPass *pass;
  double *partials;
} Passing;

static void
visit_block (const Passing *self, gsize block)
{
  const RegressionPass *pass = self->pass;
  const gsize first = block * REGRESSION_BLOCK;

  pass->visit (pass->data, first, MIN (first + REGRESSION_BLOCK, pass->rows),
               self->partials + block * pass->width);
}

static gboolean
visit_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  for (gsize i = 0; i < piece->count; i++)
    visit_block (data, piece->first + i);
  return TRUE;
}

static gboolean
visit_all (const RegressionTeam *team, Passing *passing, gsize blocks, GError **error)
{
  const AssayRound round = { .units = blocks,
                             .cpu_piece = blocks < BLOCKS_FOR_THREADS ? blocks : 1,
                             .on_cpu = visit_piece,
                             .data = passing };

  if (team->threaded)
    return assay_job_run_round (team->job, &round, error);

  for (gsize block = 0; block < blocks; block++)
    {
      if (!assay_job_check (team->job, error))
        return FALSE;
      visit_block (passing, block);
    }
  return TRUE;
}

gboolean
regression_team_pass (const RegressionTeam *team, const RegressionPass *pass, double *total,
                      GError **error)
{
  const gsize blocks = regression_count_blocks (pass->rows), width = pass->width;

  if (blocks <= 1)
    {
      for (gsize i = 0; i < width; i++)
        total[i] = 0;
      pass->visit (pass->data, 0, pass->rows, total);
      return TRUE;
    }

  g_autofree double *partials = assay_new (double, (blocks * width), _ ("partial results"), error);

  if (partials == NULL || !visit_all (team, &(Passing){ pass, partials }, blocks, error))
    return FALSE;
  if (width == 0)
    return TRUE;

  memcpy (total, partials, width * sizeof (double));
  for (gsize block = 1; block < blocks; block++)
    if (pass->merge != NULL)
      pass->merge (pass->data, total, partials + block * width);
    else
      for (gsize i = 0; i < width; i++)
        total[i] += partials[block * width + i];
  return TRUE;
}
