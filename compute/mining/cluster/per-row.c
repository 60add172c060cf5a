/* The columns of a chosen fit. They take one pass and are wanted on the host, so the CPU makes
 * them. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/memory.h"
#include "base/shared.h"
#include "mining/cluster/cpu.h"

#define PIECE_COST 4e6

#define PAGE 4096
#define HUGE_PAGE ((gsize) 2 << 20)
#define CLEARED_AT_ONCE (8 * HUGE_PAGE)

typedef struct
{
  gpointer *arrays;
  gsize n, bytes;
} Touch;

static gboolean
touch_huge_page (gpointer data, gsize index, guint thread, GError **error)
{
  const Touch *self = data;
  char *array = self->arrays[index % self->n];
  const gsize lead = (guintptr) array % HUGE_PAGE, first = index / self->n * HUGE_PAGE;

  for (gsize at = MAX (first, lead); at < MIN (first + HUGE_PAGE, lead + self->bytes); at += PAGE)
    array[at - lead] = 0;
  return TRUE;
}

gboolean
cluster_touch (AssayJob *job, gpointer *arrays, gsize n, gsize bytes, GError **error)
{
  return bytes < HUGE_PAGE
         || assay_job_for_each (job, n * (bytes / HUGE_PAGE + 2), 0, touch_huge_page,
                                &(Touch){ arrays, n, bytes }, error);
}

typedef struct
{
  char *array;
  gsize bytes;
} Clearing;

static gboolean
clear_piece (gpointer data, gsize index, guint thread, GError **error)
{
  const Clearing *self = data;
  const gsize first = index * CLEARED_AT_ONCE;

  memset (self->array + first, 0, MIN (CLEARED_AT_ONCE, self->bytes - first));
  return TRUE;
}

gboolean
cluster_clear (AssayJob *job, gpointer array, gsize bytes, GError **error)
{
  Clearing clearing = { array, bytes };

  if (bytes <= CLEARED_AT_ONCE)
    return clear_piece (&clearing, 0, 0, error);
  return assay_job_for_each (job, assay_divide_up (bytes, CLEARED_AT_ONCE), 0, clear_piece,
                             &clearing, error);
}

typedef struct Filling Filling;

struct Filling
{
  gboolean (*fill_group) (const Filling *self, const ClusterBlock *block, gsize first,
                          GError **error);
  const ClusterFit *fit;
  double **columns;
  gsize n_columns;
  double fuzziness;

  ClusterBlocks *blocks;
  gsize n_blocks, piece_blocks;
};

static gboolean
fill_distances (const Filling *self, const ClusterBlock *block, gsize first, GError **error)
{
  const gsize row = block->first + first;
  double distances[CLUSTER_GROUP];

  cluster_block_measure (block, first, self->fit->labels + row, self->fit->centres, distances);
  for (gsize i = 0; i < MIN (CLUSTER_GROUP, block->count - first); i++)
    self->columns[0][row + i] = sqrt (distances[i]);
  return TRUE;
}

static gboolean
fill_memberships (const Filling *self, const ClusterBlock *block, gsize first, GError **error)
{
  if (!cluster_block_tabulate (block, block->cells + first, block->stride, CLUSTER_GROUP,
                               self->fit->centres, self->fit->k, error))
    return FALSE;
  block->loops->share_out (block->table, self->fit->k, self->fuzziness);
  for (gsize c = 0; c < self->fit->k; c++)
    memcpy (self->columns[c] + block->first + first, block->table + c * CLUSTER_GROUP,
            MIN (CLUSTER_GROUP, block->count - first) * sizeof (double));
  return TRUE;
}

static gboolean
fill_piece (gpointer data, gsize piece, guint thread, GError **error)
{
  const Filling *self = data;
  const gsize end = MIN ((piece + 1) * self->piece_blocks, self->n_blocks);

  for (gsize index = piece * self->piece_blocks; index < end; index++)
    {
      ClusterBlock *block = cluster_blocks_take (self->blocks, thread, index);

      if (!cluster_block_read (block, error))
        return FALSE;
      for (gsize first = 0; first < block->count; first += CLUSTER_GROUP)
        if (!self->fill_group (self, block, first, error))
          return FALSE;
    }
  return TRUE;
}

static gboolean
make_columns (Filling *self, AssayJob *job, const MiningRows *rows, const char *what,
              GError **error)
{
  g_autoptr (ClusterBlocks) blocks = cluster_blocks_new (job, rows, self->n_columns, error);

  if (blocks == NULL
      || !assay_memory_check ((double) rows->n * (double) self->n_columns * sizeof (double), what,
                              error))
    return FALSE;
  for (gsize c = 0; c < self->n_columns; c++)
    if (!(self->columns[c] = assay_alloc_uncleared (rows->n, sizeof (double), what, error)))
      return FALSE;

  const gsize piece_rows = (gsize) (PIECE_COST / (double) ((self->n_columns + 4) * (rows->d + 8)));

  self->blocks = blocks;
  self->n_blocks = assay_divide_up (rows->n, blocks->size);
  self->piece_blocks = piece_rows / blocks->size + blocks->least_piece;
  return cluster_touch (job, (gpointer *) self->columns, self->n_columns, rows->n * sizeof (double),
                        error)
         && assay_job_for_each (job, assay_divide_up (self->n_blocks, self->piece_blocks), 0,
                                fill_piece, self, error);
}

static gboolean
fill (Filling *self, AssayJob *job, const MiningRows *rows, const char *what, GError **error)
{
  memset (self->columns, 0, self->n_columns * sizeof *self->columns);
  if (make_columns (self, job, rows, what, error))
    return TRUE;
  for (gsize c = 0; c < self->n_columns; c++)
    g_clear_pointer (&self->columns[c], g_free);
  return FALSE;
}

gboolean
cluster_fit_get_memberships (const ClusterFit *self, AssayJob *job, const MiningRows *rows,
                             double fuzziness, double **columns, GError **error)
{
  return fill (&(Filling){ fill_memberships, self, columns, self->k, fuzziness }, job, rows,
               _ ("the memberships"), error);
}

double *
cluster_fit_take_distances (ClusterFit *self, AssayJob *job, const MiningRows *rows, GError **error)
{
  double *distances = g_steal_pointer (&self->distances);

  if (distances == NULL)
    fill (&(Filling){ fill_distances, self, &distances, 1 }, job, rows, _ ("the distances"), error);
  return distances;
}
