/* Each kind of task, on one block of rows. */
#include <math.h>

#include "base/random.h"
#include "mining/cluster/cpu.h"

/* With more than one row in this many wanted, it is quicker to read them all. */
#define DENSE 4

/* Of the centres whose weighted sums are added under one lock. */
#define SLICE_CELLS 1024

typedef struct
{
  ClusterBlock *block;
  const ClusterFrame *frame;
  const ClusterTask *task;
  const char *inputs;
  gint64 *sums;
  pthread_mutex_t *locks;
} Work;

static void
lock_sums (const Work *self, gsize slice)
{
  if (self->locks != NULL)
    pthread_mutex_lock (&self->locks[slice % CLUSTER_LOCKS]);
}

static void
unlock_sums (const Work *self, gsize slice)
{
  if (self->locks != NULL)
    pthread_mutex_unlock (&self->locks[slice % CLUSTER_LOCKS]);
}

static const double *
get_values (const Work *self, gsize at)
{
  return (const double *) (self->inputs + at);
}

/* Copies listed rows of the block to `picked`. */
static gboolean
pick (ClusterBlock *block, const guint32 *listed, gsize count, gsize row_step, gsize column_step,
      GError **error)
{
  gsize indices[CLUSTER_PICKED];

  if (block->has_cells)
    {
      for (gsize i = 0; i < count; i++)
        for (gsize j = 0; j < block->rows->d; j++)
          block->picked[i * row_step + j * column_step] =
              block->cells[j * block->stride + listed[i]];
      return TRUE;
    }
  for (gsize i = 0; i < count; i++)
    indices[i] = block->first + listed[i];
  return mining_rows_gather (block->rows, indices, count, block->picked, row_step, column_step,
                             error);
}

static gboolean
read_if_dense (ClusterBlock *block, gsize listed, GError **error)
{
  return listed * DENSE < block->count || cluster_block_read (block, error);
}

static gboolean
recheck (ClusterBlock *block, const ClusterModel *model, const guint32 *listed, gsize count,
         GError **error)
{
  guint32 labels[CLUSTER_PICKED];

  if (!pick (block, listed, count, 1, CLUSTER_PICKED, error)
      || !cluster_block_tabulate (block, block->picked, CLUSTER_PICKED, count, model->centres,
                                  model->k, error))
    return FALSE;
  block->loops->find_nearest (block->table, model->k, count, labels);
  for (gsize i = 0; i < count; i++)
    block->labels[listed[i]] = labels[i];
  return TRUE;
}

/* The cells of rows that seem to change cluster are fetched while the next group is screened. */
static gboolean
screen (const Work *self, const ClusterModel *model, const guint32 *before, GError **error)
{
  ClusterBlock *block = self->block;

  for (gsize first = 0; first < block->count; first += CLUSTER_GROUP)
    {
      const gsize count = MIN (CLUSTER_GROUP, block->count - first);

      if (!assay_job_check (block->job, error))
        return FALSE;
      block->loops->screen (self->frame, model, block->floats + first * self->frame->d, count,
                            block->labels + first);
      if (before == NULL || block->has_cells)
        continue;

      const gsize movers =
          block->loops->list (block->labels + first, before + first, count, block->listed);

      for (gsize i = 0; i < movers && movers * DENSE < count; i++)
        mining_rows_prefetch (block->rows, block->first + first + block->listed[i]);
    }
  return TRUE;
}

/* Sets the block's labels, by the model at `centres`. Those from `before` may be NULL. */
static gboolean
assign (const Work *self, gsize centres, const guint32 *before, GError **error)
{
  ClusterBlock *block = self->block;
  const ClusterModel model =
      cluster_get_model (self->inputs + centres, self->task->k, self->frame->d);

  if (!block->has_floats)
    {
      if (!cluster_block_read (block, error))
        return FALSE;
      block->loops->convert (self->frame, get_values (self, 0), block->cells, block->stride,
                             block->count, block->floats);
      block->has_floats = TRUE;
    }
  if (!screen (self, &model, before, error))
    return FALSE;

  const gsize unsure = block->loops->list (block->labels, NULL, block->count, block->listed);

  if (!read_if_dense (block, unsure, error))
    return FALSE;
  for (gsize done = 0; done < unsure; done += CLUSTER_PICKED)
    if (!recheck (block, &model, block->listed + done, MIN (CLUSTER_PICKED, unsure - done), error))
      return FALSE;
  return TRUE;
}

static void
add_group (ClusterGrid grid, gint64 *sum, double *values)
{
  for (gsize i = 0; i < CLUSTER_GROUP; i += CLUSTER_WARP)
    cluster_sum_add_warp (grid, sum, values + i);
}

static gboolean
move_rows (const Work *self, const guint32 *listed, gsize count, guint32 *state, GError **error)
{
  ClusterBlock *block = self->block;
  const gsize d = self->frame->d, words = cluster_lloyd_words (self->frame);

  if (!pick (block, listed, count, d, 1, error))
    return FALSE;
  lock_sums (self, 0);
  for (gsize i = 0; i < count; i++)
    {
      gint64 *from = self->task->fresh ? NULL : self->sums + state[listed[i]] * words;
      gint64 *to = self->sums + block->labels[listed[i]] * words;

      state[listed[i]] = block->labels[listed[i]];
      to[0]++;
      if (from != NULL)
        (*from++)--;
      block->loops->move (self->frame, block->picked + i * d, from, to + 1);
    }
  unlock_sums (self, 0);
  return TRUE;
}

static gboolean
do_lloyd (const Work *self, guint32 *state, GError **error)
{
  ClusterBlock *block = self->block;
  gint64 *inertia = self->sums + self->task->k * cluster_lloyd_words (self->frame);
  double distances[CLUSTER_GROUP];

  if (self->task->fresh)
    memset (state, 0xFF, block->count * sizeof *state);
  else if (block->is_new)
    {
      if (!assign (self, self->task->other, NULL, error))
        return FALSE;
      memcpy (state, block->labels, block->count * sizeof *state);
    }
  if ((self->task->last && !cluster_block_read (block, error))
      || !assign (self, self->task->centres, state, error))
    return FALSE;

  const gsize movers = block->loops->list (block->labels, state, block->count, block->listed);

  if (!read_if_dense (block, movers, error))
    return FALSE;
  for (gsize done = 0; done < movers; done += CLUSTER_PICKED)
    if (!move_rows (self, block->listed + done, MIN (CLUSTER_PICKED, movers - done), state, error))
      return FALSE;

  for (gsize first = 0; self->task->last && first < block->count; first += CLUSTER_GROUP)
    {
      cluster_block_measure (block, first, block->labels + first,
                             get_values (self, self->task->centres), distances);
      lock_sums (self, 0);
      add_group (self->frame->measures, inertia, distances);
      unlock_sums (self, 0);
    }
  return TRUE;
}

static void
describe_group (const Work *self, gsize first, const ClusterOutput *output)
{
  const ClusterBlock *block = self->block;
  const ClusterGrid grid = self->frame->measures;
  const guint32 *labels = block->labels + first;
  const gsize count = MIN (CLUSTER_GROUP, block->count - first);
  double distances[CLUSTER_GROUP], squares[CLUSTER_GROUP];

  cluster_block_measure (block, first, labels, get_values (self, self->task->centres), distances);
  if (output->farthest != NULL)
    {
      cluster_farthest_offer (output->farthest, block->first + first, count, labels, distances);
      return;
    }
  cluster_block_measure (block, first, labels, get_values (self, self->task->other), squares);
  for (gsize i = 0; i < count; i++)
    {
      const double measures[CLUSTER_MEASURES] = { distances[i], squares[i], sqrt (squares[i]) };
      const gsize row = block->first + first + i;

      for (gsize m = 0; m < CLUSTER_MEASURES; m++)
        cluster_sum_add (grid, self->sums + ((gsize) labels[i] * CLUSTER_MEASURES + m) * grid.limbs,
                         1, measures[m]);
      output->labels[row] = labels[i];
      if (output->distances != NULL)
        output->distances[row] = self->task->last ? sqrt (distances[i]) : distances[i];
    }
}

/* Each group starts at another slice, so that threads which share the sums seldom meet. */
static gboolean
add_weighted (const Work *self, gsize first, GError **error)
{
  const ClusterBlock *block = self->block;
  const gsize k = self->task->k, size = cluster_count_slice (SLICE_CELLS, self->frame->d);
  const gsize slices = (k - 1) / size + 1;
  const gsize start = self->locks != NULL ? assay_random (0, block->first + first) % slices : 0;

  for (gsize i = 0; i < slices; i++)
    {
      const gsize slice = (start + i) % slices, c = slice * size;

      if (!assay_job_check (block->job, error))
        return FALSE;
      lock_sums (self, slice);
      block->loops->add_weighted (self->frame, block->cells + first, block->stride,
                                  block->table + c * CLUSTER_GROUP,
                                  get_values (self, self->task->other) + c, MIN (size, k - c),
                                  self->sums + c * cluster_fuzzy_words (self->frame));
      unlock_sums (self, slice);
    }
  return TRUE;
}

static gboolean
weigh_group (const Work *self, gsize first, GError **error)
{
  const ClusterBlock *block = self->block;
  const ClusterFrame *frame = self->frame;
  const ClusterTask *task = self->task;
  double objectives[CLUSTER_GROUP], partitions[CLUSTER_GROUP];

  if (!cluster_block_tabulate (block, block->cells + first, block->stride, CLUSTER_GROUP,
                               get_values (self, task->centres), task->k, error))
    return FALSE;
  block->loops->weigh (block->table, task->k, frame->fuzziness, block->count - first, objectives,
                       partitions);
  if (!task->last)
    return add_weighted (self, first, error);

  lock_sums (self, 0);
  add_group (frame->measures, self->sums, objectives);
  add_group (frame->measures, self->sums + frame->measures.limbs, partitions);
  unlock_sums (self, 0);
  return TRUE;
}

static void
fill_pool (const Work *self, gsize first_row, const double *least, gsize count)
{
  const guint64 key = self->task->key;
  const double horizon = self->task->horizon;
  gint64 *pool = self->sums;

  for (gsize i = 0; i < count && horizon > 0; i++)
    if (assay_random_uniform (key, first_row + i) < least[i] * horizon && pool[0]++ < CLUSTER_POOL)
      {
        pool[2 * pool[0] - 1] = (gint64) (first_row + i);
        pool[2 * pool[0]] = cluster_to_bits (least[i]);
      }
}

static void
lower (double *restrict values, const double *bounds)
{
  for (gsize i = 0; i < CLUSTER_GROUP; i++)
    values[i] = MIN (bounds[i], values[i]);
}

static void
seed_group (const Work *self, gsize first, double *state)
{
  const ClusterBlock *block = self->block;
  const ClusterTask *task = self->task;
  const ClusterGrid grid = self->frame->measures;
  const gsize d = self->frame->d, count = MIN (CLUSTER_GROUP, block->count - first);
  double *least = state + first;

  for (gsize i = 0; task->fresh && i < CLUSTER_GROUP; i++)
    least[i] = i < count ? INFINITY : 0;
  block->loops->measure (block->cells + first, block->stride, count, d,
                         get_values (self, task->centres), task->k, block->table);
  for (gsize c = 0; c < task->k; c++)
    lower (least, block->table + c * CLUSTER_GROUP);
  fill_pool (self, self->frame->first_row + block->first + first, least, count);

  block->loops->measure (block->cells + first, block->stride, count, d,
                         get_values (self, task->other), task->trials, block->table);
  for (gsize t = 0; t < task->trials; t++)
    {
      lower (block->table + t * CLUSTER_GROUP, least);
      add_group (grid, self->sums + CLUSTER_POOL_WORDS + t * grid.limbs,
                 block->table + t * CLUSTER_GROUP);
    }
}

gboolean
cluster_block_do_task (ClusterBlock *self, const ClusterPass *pass, gsize index, gpointer state,
                       gint64 *sums, pthread_mutex_t *locks, GError **error)
{
  const ClusterTask *task = &pass->tasks[index];
  const Work work = { self, &pass->frame, task, pass->inputs, sums + task->sums, locks };

  if (pass->kind == CLUSTER_PASS_LLOYD)
    return do_lloyd (&work, state, error);
  if (!cluster_block_read (self, error)
      || (pass->kind == CLUSTER_PASS_DESCRIBE && !assign (&work, task->centres, NULL, error)))
    return FALSE;

  for (gsize first = 0; first < self->count; first += CLUSTER_GROUP)
    if (pass->kind == CLUSTER_PASS_SEED)
      seed_group (&work, first, state);
    else if (pass->kind == CLUSTER_PASS_DESCRIBE)
      describe_group (&work, first, &pass->outputs[index]);
    else if (!weigh_group (&work, first, error))
      return FALSE;
  return TRUE;
}
