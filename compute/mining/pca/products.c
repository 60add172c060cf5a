#include "mining/pca/products.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "mining/pca/cpu.h"
#include "mining/pca/gpu.h"
#include "mining/pca/sums.h"

#define WIDEST_TILE 256

G_STATIC_ASSERT (WIDEST_TILE <= PCA_WIDEST_SIDE && PCA_BLOCK <= PCA_WIDEST_SIDE);

/* Multiply-adds in a piece for a CPU thread. */
#define PIECE_WORK (1 << 23)

PcaProducts *
pca_products_new (AssayJob *job, const MiningRows *rows, const double *centre, gboolean transposed,
                  gsize k)
{
  PcaProducts *self = g_new0 (PcaProducts, 1);

  self->job = job;
  self->down = pca_operand_of_rows (rows, centre, transposed);
  self->sideways = pca_operand_of_rows (rows, centre, !transposed);
  self->vectors = (PcaOperand){ .depth = self->down.width, .width = k };

  const gsize tiles =
      pca_count_cuts (self->down.width, assay_tiny_pieces () ? PCA_STRIP : WIDEST_TILE);

  self->tile = pca_count_cuts (self->down.width, tiles * PCA_STRIP) * PCA_STRIP;
#ifdef ASSAY_WITH_CUDA
  if (assay_job_uses_gpu (job))
    self->gpu = pca_gpu_new (self);
#endif
  return self;
}

void
pca_products_free (PcaProducts *self)
{
#ifdef ASSAY_WITH_CUDA
  g_clear_pointer (&self->gpu, pca_gpu_free);
#endif
  g_free (self);
}

gsize
pca_products_count_pairs (const PcaProducts *self)
{
  const gsize tiles = pca_count_cuts (self->down.width, self->tile);

  return tiles * (tiles + 1) / 2;
}

gsize
pca_products_count_vector_tiles (const PcaProducts *self)
{
  return pca_count_cuts (self->vectors.width, self->tile);
}

PcaTile
pca_products_get_square_unit (const PcaProducts *self, gsize unit)
{
  const PcaOperand *m = &self->down;
  const gsize pairs = pca_products_count_pairs (self), pair = unit % pairs;
  const gsize i = (gsize) ((sqrt (8 * (double) pair + 1) - 1) / 2);

  return (PcaTile){ m, m, pca_cut (m->depth, PCA_SLAB, unit / pairs),
                    pca_cut (m->width, self->tile, i),
                    pca_cut (m->width, self->tile, pair - i * (i + 1) / 2) };
}

PcaTile
pca_products_get_projection_unit (const PcaProducts *self, gsize unit)
{
  const gsize tiles = pca_products_count_vector_tiles (self);

  return (PcaTile){ &self->vectors,
                    &self->sideways,
                    { 0, self->vectors.depth },
                    pca_cut (self->vectors.width, self->tile, unit % tiles),
                    pca_cut (self->sideways.width, PCA_BLOCK, unit / tiles) };
}

static gboolean
square_on_cpu (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const PcaProducts *self = data;

  for (gsize u = 0; u < piece->count; u++)
    {
      const PcaTile tile = pca_products_get_square_unit (self, piece->first + u);
      const double *sums = pca_cpu_multiply (worker, &tile, self->tile, error);

      if (sums == NULL)
        return FALSE;
      memcpy ((double *) piece->partials + u * self->tile * self->tile, sums,
              tile.of_a.count * self->tile * sizeof *sums);
    }
  return TRUE;
}

static void
add_compensated (const double *restrict terms, gsize n, double *restrict sums,
                 double *restrict lost)
{
  for (gsize j = 0; j < n; j++)
    {
      const double sum = sums[j] + terms[j], taken = sum - sums[j];

      lost[j] += (sums[j] - (sum - taken)) + (terms[j] - taken);
      sums[j] = sum;
    }
}

static gsize
get_triangle_size (gsize order)
{
  return order * (order + 1) / 2;
}

static gboolean
merge_square (gpointer data, gsize unit, gconstpointer partial, GError **error)
{
  const PcaProducts *self = data;
  const PcaTile tile = pca_products_get_square_unit (self, unit);
  const gsize first = tile.of_b.first;
  const gboolean last = tile.depth.first + tile.depth.count == self->down.depth;

  for (gsize i = 0, row = tile.of_a.first; i < tile.of_a.count; i++, row++)
    {
      const gsize n = MIN (tile.of_b.count, row + 1 - first);
      double *sums = self->sums + row * self->down.width + first;
      double *lost = self->lost + get_triangle_size (row) + first;

      add_compensated ((const double *) partial + i * self->tile, n, sums, lost);
      for (gsize j = 0; last && j < n; j++)
        sums[j] += lost[j];
    }
  return TRUE;
}

double *
pca_products_square (PcaProducts *self, GError **error)
{
  const gsize order = self->down.width, cells = self->tile * self->tile;
  const char *what = _ ("the covariances");
  g_autofree double *sums = assay_new (double, order *order, what, error);
  g_autofree double *lost =
      sums ? assay_new (double, get_triangle_size (order), what, error) : NULL;
  AssayRound round = {
    .units = pca_count_cuts (self->down.depth, PCA_SLAB) * pca_products_count_pairs (self),
    .work = (double) self->down.depth * (double) get_triangle_size (order),
    .cpu_piece = PIECE_WORK / (cells * PCA_SLAB),
    .on_cpu = square_on_cpu,
    .merge = merge_square,
    .partial_size = cells * sizeof (double),
    .data = self,
  };

  if (lost == NULL)
    return NULL;
  self->sums = sums;
  self->lost = lost;
#ifdef ASSAY_WITH_CUDA
  if (self->gpu != NULL)
    pca_gpu_join_square (self, &round);
#endif
  const gboolean ok = assay_job_run_round (self->job, &round, error);

  self->sums = self->lost = NULL;
  return ok ? g_steal_pointer (&sums) : NULL;
}

static gboolean
project_on_cpu (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const PcaProducts *self = data;

  /* Beyond a power of two, for the sake of the cache's sets. */
  const gsize stride = PCA_BLOCK + PCA_STRIP;

  for (gsize u = 0; u < piece->count; u++)
    {
      const PcaTile tile = pca_products_get_projection_unit (self, piece->first + u);
      const double *sums = pca_cpu_multiply (worker, &tile, stride, error);

      if (sums == NULL)
        return FALSE;
      for (gsize i = 0; i < tile.of_a.count; i++)
        memcpy (self->projections[tile.of_a.first + i] + tile.of_b.first, sums + i * stride,
                tile.of_b.count * sizeof *sums);
    }
  return TRUE;
}

gboolean
pca_products_project (PcaProducts *self, const double *vectors, double *const *projections,
                      GError **error)
{
  const gsize length = self->down.depth, width = self->down.width, k = self->vectors.width;
  AssayRound round = {
    .units = pca_count_cuts (length, PCA_BLOCK) * pca_products_count_vector_tiles (self),
    .work = (double) length * (double) width * (double) k,
    .cpu_piece = PIECE_WORK / (PCA_BLOCK * width * MAX (MIN (k, self->tile), PCA_STRIP)),
    .on_cpu = project_on_cpu,
    .data = self,
  };

  self->vectors.vectors = vectors;
  self->projections = projections;
#ifdef ASSAY_WITH_CUDA
  if (self->gpu != NULL)
    pca_gpu_join_projection (self, &round);
#endif
  return assay_job_run_round (self->job, &round, error);
}
