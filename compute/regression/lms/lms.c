#include "regression/lms/lms.h"

#include <glib/gi18n-lib.h>

#include "base/format.h"
#include "regression/lms/search.h"

/* From this size on a problem gets a guess from a sample, and all threads for its search. */
#define LARGE_ROWS 20000
#define SAMPLE_ROWS 1000

#define SECONDS_TO_SORT_A_ROW 1e-7

/* Of the problems that a GPU searches at once. */
#define ROWS_IN_GPU_PIECE 250000

typedef struct
{
  AssayJob *job;
  const RegressionBatch *batch;
  LmsCloud *clouds;
  LmsQuest *quests;
  LmsReport report;
  gboolean large_are_done;
} Work;

static gboolean
is_large (const RegressionProblem *problem)
{
  return problem->n >= (assay_tiny_pieces () ? 100 : LARGE_ROWS);
}

static gboolean
has_finite_values (const LmsCloud *cloud)
{
  return cloud->farthest.y + cloud->slopes.high * cloud->farthest.x < 1e300;
}

static gboolean
guess_from_sample (LmsCloud *cloud, const RegressionTeam *team, GError **error)
{
  double x[SAMPLE_ROWS], y[SAMPLE_ROWS];
  const RegressionProblem sample =
      lms_cloud_sample (cloud, MIN (SAMPLE_ROWS, cloud->rows / 4), x, y);
  g_auto (LmsCloud) few = { 0 };
  LmsQuest quest = { &few };

  if (!lms_cloud_init (&few, &sample, team, error))
    return FALSE;
  if (!has_finite_values (&few))
    return TRUE;
  return lms_cloud_find_gentlest (&few, team, error) && lms_cloud_sketch (&few, team, error)
         && lms_search_on_cpu (&quest, team->job, FALSE, LMS_REPORT_NOTHING, error)
         && (!quest.rough || lms_cloud_settle (&few, &quest.answer, team, error))
         && lms_cloud_set_guess (cloud, quest.answer, team, error);
}

static double
estimate_preparing (gconstpointer data, gsize index)
{
  return SECONDS_TO_SORT_A_ROW * (double) ((const Work *) data)->batch->problems[index].n;
}

static gboolean
prepare (gpointer data, gsize index, const RegressionTeam *team, GError **error)
{
  const Work *self = data;
  const RegressionProblem *problem = &self->batch->problems[index];
  LmsCloud *cloud = &self->clouds[index];

  if (problem->n > REGRESSION_LMS_MAX_ROWS)
    return assay_fail (error, ASSAY_ERROR_INPUT, _ ("--method lms takes at most %s rows."),
                       assay_format_count (REGRESSION_LMS_MAX_ROWS).text);
  if (!lms_cloud_init (cloud, problem, team, error))
    return FALSE;
  if (!has_finite_values (cloud))
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("The values span too many orders of magnitude for --method lms. "
                          "Remove the wildest, or fit logarithms with --log."));

  self->quests[index].cloud = cloud;
  return (!is_large (problem) || guess_from_sample (cloud, team, error))
         && lms_cloud_find_gentlest (cloud, team, error) && lms_cloud_sketch (cloud, team, error);
}

static double
estimate_settling (gconstpointer data, gsize index)
{
  return ((const Work *) data)->quests[index].rough ? 2 * estimate_preparing (data, index) : 0;
}

static gboolean
settle (gpointer data, gsize index, const RegressionTeam *team, GError **error)
{
  LmsQuest *quest = &((const Work *) data)->quests[index];

  return !quest->rough || lms_cloud_settle (quest->cloud, &quest->answer, team, error);
}

static gboolean
search_alone (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Work *self = data;

  return (self->large_are_done && is_large (&self->batch->problems[piece->first]))
         || lms_search_on_cpu (&self->quests[piece->first], self->job, FALSE, self->report, error);
}

#ifdef ASSAY_WITH_CUDA
static gboolean
search_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Work *self = data;

  return lms_search_on_gpu (self->quests + piece->first, piece->count, self->job, worker,
                            self->report, error);
}
#endif

static gboolean
search_all (Work *self, GError **error)
{
  const RegressionBatch *batch = self->batch;
  AssayRound round = { .units = batch->n, .on_cpu = search_alone, .data = self, .portable = TRUE };

#ifdef ASSAY_WITH_CUDA
  gsize largest = 1;

  for (gsize p = 0; p < batch->n; p++)
    largest = MAX (largest, batch->problems[p].n);
  round.gpu_piece = ROWS_IN_GPU_PIECE / largest;
  round.on_gpu = search_piece;
#endif

  self->large_are_done = !assay_job_uses_gpu (self->job);
  for (gsize p = 0; p < batch->n && self->large_are_done; p++)
    if (is_large (&batch->problems[p])
        && !lms_search_on_cpu (&self->quests[p], self->job, TRUE, self->report, error))
      return FALSE;
  return assay_job_run_round (self->job, &round, error);
}

gboolean
regression_lms (AssayJob *job, const RegressionBatch *batch, GError **error)
{
  g_autofree LmsCloud *clouds = g_new0 (LmsCloud, batch->n);
  g_autofree LmsQuest *quests = g_new0 (LmsQuest, batch->n);
  Work work = { job, batch, clouds, quests, batch->n == 1 ? LMS_REPORT_GAP : LMS_REPORT_WORK };
  const RegressionTeam team = { job, TRUE };
  const RegressionTasks preparing = { batch->n, estimate_preparing, prepare, &work };
  const RegressionTasks settling = { batch->n, estimate_settling, settle, &work };
  const gboolean ok = regression_team_share (&team, &preparing, error) && search_all (&work, error)
                      && regression_team_share (&team, &settling, error);

  for (gsize p = 0; p < batch->n; p++)
    {
      const LmsLine line = quests[p].answer;

      batch->fits[p].intercept = line.intercept;
      batch->fits[p].slopes[0] = line.slope;
      batch->fits[p].objective = (line.width / 2) * (line.width / 2);
      batch->fits[p].exact = TRUE;
      lms_cloud_clear (&clouds[p]);
    }
  return ok;
}

AssayCost
regression_lms_estimate (gsize n, guint predictors, gsize problems, gsize starts)
{
  const double rows = (double) n, count = (double) problems, boxes = sqrt (rows);
  const double waiting = 6e-4 + 1.2e-5 * sqrt (MIN (rows, LARGE_ROWS));

  return (AssayCost){ count * (boxes * 1.2e-5 + rows * 2.4e-7),
                      waiting + count * (boxes * 1.1e-6 + rows * 1.8e-8) };
}
