/* The searches of a batch on the GPU. A piece is a crowd of problems, or one large one, whose
 * points stay on the device while their searches go forward together, a step at a time. */
#include "regression/slopes/gpu-kernels.h"

#include "regression/slopes/devices.h"

/* Enough to fill a GPU, while one lane's host work hides behind another's kernels. The bound is on
 * the problems times the largest of them, which is the size of the grid. */
#define CROWD_POINTS (1 << 18)
#define CROWD_PROBLEMS 4096

enum
{
  X,
  Y,
  ITEMS,
  ORDERS,
  VALUES,
  REQUESTS,
  ANSWERS,
  N_BUFFERS
};

typedef struct
{
  AssayJob *job;
  SlopesMethod method;
  const RegressionBatch *batch;
} Plan;

typedef struct
{
  const Plan *plan;
  AssayWorker *worker;
  SlopesSearch *searches;
  gsize n, points;
  gsize sizes[N_BUFFERS];
  gpointer buffers[N_BUFFERS];

  /* On the host. */
  char *requests;   /* The tasks, then their streams, then their picks. */
  char *answers;    /* The tallies, then the values picked. */
  guint32 *counted; /* The order, then how many each point passed; at first, a column. */
} Crowd;

/* Gives the sum of what it adds. */
static gsize
add_sizes (SlopesMethod method, gsize n, gsize *sizes)
{
  const SlopesLimits limits = slopes_get_limits (method, n);
  const gsize own[N_BUFFERS] = {
    [X] = n * sizeof (double),
    [Y] = n * sizeof (double),
    [ITEMS] = 2 * n * sizeof (SlopesItem),
    [ORDERS] = 3 * n * sizeof (guint32),
    [VALUES] = limits.values * sizeof (SlopesValue),
    [REQUESTS] = sizeof (SlopesTask) + limits.streams * sizeof (SlopesStream)
                 + limits.picks * sizeof (SlopesPick),
    [ANSWERS] = sizeof (SlopesTally) + limits.picks * sizeof (double),
  };
  gsize sum = 0;

  for (int b = 0; b < N_BUFFERS; b++)
    {
      sizes[b] += own[b];
      sum += own[b];
    }
  return sum;
}

static gboolean
upload_column (Crowd *self, int column, GError **error)
{
  const RegressionProblem *problem = self->searches[0].problem;
  double *packed = (double *) self->counted;

  if (self->n == 1)
    return assay_worker_queue_copy (self->worker, self->buffers[column],
                                    column == X ? problem->x : problem->y, self->sizes[column],
                                    error);

  for (gsize p = 0; p < self->n; p++, packed += problem->n, problem++)
    memcpy (packed, column == X ? problem->x : problem->y, problem->n * sizeof *packed);
  return assay_worker_queue_copy (self->worker, self->buffers[column], self->counted,
                                  self->sizes[column], error);
}

/* Writes the requests for the searches' steps, and gives their size. */
static gsize
pack_requests (const Crowd *self, SlopesLaunch *launch)
{
  SlopesTask *tasks = (SlopesTask *) self->requests;
  SlopesStream *streams = (SlopesStream *) (tasks + self->n);
  gsize n_streams = 0, points = 0, values = 0;

  for (gsize p = 0; p < self->n; p++)
    {
      const SlopesSearch *search = &self->searches[p];
      const SlopesStep *step = &search->step;

      tasks[p] = (SlopesTask){ *step, search->problem->n, n_streams, points, values };
      memcpy (streams + n_streams, search->streams, step->n_streams * sizeof *streams);
      n_streams += step->n_streams;
      points += search->problem->n;
      values += search->limits.values;
      launch->most_values = MAX (launch->most_values, step->n_values);
      if (step->kind != SLOPES_DONE && step->kind != SLOPES_RESIDUALS)
        launch->most_sorted = MAX (launch->most_sorted, tasks[p].n);
    }

  SlopesPick *picks = (SlopesPick *) (streams + n_streams);
  for (gsize p = 0; p < self->n; p++)
    for (guint32 k = 0; k < tasks[p].step.n_picks; k++)
      {
        picks[launch->n_picks] = self->searches[p].picks[k];
        picks[launch->n_picks++].first += tasks[p].first_value;
      }

  launch->tasks = self->buffers[REQUESTS];
  launch->streams = (const SlopesStream *) (launch->tasks + self->n);
  launch->picks = (const SlopesPick *) (launch->streams + n_streams);
  return (char *) (picks + launch->n_picks) - self->requests;
}

static gboolean
any_step (const Crowd *self, gboolean is, SlopesKind kind)
{
  for (gsize p = 0; p < self->n; p++)
    if ((self->searches[p].step.kind == kind) == is)
      return TRUE;
  return FALSE;
}

static gboolean
do_steps (const Crowd *self, GError **error)
{
  AssayWorker *worker = self->worker;
  gpointer stream = assay_worker_get_stream (worker);
  SlopesItem *items = self->buffers[ITEMS];
  SlopesTally *tallies = self->buffers[ANSWERS];
  guint32 *orders = self->buffers[ORDERS];
  const gboolean by_point =
      self->plan->method == SLOPES_REPEATED_MEDIAN && any_step (self, TRUE, SLOPES_COUNT);
  SlopesLaunch launch = { .n_tasks = self->n,
                          .columns = { self->buffers[X], self->buffers[Y] },
                          .items = { items, items + self->points },
                          .base = orders,
                          .order = orders + self->points,
                          .passed = by_point ? orders + 2 * self->points : NULL,
                          .values = self->buffers[VALUES],
                          .tallies = tallies,
                          .picked = (double *) (tallies + self->n) };
  const gsize asked = pack_requests (self, &launch);
  const gsize answered = self->n * sizeof *tallies + launch.n_picks * sizeof (double);

  return assay_worker_queue_copy (worker, self->buffers[REQUESTS], self->requests, asked, error)
         && assay_gpu_check (slopes_launch_sort (&launch, stream), error)
         && assay_gpu_check (slopes_launch_pick (&launch, stream), error)
         && assay_worker_download (worker, self->answers, tallies, answered, error)
         && (!by_point
             || assay_worker_download (worker, self->counted, launch.order,
                                       2 * self->points * sizeof *orders, error));
}

static gboolean
advance_searches (const Crowd *self, GError **error)
{
  const SlopesTask *tasks = (const SlopesTask *) self->requests;
  const SlopesTally *tallies = (const SlopesTally *) self->answers;
  const double *picked = (const double *) (tallies + self->n);

  for (gsize p = 0; p < self->n; picked += tasks[p++].step.n_picks)
    {
      const guint32 *order = self->counted + tasks[p].first_point;
      const SlopesReply reply = { tallies[p], picked, order, order + self->points };

      if (tasks[p].step.kind != SLOPES_DONE
          && !slopes_search_advance (&self->searches[p], &reply, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
fit_crowd (Crowd *self, gsize first, GError **error)
{
  const Plan *plan = self->plan;

  for (gsize p = 0; p < self->n; p++)
    {
      const RegressionProblem *problem = &plan->batch->problems[first + p];

      if (!slopes_search_init (&self->searches[p], plan->job, plan->method, problem,
                               &plan->batch->fits[first + p], error))
        return FALSE;
      add_sizes (plan->method, problem->n, self->sizes);
      self->points += problem->n;
    }
  if (!assay_worker_reserve (self->worker, N_BUFFERS, self->sizes, self->buffers, error))
    return FALSE;

  self->requests = assay_worker_get_scratch (
      self->worker, self->sizes[REQUESTS] + self->sizes[ANSWERS] + self->sizes[X], error);
  if (self->requests == NULL)
    return FALSE;
  self->answers = self->requests + self->sizes[REQUESTS];
  self->counted = (guint32 *) (self->answers + self->sizes[ANSWERS]);

  if (!upload_column (self, X, error) || !upload_column (self, Y, error))
    return FALSE;
  while (any_step (self, FALSE, SLOPES_DONE))
    if (!do_steps (self, error) || !advance_searches (self, error))
      return FALSE;
  return TRUE;
}

/* Gives the end of the crowd that starts with this problem. */
static gsize
gather_crowd (const Plan *plan, gsize first, gsize end)
{
  const guint64 budget = assay_job_get_gpu_budget (plan->job);
  gsize sizes[N_BUFFERS] = { 0 }, bytes = 0, largest = 0, n = 0;

  for (; n < CROWD_PROBLEMS && first + n < end; n++)
    {
      const gsize points = plan->batch->problems[first + n].n;

      bytes += add_sizes (plan->method, points, sizes);
      largest = MAX (largest, points);
      if (n > 0 && (bytes > budget || (n + 1) * largest > CROWD_POINTS))
        break;
    }
  return first + n;
}

static gboolean
do_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const gsize end = piece->first + piece->count;
  gboolean ok = TRUE;

  for (gsize first = piece->first; ok && first < end;)
    {
      const gsize n = gather_crowd (data, first, end) - first;
      g_autofree SlopesSearch *searches = g_new0 (SlopesSearch, n);
      Crowd crowd = { data, worker, searches, n };

      ok = fit_crowd (&crowd, first, error);
      for (gsize p = 0; p < n; p++)
        slopes_search_clear (&searches[p]);
      first += n;
    }
  return ok;
}

gboolean
slopes_gpu_run_round (AssayJob *job, SlopesMethod method, const RegressionBatch *batch,
                      AssayRound round, GError **error)
{
  Plan plan = { job, method, batch };
  gsize crowds = 0;

  for (gsize first = 0; first < batch->n; crowds++)
    first = gather_crowd (&plan, first, batch->n);
  round.gpu_piece = (batch->n - 1) / MAX (crowds, 1) + 1;
  round.on_gpu = do_piece;
  round.gpu_data = &plan;
  return assay_job_run_round (job, &round, error);
}
