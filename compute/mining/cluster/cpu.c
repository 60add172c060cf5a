/* Passes on the CPU. The runs' state and a float copy of the
 * rows, for the filter, each take at most half the table's size. */
#include "mining/cluster/cpu.h"

#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "engine/round.h"

/* What the state and the floats of a small table may take anyway. */
#define SMALL_BYTES ((gsize) 32 << 20)

/* Multiplications in a piece: enough to be worth waking a thread for, and at most about a
 * millisecond's. */
#define LEAST_PIECE_COST 1e6
#define MOST_PIECE_COST 3e7

/* In words, for one run. */
#define SMALL_SUMS 32768
#define SMALL_FUZZY_SUMS 262144

typedef struct
{
  ClusterBlocks *blocks;
  gsize n_blocks;
  char *state;
  float *floats; /* Only of a table in memory. */
  gboolean has_floats;

  gint64 *sums; /* Of the threads after the first. */
  gsize words;
  pthread_mutex_t mutexes[CLUSTER_LOCKS];

  /* The pass in hand. */
  gsize piece_blocks;
  pthread_mutex_t *locks; /* If the threads share the sums. */
} Cpu;

static gboolean
do_block (ClusterPass *pass, gsize index, guint thread, GError **error)
{
  const Cpu *self = pass->device;
  ClusterBlock *block = cluster_blocks_take (self->blocks, thread, index);
  gint64 *sums =
      thread == 0 || self->locks != NULL ? pass->sums : self->sums + (thread - 1) * pass->words;

  if (self->floats != NULL)
    {
      block->floats = (float *) cluster_to_line (self->floats) + block->first * pass->frame.d;
      block->has_floats = self->has_floats;
    }
  for (gsize t = 0; t < pass->n_tasks; t++)
    {
      const gsize at = (pass->tasks[t].slot * self->n_blocks + index) * self->blocks->size;

      if (!cluster_block_do_task (block, pass, t, self->state + at * pass->state_size, sums,
                                  self->locks, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
do_piece (gpointer data, gsize piece, guint thread, GError **error)
{
  ClusterPass *pass = data;
  const Cpu *self = pass->device;
  const gsize first = piece * self->piece_blocks;

  for (gsize index = first; index < MIN (first + self->piece_blocks, self->n_blocks); index++)
    if (!do_block (pass, index, thread, error))
      return FALSE;
  return TRUE;
}

static gsize
choose_piece_blocks (const ClusterPass *pass)
{
  const Cpu *self = pass->device;
  const double block_cost =
      cluster_pass_get_cost (pass) * (double) (self->blocks->size * (pass->frame.d + 8));
  const double cost = block_cost * (double) self->n_blocks / (double) self->blocks->n / 8;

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
clear_sums (ClusterPass *pass, gsize helpers, GError **error)
{
  Cpu *self = pass->device;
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

static gboolean
run (ClusterPass *pass, double work, GError **error)
{
  Cpu *self = pass->device;

  self->piece_blocks = choose_piece_blocks (pass);

  const gsize pieces = (self->n_blocks - 1) / self->piece_blocks + 1;
  const gsize threads = MIN (self->blocks->n, pieces);

  self->locks = should_share_sums (pass, threads) ? self->mutexes : NULL;

  const gsize helpers = self->locks != NULL ? 0 : threads - 1;

  if (!clear_sums (pass, helpers, error)
      || !assay_job_for_each (pass->problem->job, pieces, work, do_piece, pass, error))
    return FALSE;
  for (gsize i = 0; i < helpers; i++)
    cluster_pass_merge (pass, self->sums + i * pass->words);
  self->has_floats |= pass->kind == CLUSTER_PASS_LLOYD;
  return TRUE;
}

static gboolean
open_cpu (ClusterPass *pass, GError **error)
{
  const MiningRows *rows = pass->problem->rows;
  const ClusterRequest *request = &pass->problem->request;
  const char *what = _ ("working space");
  Cpu *self = pass->device = g_new0 (Cpu, 1);

  for (gsize i = 0; i < CLUSTER_LOCKS; i++)
    pthread_mutex_init (&self->mutexes[i], NULL);
  self->blocks = cluster_blocks_new (pass->problem->job, rows, request->k_last, error);
  if (self->blocks == NULL)
    return FALSE;
  self->n_blocks = (rows->n - 1) / self->blocks->size + 1;

  const gsize padded = self->n_blocks * self->blocks->size,
              half = padded * rows->d * sizeof (float);
  const gsize room = half > SMALL_BYTES ? MIN (half, assay_memory_available () / 3) : SMALL_BYTES;
  const gsize sums_size = cluster_pass_size_sums (pass, 1);

  pass->frame.keeps_state = TRUE;
  pass->wave =
      CLAMP (room / (padded * pass->state_size + self->blocks->n * sums_size), 1, pass->wave);
  if (rows->in_memory && half <= room && request->method != CLUSTER_FUZZY
      && request->max_iterations > 0
      && !(self->floats = assay_alloc_uncleared (half + CLUSTER_LINE, 1, what, error)))
    return FALSE;
  self->state = assay_alloc_uncleared (pass->wave * padded, pass->state_size, what, error);
  return self->state != NULL;
}

static void
close_cpu (gpointer device)
{
  Cpu *self = device;

  g_clear_pointer (&self->blocks, cluster_blocks_free);
  for (gsize i = 0; i < CLUSTER_LOCKS; i++)
    pthread_mutex_destroy (&self->mutexes[i]);
  g_free (self->state);
  g_free (self->floats);
  g_free (self->sums);
  g_free (self);
}

const ClusterBackend cluster_cpu_backend = { open_cpu, run, close_cpu };
