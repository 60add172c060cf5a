/* Passes on the CPU. The runs' state and a float copy of the
 * rows, for the filter, each take at most half the table's size. If one run's state is more,
 * there is no copy. */
#include "mining/cluster/cpu.h"

#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "base/shared.h"

/* What the state and the floats of a small table may take anyway. */
#define SMALL_BYTES ((gsize) 32 << 20)

/* Multiplications in a piece: enough to be worth waking a thread for, and at most about a
 * millisecond's. */
#define LEAST_PIECE_COST 1e6
#define MOST_PIECE_COST 3e7

/* In words, for one run. */
#define SMALL_SUMS 32768
#define SMALL_FUZZY_SUMS 262144

struct ClusterCpu
{
  ClusterPass *pass;
  ClusterBlocks *blocks;
  gsize least_block, n_blocks; /* It has room for the blocks from the one to before the other. */
  char *state;
  float *floats;     /* Only of a table in memory. */
  gsize floats_from; /* The first block that has them. */

  gint64 *sums; /* Of the threads after the first. */
  gsize words;
  pthread_mutex_t mutexes[CLUSTER_LOCKS];

  /* The pass in hand. */
  gsize first_block, piece_blocks, helpers;
  pthread_mutex_t *locks; /* If the threads share the sums. */
};

static gboolean
do_block (const ClusterCpu *self, gsize index, guint thread, GError **error)
{
  const ClusterPass *pass = self->pass;
  const gsize size = self->blocks->size, place = (index - self->least_block) * size;
  const gsize slot_rows = (self->n_blocks - self->least_block) * size;
  ClusterBlock *block = cluster_blocks_take (self->blocks, thread, index);
  gint64 *sums =
      thread == 0 || self->locks != NULL ? pass->sums : self->sums + (thread - 1) * pass->words;

  block->is_new = block->first < pass->border_before;
  if (self->floats != NULL)
    {
      block->floats = (float *) cluster_to_line (self->floats) + place * pass->frame.d;
      block->has_floats = index >= self->floats_from;
    }
  for (gsize t = 0; t < pass->n_tasks; t++)
    {
      const gsize at = pass->tasks[t].slot * slot_rows + place;

      if (!cluster_block_do_task (block, pass, t, self->state + at * pass->state_size, sums,
                                  self->locks, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
do_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const ClusterCpu *self = data;
  const gsize first = self->first_block + piece->first * self->piece_blocks;

  for (gsize index = first; index < MIN (first + self->piece_blocks, self->n_blocks); index++)
    if (!do_block (self, index, assay_worker_get_index (worker), error))
      return FALSE;
  return TRUE;
}

static gsize
choose_piece_blocks (const ClusterCpu *self)
{
  const double block_cost = cluster_pass_get_cost (self->pass)
                            * (double) (self->blocks->size * (self->pass->frame.d + 8));
  const double cost =
      block_cost * (double) (self->n_blocks - self->first_block) / (double) self->blocks->n / 8;

  if (assay_tiny_pieces ())
    return 1;
  return 1 + (gsize) (CLAMP (cost, LEAST_PIECE_COST, MOST_PIECE_COST) / block_cost);
}

/* Each thread adds to sums of its own, unless merging those would outweigh the adding. That takes
 * so many centres that the threads seldom meet at a lock. Fuzzy adds to all its sums for each
 * group, and shares them once they would outweigh a thread's block. */
static gboolean
should_share_sums (const ClusterPass *pass, gsize threads)
{
  const MiningRows *rows = pass->problem->rows;
  const gsize words = pass->words / pass->n_tasks;

  if (pass->kind == CLUSTER_PASS_FUZZY)
    return assay_tiny_pieces () || words > MAX (SMALL_FUZZY_SUMS, rows->d * 2 * CLUSTER_GROUP);
  return pass->kind == CLUSTER_PASS_LLOYD
         && (assay_tiny_pieces ()
             || (words > SMALL_SUMS && words * threads > rows->n * rows->d / 8));
}

static gboolean
clear_sums (ClusterCpu *self, GError **error)
{
  const ClusterPass *pass = self->pass;
  const gsize helpers = self->helpers;
  AssayJob *job = pass->problem->job;

  if (!cluster_clear (job, pass->sums, pass->words * sizeof (gint64), error))
    return FALSE;
  if (self->sums != NULL && helpers * pass->words <= self->words)
    return cluster_clear (job, self->sums, helpers * pass->words * sizeof (gint64), error);
  g_free (self->sums);
  self->words = helpers * pass->words;
  self->sums = assay_new (gint64, self->words, _ ("partial results"), error);
  return self->sums != NULL;
}

gboolean
cluster_cpu_prepare (ClusterCpu *self, double work, AssayRound *round, GError **error)
{
  const ClusterPass *pass = self->pass;

  self->first_block = pass->border / self->blocks->size;
  self->piece_blocks = MAX (choose_piece_blocks (self), self->blocks->least_piece);

  const gsize pieces = (self->n_blocks - self->first_block - 1) / self->piece_blocks + 1;
  const gsize threads = MIN (self->blocks->n, pieces);

  self->locks = should_share_sums (pass, threads) ? self->mutexes : NULL;
  self->helpers = self->locks != NULL ? 0 : threads - 1;
  *round = (AssayRound){
    .units = pieces,
    .work = work * (1 - (double) pass->border / (double) pass->problem->rows->n),
    .on_cpu = do_piece,
    .data = self,
  };
  return clear_sums (self, error);
}

void
cluster_cpu_finish (ClusterCpu *self)
{
  for (gsize i = 0; i < self->helpers; i++)
    cluster_pass_merge (self->pass, self->sums + i * self->pass->words);
  if (self->pass->kind == CLUSTER_PASS_LLOYD)
    self->floats_from = MIN (self->floats_from, self->first_block);
}

gsize
cluster_cpu_fit_border (const ClusterCpu *self, gsize row)
{
  const gsize size = self->blocks->size;

  return MIN (MAX (assay_divide_up (row, size), self->least_block) * size,
              self->pass->problem->rows->n);
}

static gboolean
make_room (ClusterCpu *self, gboolean alone, GError **error)
{
  ClusterPass *pass = self->pass;
  const MiningRows *rows = pass->problem->rows;
  const ClusterRequest *request = &pass->problem->request;
  const char *what = _ ("working space");
  const gsize size = self->blocks->size, row_floats = rows->d * sizeof (float);
  const gsize half = self->n_blocks * size * row_floats;
  const gsize room = half > SMALL_BYTES ? MIN (half, assay_memory_available () / 3) : SMALL_BYTES;
  const gsize run_sums = self->blocks->n * cluster_pass_size_sums (pass, 1);

  if (alone)
    {
      pass->frame.keeps_state = TRUE;
      pass->wave =
          CLAMP (room / (self->n_blocks * size * pass->state_size + run_sums), 1, pass->wave);
    }
  else
    self->least_block =
        self->n_blocks - MIN (room / (pass->wave * size * pass->state_size), self->n_blocks);

  const gsize padded = (self->n_blocks - self->least_block) * size;
  const gsize state = pass->wave * padded * pass->state_size;

  if (rows->in_memory && padded * row_floats + MAX (state, room) <= 2 * room
      && request->method != CLUSTER_FUZZY && request->max_iterations > 0
      && !(self->floats =
               assay_alloc_uncleared (padded * row_floats + CLUSTER_LINE, 1, what, error)))
    return FALSE;
  self->state = assay_alloc_uncleared (pass->wave * padded, pass->state_size, what, error);
  return self->state != NULL;
}

ClusterCpu *
cluster_cpu_new (ClusterPass *pass, gboolean alone, GError **error)
{
  const ClusterProblem *problem = pass->problem;
  g_autoptr (ClusterCpu) self = g_new0 (ClusterCpu, 1);

  self->pass = pass;
  for (gsize i = 0; i < CLUSTER_LOCKS; i++)
    pthread_mutex_init (&self->mutexes[i], NULL);
  self->blocks = cluster_blocks_new (problem->job, problem->rows, problem->request.k_last, error);
  if (self->blocks == NULL)
    return NULL;
  self->floats_from = self->n_blocks = (problem->rows->n - 1) / self->blocks->size + 1;
  return make_room (self, alone, error) ? g_steal_pointer (&self) : NULL;
}

void
cluster_cpu_free (ClusterCpu *self)
{
  g_clear_pointer (&self->blocks, cluster_blocks_free);
  for (gsize i = 0; i < CLUSTER_LOCKS; i++)
    pthread_mutex_destroy (&self->mutexes[i]);
  g_free (self->state);
  g_free (self->floats);
  g_free (self->sums);
  g_free (self);
}
