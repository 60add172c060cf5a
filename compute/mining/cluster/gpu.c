/* Passes on the GPUs: a round with one piece for each lane of the plan. */
#include "mining/cluster/gpu.h"

#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "engine/placement.h"
#include "engine/round.h"
#include "mining/cluster/gpu-plan.h"

/* Multiplications in a launch: some milliseconds. */
#define LAUNCH_COST 1e11

typedef struct
{
  ClusterPlan plan;
  gint64 *sums; /* Of the lanes after the first, as they come back. */
  gboolean loaded;
  double work;
} Gpus;

/* A lane in the pass in hand. */
typedef struct
{
  ClusterPass *pass;
  const Gpus *gpus;
  AssayWorker *worker;
  gpointer buffers[CLUSTER_N_BUFFERS];
  gsize first, end; /* Its rows. */
} Lane;

typedef struct
{
  const MiningRows *rows;
  gsize first, end, slab_rows;
} Slabs;

static gboolean
fill_slabs (gpointer data, gsize offset, gsize bytes, gpointer staging, GError **error)
{
  const Slabs *self = data;
  const gsize d = self->rows->d, end = (offset + bytes) / sizeof (double);
  double *values = staging;

  for (gsize cell = offset / sizeof (double), count; cell < end; cell += count, values += count)
    {
      const gsize strip = cell / self->slab_rows, within = cell % self->slab_rows;
      const gsize row = MIN (self->first + strip / d * self->slab_rows + within, self->end);

      count = MIN (self->slab_rows - within, end - cell);

      const gsize real = MIN (count, self->end - row);

      if (!mining_rows_read_column (self->rows, strip % d, row, real, values, error))
        return FALSE;
      memset (values + real, 0, (count - real) * sizeof *values);
    }
  return TRUE;
}

static gboolean
upload_rows (const Lane *self, ClusterBuffer buffer, gsize first, gsize end, GError **error)
{
  Slabs slabs = { self->pass->problem->rows, first, end, self->gpus->plan.slab_rows };
  const gsize rows = (end - first + slabs.slab_rows - 1) / slabs.slab_rows * slabs.slab_rows;

  return (buffer == CLUSTER_BUFFER_TILE ? assay_worker_queue_upload : assay_worker_upload_with) (
      self->worker, self->buffers[buffer], rows * slabs.rows->d * sizeof (double),
      CLUSTER_GROUP * sizeof (double), fill_slabs, &slabs, error);
}

static gboolean
launch_tasks (const Lane *self, ClusterLaunch *launch, gsize first, gsize count, GError **error)
{
  static int (*const launchers[]) (const ClusterLaunch *, void *) = {
    [CLUSTER_PASS_SEED] = cluster_launch_seed,
    [CLUSTER_PASS_LLOYD] = cluster_launch_lloyd,
    [CLUSTER_PASS_FUZZY] = cluster_launch_fuzzy,
    [CLUSTER_PASS_DESCRIBE] = cluster_launch_describe,
  };
  const ClusterPass *pass = self->pass;

  launch->first_task = first;
  launch->n_tasks = count;
  launch->most_k = launch->most_words = 0;
  for (const ClusterTask *task = pass->tasks + first; task < pass->tasks + first + count; task++)
    {
      launch->most_k = MAX (launch->most_k, task->k);
      launch->most_words =
          MAX (launch->most_words, cluster_task_words (&pass->frame, pass->kind, task));
    }
  return assay_worker_check_launch (
      self->worker, launchers[pass->kind](launch, assay_worker_get_stream (self->worker)), error);
}

static gboolean
describe_rows (const Lane *self, ClusterLaunch *launch, GError **error)
{
  for (gsize t = 0; t < self->pass->n_tasks; t++)
    {
      const ClusterOutput *output = &self->pass->outputs[t];

      if (!launch_tasks (self, launch, t, 1, error)
          || !assay_worker_download (self->worker, output->labels + launch->first_row,
                                     launch->labels, launch->rows * sizeof (guint32), error)
          || (output->distances != NULL
              && !assay_worker_download (self->worker, output->distances + launch->first_row,
                                         launch->distances, launch->rows * sizeof (double), error)))
        return FALSE;
    }
  return TRUE;
}

static gsize
get_launch_rows (const Lane *self)
{
  const ClusterPlan *plan = &self->gpus->plan;
  const double slab_cost =
      cluster_pass_get_cost (self->pass) * (double) (plan->slab_rows * (self->pass->frame.d + 8));
  const gsize slabs = assay_tiny_pieces () ? 1 : (gsize) MAX (LAUNCH_COST / slab_cost, 1);
  const gsize rows = slabs * plan->slab_rows;

  return self->pass->kind == CLUSTER_PASS_DESCRIBE ? MIN (rows, plan->output_rows) : rows;
}

/* For rows that are in `buffer`. The last launch is not waited for. */
static gboolean
compute_rows (const Lane *self, ClusterBuffer buffer, gsize first, gsize end, GError **error)
{
  const ClusterPass *pass = self->pass;
  const gsize step = get_launch_rows (self);
  const gsize state_size = pass->kind == CLUSTER_PASS_SEED ? sizeof (double) : sizeof (guint32);
  ClusterLaunch launch = {
    .frame = pass->frame,
    .inputs = self->buffers[CLUSTER_BUFFER_INPUTS],
    .sums = self->buffers[CLUSTER_BUFFER_SUMS],
    .slab_rows = self->gpus->plan.slab_rows,
    .slot_bytes = self->gpus->plan.share * pass->state_size,
    .labels = self->buffers[CLUSTER_BUFFER_LABELS],
    .distances = self->buffers[CLUSTER_BUFFER_DISTANCES],
    .multiprocessors =
        assay_placement_find_gpu (assay_worker_get_gpu (self->worker))->multiprocessors,
  };

  for (gsize done = 0; first + done < end; done += step)
    {
      launch.first_row = first + done;
      launch.rows = MIN (step, end - launch.first_row);
      launch.cells = (const double *) self->buffers[buffer] + done * pass->frame.d;
      if (pass->frame.keeps_state)
        launch.state = (char *) self->buffers[CLUSTER_BUFFER_STATE] + done * state_size;

      if ((done > 0 && !assay_worker_wait (self->worker, error))
          || !assay_worker_check (self->worker, error)
          || !(pass->kind == CLUSTER_PASS_DESCRIBE
                   ? describe_rows (self, &launch, error)
                   : launch_tasks (self, &launch, 0, pass->n_tasks, error)))
        return FALSE;
      assay_job_advance (pass->problem->job,
                         self->gpus->work * (double) launch.rows / (double) pass->problem->rows->n);
    }
  return TRUE;
}

static gboolean
compute_share (const Lane *self, GError **error)
{
  const ClusterPlan *plan = &self->gpus->plan;
  const gsize streamed = MIN (self->first + plan->resident_rows, self->end);

  if ((!self->gpus->loaded
       && !upload_rows (self, CLUSTER_BUFFER_RESIDENT, self->first, streamed, error))
      || !compute_rows (self, CLUSTER_BUFFER_RESIDENT, self->first, streamed, error))
    return FALSE;

  for (gsize first = streamed; first < self->end; first += plan->tile_rows)
    {
      const gsize end = MIN (first + plan->tile_rows, self->end);

      if (!upload_rows (self, CLUSTER_BUFFER_TILE, first, end, error)
          || !compute_rows (self, CLUSTER_BUFFER_TILE, first, end, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
run_lane (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  ClusterPass *pass = data;
  const Gpus *gpus = pass->device;
  const gsize first = piece->first * gpus->plan.share, bytes = pass->words * sizeof (gint64);
  Lane lane = { pass, gpus, worker, .first = first,
                .end = MIN (first + gpus->plan.share, pass->problem->rows->n) };
  gint64 *sums = piece->first == 0 ? pass->sums : gpus->sums + (piece->first - 1) * pass->words;

  return assay_worker_reserve (worker, CLUSTER_N_BUFFERS, gpus->plan.sizes, lane.buffers, error)
         && assay_worker_check_launch (worker,
                                       cluster_launch_clear (lane.buffers[CLUSTER_BUFFER_SUMS],
                                                             bytes,
                                                             assay_worker_get_stream (worker)),
                                       error)
         && assay_worker_upload (worker, lane.buffers[CLUSTER_BUFFER_INPUTS], pass->inputs,
                                 pass->input_bytes, error)
         && compute_share (&lane, error)
         && assay_worker_download (worker, sums, lane.buffers[CLUSTER_BUFFER_SUMS], bytes, error);
}

static gboolean
touch_outputs (const ClusterPass *pass, GError **error)
{
  AssayJob *job = pass->problem->job;
  const gsize n = pass->problem->rows->n;

  for (gsize t = 0; t < pass->n_tasks && pass->kind == CLUSTER_PASS_DESCRIBE; t++)
    {
      ClusterOutput *output = &pass->outputs[t];

      if (!cluster_touch (job, (gpointer *) &output->labels, 1, n * sizeof (guint32), error)
          || !cluster_touch (job, (gpointer *) &output->distances, output->distances != NULL,
                             n * sizeof (double), error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
run (ClusterPass *pass, double work, GError **error)
{
  Gpus *self = pass->device;
  const AssayRound round = {
    .units = self->plan.lanes,
    .on_gpu = run_lane,
    .data = pass,
    .pinned = TRUE,
  };

  self->work = work;
  if (!touch_outputs (pass, error) || !assay_job_run_round (pass->problem->job, &round, error))
    return FALSE;
  self->loaded = TRUE;
  for (gsize lane = 1; lane < self->plan.lanes; lane++)
    cluster_pass_merge (pass, self->sums + (lane - 1) * pass->words);
  return TRUE;
}

static gboolean
open_gpus (ClusterPass *pass, GError **error)
{
  const AssayJob *job = pass->problem->job;
  Gpus *self = pass->device = g_new0 (Gpus, 1);

  self->plan = cluster_plan (pass, assay_job_count_gpus (job), assay_job_count_gpu_workers (job),
                             assay_job_get_gpu_budget (job));
  pass->wave = self->plan.wave;
  pass->frame.keeps_state = self->plan.tile_rows == 0;
  self->sums = assay_alloc (self->plan.lanes - 1, self->plan.sizes[CLUSTER_BUFFER_SUMS],
                            _ ("partial results"), error);
  return self->sums != NULL;
}

static void
close_gpus (gpointer device)
{
  Gpus *self = device;

  g_free (self->sums);
  g_free (self);
}

const ClusterBackend cluster_gpu_backend = { open_gpus, run, close_gpus };
