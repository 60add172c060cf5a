/* Passes on the CPU. Each thread adds to sums of its own. The runs' state and a float copy of the
 * rows, for the filter, each take at most half the table's size. */
#include "mining/cluster/cpu.h"

#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "engine/round.h"

/* What a small table may take anyway, for the state and for the threads' sums. */
#define SMALL_BYTES ((gsize) 32 << 20)

/* Multiplications in a piece: enough to be worth waking a thread for, and at most about a
 * millisecond's. */
#define LEAST_PIECE_COST 1e6
#define MOST_PIECE_COST 3e7

typedef struct
{
  ClusterBlocks *blocks;
  gsize n_blocks;
  char *state;
  float *floats; /* Only of a table in memory. */
  gboolean has_floats;

  gint64 *sums; /* Of the threads after the first. */
  gsize words;

  /* The pass in hand. */
  gsize piece_blocks;
} Cpu;

static gboolean
do_block (ClusterPass *pass, gsize index, guint thread, GError **error)
{
  const Cpu *self = pass->device;
  ClusterBlock *block = cluster_blocks_take (self->blocks, thread, index);
  gint64 *sums = thread == 0 ? pass->sums : self->sums + (thread - 1) * self->words;

  if (self->floats != NULL)
    {
      block->floats = (float *) cluster_to_line (self->floats) + block->first * pass->frame.d;
      block->has_floats = self->has_floats;
    }
  for (gsize t = 0; t < pass->n_tasks; t++)
    {
      const gsize at = (pass->tasks[t].slot * self->n_blocks + index) * self->blocks->size;

      if (!cluster_block_do_task (block, pass, t, self->state + at * pass->state_size, sums, error))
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

static gboolean
run (ClusterPass *pass, double work, GError **error)
{
  Cpu *self = pass->device;
  const double block_cost =
      cluster_pass_get_cost (pass) * (double) (self->blocks->size * (pass->frame.d + 8));
  const double cost = block_cost * (double) self->n_blocks / (double) self->blocks->n / 8;

  self->piece_blocks =
      assay_tiny_pieces ()
          ? 1
          : 1 + (gsize) (CLAMP (cost, LEAST_PIECE_COST, MOST_PIECE_COST) / block_cost);

  const gsize pieces = (self->n_blocks - 1) / self->piece_blocks + 1;
  const gsize helpers = MIN (self->blocks->n, pieces) - 1;

  memset (pass->sums, 0, pass->words * sizeof (gint64));
  for (gsize i = 0; i < helpers; i++)
    memset (self->sums + i * self->words, 0, pass->words * sizeof (gint64));
  if (!assay_job_for_each (pass->problem->job, pieces, work, do_piece, pass, error))
    return FALSE;
  for (gsize i = 0; i < helpers; i++)
    cluster_pass_merge (pass, self->sums + i * self->words);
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
  self->words = pass->wave * sums_size / sizeof (gint64);

  if (rows->in_memory && half <= room && request->method != CLUSTER_FUZZY
      && request->max_iterations > 0
      && !(self->floats = assay_alloc_uncleared (half + CLUSTER_LINE, 1, what, error)))
    return FALSE;
  return (self->state = assay_alloc_uncleared (pass->wave * padded, pass->state_size, what, error))
         && (self->sums = assay_new (gint64, (self->blocks->n - 1) * self->words, what, error));
}

static void
close_cpu (gpointer device)
{
  Cpu *self = device;

  g_clear_pointer (&self->blocks, cluster_blocks_free);
  g_free (self->state);
  g_free (self->floats);
  g_free (self->sums);
  g_free (self);
}

const ClusterBackend cluster_cpu_backend = { open_cpu, run, close_cpu };
