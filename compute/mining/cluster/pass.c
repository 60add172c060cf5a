#include "mining/cluster/pass.h"

#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "base/shared.h"
#include "engine/crew.h"
#include "engine/round.h"
#include "mining/cluster/devices.h"
#include "mining/cluster/draws.h"
#include "mining/cluster/filter.h"

/* Of a wave's centres and sums. With more, a pass is long enough not to need company. */
#define WAVE_BYTES ((gsize) 32 << 20)
#define MOST_RUNS 1024
#define TINY_WAVE 3

#define DOUBLE_COST 6

/* Cells of centres that are worth a thread of the crew. It then spins for a while, on cores that a
 * pass on the CPU wants. */
#define SHARED_CELLS 1000
#define SHARED_CELLS_BESIDE_CPU 65536

static gsize
get_head_size (const ClusterPass *self, gsize wave)
{
  return cluster_origin_size (self->frame.d) + cluster_align (wave * sizeof (ClusterTask));
}

gsize
cluster_pass_size_inputs (const ClusterPass *self, gsize wave)
{
  /* Whatever else a task has is no larger than a second model. */
  return get_head_size (self, wave)
         + wave * 2 * cluster_model_size (self->problem->request.k_last, self->frame.d);
}

gsize
cluster_pass_size_sums (const ClusterPass *self, gsize wave)
{
  const ClusterRequest *request = &self->problem->request;
  const ClusterTask task = { request->k_last, .trials = cluster_count_trials (request->k_last) };
  gsize words = 0;

  for (ClusterPassKind kind = 0; kind <= CLUSTER_PASS_DESCRIBE; kind++)
    if ((kind != CLUSTER_PASS_SEED || request->start == CLUSTER_START_PLUS_PLUS)
        && (kind != CLUSTER_PASS_FUZZY || request->method == CLUSTER_FUZZY))
      words = MAX (words, cluster_task_words (&self->frame, kind, &task));
  return wave * words * sizeof (gint64);
}

static gsize
get_widest_wave (const ClusterPass *self)
{
  const ClusterRequest *request = &self->problem->request;
  const gsize runs = (request->k_last - request->k_first + 1) * MIN (request->restarts, MOST_RUNS);
  const gsize fit =
      WAVE_BYTES / (cluster_pass_size_inputs (self, 1) + cluster_pass_size_sums (self, 1));

  return CLAMP (fit, 1, MIN (runs, assay_tiny_pieces () ? TINY_WAVE : MOST_RUNS));
}

ClusterPass *
cluster_pass_new (const ClusterProblem *problem, GError **error)
{
  g_autoptr (ClusterPass) self = g_new0 (ClusterPass, 1);
  const ClusterGrids *grids = &problem->grids;
  const MiningRows *rows = problem->rows;
  const gsize d = rows->d;
  const char *what = _ ("the centres");

  self->problem = problem;
  self->frame = (ClusterFrame){ d,
                                grids->cells,
                                grids->weighted,
                                grids->measures,
                                problem->request.fuzziness,
                                .scale = 1,
                                .error = cluster_filter_get_error (problem->job, d),
                                .first_row = rows->first };
  self->state_size =
      problem->request.start == CLUSTER_START_PLUS_PLUS ? sizeof (double) : sizeof (guint32);
  self->wave = get_widest_wave (self);

  if ((rows->n > 0 && !(self->devices = cluster_devices_new (self, error)))
      || !mining_rows_take_least (rows, problem->job, &self->wave, 1, error)
      || !(self->inputs = assay_alloc (cluster_pass_size_inputs (self, self->wave), 1, what, error))
      || !(self->sums = assay_alloc (cluster_pass_size_sums (self, self->wave), 1, what, error))
      || (rows->n > 0 && !cluster_filter_init (&self->frame, rows, (double *) self->inputs, error)))
    return NULL;
  self->tasks = (ClusterTask *) cluster_get_tasks (self->inputs, d);
  self->outputs = g_new0 (ClusterOutput, self->wave);
  return g_steal_pointer (&self);
}

void
cluster_pass_free (ClusterPass *self)
{
  g_clear_pointer (&self->devices, cluster_devices_free);
  g_free (self->outputs);
  g_free (self->inputs);
  g_free (self->sums);
  g_free (self);
}

void
cluster_pass_begin (ClusterPass *self, ClusterPassKind kind)
{
  self->kind = kind;
  self->n_tasks = self->words = 0;
  self->input_bytes = get_head_size (self, self->wave);
  if (self->devices != NULL)
    cluster_devices_divide (self->devices);
  self->frame.recalls = !self->frame.keeps_state || self->border != self->border_before;
}

gsize
cluster_pass_put_values (ClusterPass *self, const double *values, gsize count)
{
  const gsize at = self->input_bytes;

  memcpy (self->inputs + at, values, count * sizeof *values);
  self->input_bytes += cluster_align (count * sizeof *values);
  return at;
}

typedef struct
{
  ClusterRangeFunc func;
  gconstpointer data;
  gsize k, step;
} Ranges;

static gboolean
do_range (gpointer data, gsize index, GError **error)
{
  const Ranges *self = data;

  self->func (self->data, index * self->step, MIN ((index + 1) * self->step, self->k));
  return TRUE;
}

void
cluster_pass_share (const ClusterPass *self, gsize k, ClusterRangeFunc func, gconstpointer data)
{
  AssayJob *job = self->problem->job;
  const gsize cells = assay_job_uses_gpu (job) ? SHARED_CELLS : SHARED_CELLS_BESIDE_CPU;
  const gsize panels = assay_tiny_pieces () ? 1 : cells / CLUSTER_PANEL / self->frame.d + 1;
  Ranges ranges = { func, data, k, panels * CLUSTER_PANEL };

  assay_crew_share (assay_divide_up (k, ranges.step), assay_job_get_threads (job), do_range,
                    &ranges, NULL);
}

typedef struct
{
  const ClusterPass *pass;
  const double *centres;
  double balance;
  ClusterModel model;
} Writing;

static void
write_centres (gconstpointer data, gsize first, gsize end)
{
  const Writing *self = data;

  cluster_filter_write (&self->pass->frame, (const double *) self->pass->inputs, self->centres,
                        self->balance, first, end, &self->model);
}

gsize
cluster_pass_put_model (ClusterPass *self, const double *centres, gsize k)
{
  const gsize at = self->input_bytes;
  const Writing writing = {
    self, centres, cluster_filter_balance (&self->frame, (const double *) self->inputs, centres, k),
    cluster_get_model (self->inputs + at, k, self->frame.d)
  };

  cluster_pass_share (self, k, write_centres, &writing);
  self->input_bytes += cluster_model_size (k, self->frame.d);
  return at;
}

gsize
cluster_pass_put_joint_model (ClusterPass *self, const double *centres, gsize k, const double *more,
                              gsize n_more)
{
  const gsize d = self->frame.d;
  double *both = (double *) (self->inputs + self->input_bytes);

  /* A model starts with its centres, so it can be made around them. */
  memcpy (both, centres, k * d * sizeof *both);
  memcpy (both + k * d, more, n_more * d * sizeof *both);
  return cluster_pass_put_model (self, both, k + n_more);
}

const gint64 *
cluster_pass_add (ClusterPass *self, ClusterTask task)
{
  task.sums = self->words;
  self->words += cluster_task_words (&self->frame, self->kind, &task);
  self->tasks[self->n_tasks++] = task;
  return self->sums + task.sums;
}

static double
count_centres (const ClusterPass *self)
{
  double centres = 0;

  for (gsize t = 0; t < self->n_tasks; t++)
    centres += (double) (self->tasks[t].k + self->tasks[t].trials);
  return centres;
}

double
cluster_pass_get_cost (const ClusterPass *self)
{
  const gboolean filtered = self->kind == CLUSTER_PASS_LLOYD || self->kind == CLUSTER_PASS_DESCRIBE;

  return count_centres (self) * (filtered ? 1 : DOUBLE_COST) + (double) self->n_tasks * DOUBLE_COST;
}

/* Moves this rank's part of each pool behind those of the ranks before, with zeros around it, so
 * that pools add up like all else. */
static gboolean
line_up_pools (ClusterPass *self, GError **error)
{
  const MiningRows *rows = self->problem->rows;
  g_autofree gint64 *own = g_new (gint64, self->n_tasks);

  for (gsize t = 0; t < self->n_tasks; t++)
    own[t] = self->sums[self->tasks[t].sums];

  g_autofree gint64 *counts =
      mining_rows_gather_parts (rows, self->problem->job, own, self->n_tasks * sizeof *own, error);

  for (gsize t = 0; counts != NULL && t < self->n_tasks; t++)
    {
      gint64 *pairs = self->sums + self->tasks[t].sums + 1, before = 0;

      for (guint part = 0; part < rows->part; part++)
        before += counts[part * self->n_tasks + t];
      if (before + own[t] > CLUSTER_POOL)
        continue;
      memmove (pairs + 2 * before, pairs, 2 * own[t] * sizeof *pairs);
      memset (pairs, 0, 2 * before * sizeof *pairs);
    }
  return counts != NULL;
}

gboolean
cluster_pass_run (ClusterPass *self, double work_after, GError **error)
{
  const ClusterProblem *problem = self->problem;
  const double work = (double) problem->rows->n * count_centres (self);

  assay_job_set_stage (problem->job,
                       self->kind == CLUSTER_PASS_SEED ? _ ("Choosing starts")
                                                       : C_ ("progress", "Clustering"),
                       work + work_after + problem->work_after);
  if (self->devices != NULL
          ? !cluster_devices_run (self->devices, work, error)
          : !cluster_clear (problem->job, self->sums, self->words * sizeof *self->sums, error))
    return FALSE;
  return (self->kind != CLUSTER_PASS_SEED || line_up_pools (self, error))
         && mining_rows_add_up (problem->rows, problem->job, self->sums, self->words, error);
}

/* A count beyond the pool's size tells of its overflow. */
static void
merge_pool (gint64 *pool, const gint64 *more)
{
  if (pool[0] + more[0] <= CLUSTER_POOL)
    memcpy (pool + 1 + 2 * pool[0], more + 1, 2 * more[0] * sizeof *pool);
  pool[0] += more[0];
}

void
cluster_pass_merge (ClusterPass *self, const gint64 *more)
{
  gint64 *sums = self->sums;

  for (const ClusterTask *task = self->tasks; task < self->tasks + self->n_tasks; task++)
    {
      const gsize end = task->sums + cluster_task_words (&self->frame, self->kind, task);
      gsize word = task->sums;

      if (self->kind == CLUSTER_PASS_SEED)
        {
          merge_pool (sums + word, more + word);
          word += CLUSTER_POOL_WORDS;
        }
      for (; word < end; word++)
        sums[word] += more[word];
    }
}
