/* Passes on the GPUs: a round with one piece for each lane of the plan. */
#include "mining/cluster/gpu-kernels.h"

#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "base/shared.h"
#include "engine/placement.h"
#include "mining/cluster/gpu-lanes.h"
#include "mining/cluster/gpu-plan.h"

/* Multiplications in a launch: some milliseconds. */
#define LAUNCH_COST 1e11

#define OFFERED_ROWS ((gsize) 1 << 18)

struct ClusterGpus
{
  ClusterPass *pass;
  ClusterPlan plan;
  gint64 *sums; /* Of the lanes as they come back, but for one that has the pass's to itself. */
  gboolean loaded;
  double work;
};

/* A lane in the pass in hand. */
typedef struct
{
  ClusterPass *pass;
  const ClusterGpus *gpus;
  AssayWorker *worker;
  gpointer buffers[CLUSTER_N_BUFFERS];
  gsize index;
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
  const gsize rows = assay_round_up (end - first, slabs.slab_rows);

  return (buffer == CLUSTER_BUFFER_TILE ? assay_worker_queue_upload : assay_worker_upload_with) (
      self->worker, self->buffers[buffer], rows * slabs.rows->d * sizeof (double),
      CLUSTER_GROUP * sizeof (double), fill_slabs, &slabs, error);
}

static gboolean
launch_tasks (const Lane *self, ClusterLaunch *launch, gsize first, gsize count, GError **error)
{
  const ClusterPass *pass = self->pass;

  launch->first_task = first;
  launch->n_tasks = count;
  launch->most_k = launch->most_words = 0;
  for (const ClusterTask *task = pass->tasks + first; task < pass->tasks + first + count; task++)
    {
      launch->most_k = MAX (launch->most_k, task->k + task->trials);
      launch->most_words =
          MAX (launch->most_words, cluster_task_words (&pass->frame, pass->kind, task));
    }
  return assay_gpu_check (
      cluster_launch (launch, pass->kind, assay_worker_get_stream (self->worker)), error);
}

static gboolean
download_rows (const Lane *self, const ClusterLaunch *launch, gsize first, gsize count,
               guint32 *labels, double *distances, GError **error)
{
  return assay_worker_download (self->worker, labels, launch->labels + first,
                                count * sizeof *labels, error)
         && (distances == NULL
             || assay_worker_download (self->worker, distances, launch->distances + first,
                                       count * sizeof *distances, error));
}

static gboolean
offer_rows (const Lane *self, const ClusterLaunch *launch, ClusterFarthest *farthest,
            GError **error)
{
  const gsize step = MIN (launch->rows, OFFERED_ROWS);
  g_autofree guint32 *labels = g_new (guint32, step);
  g_autofree double *distances = g_new (double, step);

  for (gsize first = 0; first < launch->rows; first += step)
    {
      const gsize count = MIN (step, launch->rows - first);

      if (!download_rows (self, launch, first, count, labels, distances, error))
        return FALSE;
      cluster_farthest_offer (farthest, launch->first_row + first, count, labels, distances);
    }
  return TRUE;
}

static gboolean
describe_rows (const Lane *self, ClusterLaunch *launch, GError **error)
{
  const gsize first = launch->first_row;

  for (gsize t = 0; t < self->pass->n_tasks; t++)
    {
      const ClusterOutput *output = &self->pass->outputs[t];

      if (!launch_tasks (self, launch, t, 1, error)
          || !(output->farthest != NULL
                   ? offer_rows (self, launch, output->farthest, error)
                   : download_rows (self, launch, 0, launch->rows, output->labels + first,
                                    output->distances != NULL ? output->distances + first : NULL,
                                    error)))
        return FALSE;
    }
  return TRUE;
}

static gsize
count_multiprocessors (const Lane *self)
{
  return assay_placement_find_gpu (assay_worker_get_gpu (self->worker))->multiprocessors;
}

static gboolean
must_split (const Lane *self)
{
  return self->pass->kind != CLUSTER_PASS_FUZZY && !self->gpus->plan.keeps_halves;
}

static gsize
get_launch_rows (const Lane *self)
{
  const ClusterPlan *plan = &self->gpus->plan;
  const double slab_cost =
      cluster_pass_get_cost (self->pass) * (double) (plan->slab_rows * (self->pass->frame.d + 8));

  /* A block for each multiprocessor takes no longer than one. Fuzzy has several for a group. */
  const gsize filling = self->pass->kind == CLUSTER_PASS_FUZZY
                            ? 0
                            : count_multiprocessors (self) * CLUSTER_GROUP / self->pass->n_tasks;
  const gsize slabs = assay_tiny_pieces () ? 1
                                           : MAX ((gsize) (LAUNCH_COST / slab_cost),
                                                  MAX (filling / plan->slab_rows, 1));
  const gsize rows = slabs * plan->slab_rows;

  return self->pass->kind == CLUSTER_PASS_DESCRIBE || must_split (self)
             ? MIN (rows, plan->output_rows)
             : rows;
}

static ClusterLaunch
make_launch (const Lane *self)
{
  const ClusterPass *pass = self->pass;
  ClusterLaunch launch = {
    .frame = pass->frame,
    .inputs = self->buffers[CLUSTER_BUFFER_INPUTS],
    .centre_halves = self->buffers[CLUSTER_BUFFER_CENTRE_HALVES],
    .table = self->buffers[CLUSTER_BUFFER_TABLE],
    .table_bytes = self->gpus->plan.sizes[CLUSTER_BUFFER_TABLE],
    .sums = self->buffers[CLUSTER_BUFFER_SUMS],
    .cells = self->buffers[CLUSTER_BUFFER_RESIDENT],
    .slab_rows = self->gpus->plan.slab_rows,
    .row_halves = self->buffers[CLUSTER_BUFFER_ROW_HALVES],
    .slot_bytes = self->gpus->plan.share * pass->state_size,
    .labels = self->buffers[CLUSTER_BUFFER_LABELS],
    .distances = self->buffers[CLUSTER_BUFFER_DISTANCES],
    .multiprocessors = count_multiprocessors (self),
  };

  launch.frame.recalls = !pass->frame.keeps_state || pass->border > pass->border_before;
  return launch;
}

static gboolean
split_rows (const Lane *self, const ClusterLaunch *launch, GError **error)
{
  return assay_gpu_check (
      cluster_launch_split_rows (launch, assay_worker_get_stream (self->worker)), error);
}

/* For rows that are in `buffer`. The last launch is not waited for. */
static gboolean
compute_rows (const Lane *self, ClusterBuffer buffer, gsize first, gsize end, GError **error)
{
  const ClusterPass *pass = self->pass;
  const gsize step = get_launch_rows (self);
  const gsize state_size = pass->kind == CLUSTER_PASS_SEED ? sizeof (double) : sizeof (guint32);
  ClusterLaunch launch = make_launch (self);

  for (gsize done = 0; first + done < end; done += step)
    {
      launch.first_row = first + done;
      launch.rows = MIN (step, end - launch.first_row);
      launch.cells = (const double *) self->buffers[buffer] + done * pass->frame.d;
      if (self->gpus->plan.keeps_halves)
        launch.row_halves = (char *) self->buffers[CLUSTER_BUFFER_ROW_HALVES]
                            + done * cluster_row_halves_size (pass->frame.d);
      if (pass->frame.keeps_state)
        launch.state = (char *) self->buffers[CLUSTER_BUFFER_STATE] + done * state_size;

      if ((done > 0 && !assay_worker_wait (self->worker, error))
          || !assay_worker_check (self->worker, error)
          || (must_split (self) && !split_rows (self, &launch, error))
          || !(pass->kind == CLUSTER_PASS_DESCRIBE
                   ? describe_rows (self, &launch, error)
                   : launch_tasks (self, &launch, 0, pass->n_tasks, error)))
        return FALSE;
      assay_worker_advance (self->worker, self->gpus->work * (double) launch.rows
                                              / (double) pass->problem->rows->n);
    }
  return TRUE;
}

static gboolean
load (const Lane *self, gsize first, gsize end, GError **error)
{
  ClusterLaunch launch = make_launch (self);

  launch.rows = end - first;
  return upload_rows (self, CLUSTER_BUFFER_RESIDENT, first, end, error)
         && (!self->gpus->plan.keeps_halves || split_rows (self, &launch, error));
}

/* The lanes' resident rows come first, so that the CPU relieves them of streamed ones. */
static gboolean
compute_resident (const Lane *self, GError **error)
{
  const ClusterPlan *plan = &self->gpus->plan;
  const gsize n = self->pass->problem->rows->n, each = MIN (plan->resident_rows, plan->share);
  const gsize first = MIN (self->index * each, n), end = MIN (first + each, n);

  return (self->gpus->loaded || load (self, first, end, error))
         && compute_rows (self, CLUSTER_BUFFER_RESIDENT, first, MIN (end, self->pass->border),
                          error);
}

static gboolean
compute_streamed (const Lane *self, GError **error)
{
  const ClusterPlan *plan = &self->gpus->plan;
  const gsize border = self->pass->border, start = MIN (plan->lanes * plan->resident_rows, border);
  const gsize groups = assay_divide_up (border - start, CLUSTER_GROUP);
  const gsize last = MIN (start + groups * (self->index + 1) / plan->lanes * CLUSTER_GROUP, border);

  for (gsize first = start + groups * self->index / plan->lanes * CLUSTER_GROUP; first < last;
       first += plan->tile_rows)
    {
      const gsize end = MIN (first + plan->tile_rows, last);

      if (!upload_rows (self, CLUSTER_BUFFER_TILE, first, end, error)
          || !compute_rows (self, CLUSTER_BUFFER_TILE, first, end, error))
        return FALSE;
    }
  return TRUE;
}

static gint64 *
get_sums (const ClusterGpus *self, gsize lane)
{
  const ClusterPass *pass = self->pass;
  const gsize place = lane + (pass->border < pass->problem->rows->n);

  return place == 0 ? pass->sums : self->sums + (place - 1) * pass->words;
}

static gboolean
run_lane (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const ClusterGpus *gpus = data;
  ClusterPass *pass = gpus->pass;
  const gsize bytes = pass->words * sizeof (gint64);
  Lane lane = { pass, gpus, worker, .index = piece->first };

  return assay_worker_reserve (worker, CLUSTER_N_BUFFERS, gpus->plan.sizes, lane.buffers, error)
         && assay_gpu_check (cluster_launch_clear (lane.buffers[CLUSTER_BUFFER_SUMS], bytes,
                                                   assay_worker_get_stream (worker)),
                             error)
         && assay_worker_upload (worker, lane.buffers[CLUSTER_BUFFER_INPUTS], pass->inputs,
                                 pass->input_bytes, error)
         && compute_resident (&lane, error) && compute_streamed (&lane, error)
         && assay_worker_download (worker, get_sums (gpus, lane.index),
                                   lane.buffers[CLUSTER_BUFFER_SUMS], bytes, error);
}

static gboolean
touch_outputs (const ClusterPass *pass, GError **error)
{
  AssayJob *job = pass->problem->job;
  const gsize n = pass->problem->rows->n;

  for (gsize t = 0; t < pass->n_tasks && pass->kind == CLUSTER_PASS_DESCRIBE; t++)
    {
      ClusterOutput *output = &pass->outputs[t];

      if (!cluster_touch (job, (gpointer *) &output->labels, output->labels != NULL,
                          n * sizeof (guint32), error)
          || !cluster_touch (job, (gpointer *) &output->distances, output->distances != NULL,
                             n * sizeof (double), error))
        return FALSE;
    }
  return TRUE;
}

gboolean
cluster_gpus_prepare (ClusterGpus *self, double work, AssayRound *round, GError **error)
{
  *round =
      (AssayRound){ .units = self->plan.lanes, .on_gpu = run_lane, .data = self, .pinned = TRUE };
  self->work = work;
  return touch_outputs (self->pass, error);
}

void
cluster_gpus_finish (ClusterGpus *self)
{
  self->loaded = TRUE;
  for (gsize lane = 0; lane < self->plan.lanes; lane++)
    if (get_sums (self, lane) != self->pass->sums)
      cluster_pass_merge (self->pass, get_sums (self, lane));
}

ClusterGpus *
cluster_gpus_new (ClusterPass *pass, GError **error)
{
  const AssayJob *job = pass->problem->job;
  g_autoptr (ClusterGpus) self = g_new0 (ClusterGpus, 1);

  self->pass = pass;
  self->plan = cluster_plan (pass, assay_job_count_gpus (job), assay_job_count_gpu_workers (job),
                             assay_job_get_gpu_budget (job));
  pass->wave = self->plan.wave;
  pass->frame.keeps_state = self->plan.tile_rows == 0;
  self->sums = assay_alloc (self->plan.lanes - !assay_job_is_hybrid (job),
                            self->plan.sizes[CLUSTER_BUFFER_SUMS], _ ("partial results"), error);
  return self->sums != NULL ? g_steal_pointer (&self) : NULL;
}

void
cluster_gpus_free (ClusterGpus *self)
{
  g_free (self->sums);
  g_free (self);
}
