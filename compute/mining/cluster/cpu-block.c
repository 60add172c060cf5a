#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "base/shared.h"
#include "engine/devices.h"
#include "engine/round.h"
#include "mining/cluster/cpu.h"

/* A block stays in a core's cache while every task works on it. */
#define BLOCK_CELLS 16384
#define MOST_GROUPS 16

/* The blocks together hold at most half as many cells as the table, or else so many. */
#define SMALL_CELLS ((gsize) 1 << 24)

/* So many cells of centres stay there while a group's rows meet them, in about a millisecond. */
#define SLICE_CELLS 32768

/* Keeps the columns out of one another's cache sets. */
#define COLUMN_PADDING 8

static const ClusterLoops *
get_loops (void)
{
#ifdef __x86_64__
  if (assay_devices_has_avx512 ())
    return &cluster_loops_avx512;
  if (assay_devices_get_simd () == ASSAY_SIMD_AVX2)
    return &cluster_loops_avx2;
#endif
  return &cluster_loops_portable;
}

ClusterBlocks *
cluster_blocks_new (AssayJob *job, const MiningRows *rows, gsize k, GError **error)
{
  const gsize threads = assay_job_get_threads (job), d = rows->d;
  const gsize groups = MIN (BLOCK_CELLS / d, rows->n / threads / 4) / CLUSTER_GROUP;
  const gsize size = (assay_tiny_pieces () ? 1 : CLAMP (groups, 1, MOST_GROUPS)) * CLUSTER_GROUP;
  const gsize count = assay_divide_up (rows->n, size);
  const gsize most =
      MAX (MAX (rows->n / 2, SMALL_CELLS / d) / (size + COLUMN_PADDING + CLUSTER_PICKED), 1);
  const char *what = _ ("working space");
  g_autoptr (ClusterBlocks) self =
      g_malloc0 (sizeof (ClusterBlocks) + threads * sizeof (ClusterBlock));

  self->n = MIN (MIN (threads, count), most);
  self->least_piece = self->n < MIN (threads, count) ? (count - 1) / self->n + 1 : 1;
  self->size = size;
  for (ClusterBlock *block = self->items; block < self->items + self->n; block++)
    {
      *block = (ClusterBlock){ job, rows, get_loops (), .stride = size + COLUMN_PADDING };
      const gsize doubles = block->stride * (d + 1) + k * CLUSTER_GROUP + d * CLUSTER_PICKED;

      block->memory =
          assay_alloc (doubles * sizeof (double) + size * (d + 2) * sizeof (float) + CLUSTER_LINE,
                       1, what, error);
      if (block->memory == NULL)
        return NULL;
      block->cells = cluster_to_line (block->memory);
      block->table = block->cells + block->stride * (d + 1);
      block->picked = block->table + k * CLUSTER_GROUP;
      block->own_floats = (float *) (block->cells + doubles);
      block->labels = (guint32 *) (block->own_floats + size * d);
      block->listed = block->labels + size;
      for (gsize i = 0; i < size; i++)
        block->cells[d * block->stride + i] = 1;
    }
  return g_steal_pointer (&self);
}

void
cluster_blocks_free (ClusterBlocks *self)
{
  for (ClusterBlock *block = self->items; block < self->items + self->n; block++)
    g_free (block->memory);
  g_free (self);
}

ClusterBlock *
cluster_blocks_take (ClusterBlocks *self, guint thread, gsize index)
{
  ClusterBlock *block = &self->items[thread];

  block->first = index * self->size;
  block->count = MIN (self->size, block->rows->n - block->first);
  block->floats = block->own_floats;
  block->has_cells = block->has_floats = FALSE;
  return block;
}

gboolean
cluster_block_read (ClusterBlock *self, GError **error)
{
  const gsize padding = -self->count % CLUSTER_GROUP;

  if (self->has_cells)
    return TRUE;
  for (gsize j = 0; j < self->rows->d && padding > 0; j++)
    memset (self->cells + j * self->stride + self->count, 0, padding * sizeof (double));
  self->has_cells =
      mining_rows_read (self->rows, self->first, self->count, self->cells, self->stride, error);
  return self->has_cells;
}

gboolean
cluster_block_tabulate (const ClusterBlock *self, const double *cells, gsize stride, gsize rows,
                        const double *centres, gsize k, GError **error)
{
  const gsize d = self->rows->d, slice = cluster_count_slice (SLICE_CELLS, d);

  for (gsize c = 0; c < k; c += slice)
    {
      if (!assay_job_check (self->job, error))
        return FALSE;
      self->loops->measure (cells, stride, rows, d, centres + c * d, MIN (slice, k - c),
                            self->table + c * CLUSTER_GROUP);
    }
  return TRUE;
}

void
cluster_block_measure (const ClusterBlock *self, gsize first, const guint32 *labels,
                       const double *centres, double *distances)
{
  const gsize d = self->rows->d, count = MIN (CLUSTER_GROUP, self->count - first);

  /* Four rows at once, since each sum is one chain of additions. */
  for (gsize i = 0; i < count; i += 4)
    {
      const double *cells = self->cells + first + i, *own[4];
      double sums[4] = { 0 };

      for (gsize r = 0; r < 4; r++)
        own[r] = centres + labels[MIN (i + r, count - 1)] * d;
      for (gsize j = 0; j < d; j++)
        for (gsize r = 0; r < 4; r++)
          {
            const double step = cells[j * self->stride + r] - own[r][j];

            sums[r] += step * step;
          }
      memcpy (distances + i, sums, sizeof sums);
    }
  memset (distances + count, 0, (CLUSTER_GROUP - count) * sizeof *distances);
}
