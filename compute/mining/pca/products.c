#include "mining/pca/products.h"

#include <math.h>
#include <string.h>

#include "base/shared.h"
#include "mining/pca/cpu.h"
#include "mining/pca/gpu.h"
#include "mining/pca/sums.h"

#define WIDEST_TILE 256
#define TINY_BLOCK 64

G_STATIC_ASSERT (WIDEST_TILE <= PCA_WIDEST_SIDE && PCA_BLOCK <= PCA_WIDEST_SIDE);

/* Multiply-adds in a piece for a CPU thread. */
#define PIECE_WORK (1 << 23)

PcaProducts *
pca_products_new (AssayJob *job, const MiningRows *rows, const double *centre, PcaForm form,
                  gsize k)
{
  PcaProducts *self = g_new0 (PcaProducts, 1);

  self->job = job;
  self->down = pca_operand_of_rows (rows, centre, form == PCA_OF_COLUMNS);
  self->sideways = pca_operand_of_rows (rows, centre, form != PCA_OF_COLUMNS);
  self->squared = form != PCA_OF_ROWS_UNSQUARED;
  self->vectors = (PcaOperand){ .depth = self->down.width, .width = k };

  const gsize tiles =
      assay_divide_up (self->down.width, assay_tiny_pieces () ? PCA_STRIP : WIDEST_TILE);

  self->tile = assay_divide_up (self->down.width, tiles * PCA_STRIP) * PCA_STRIP;

  /* The few rows of a wide table must still make a block for each thread. */
  for (self->block = PCA_BLOCK; self->block > TINY_BLOCK; self->block /= 2)
    if (!assay_tiny_pieces () && self->down.depth >= self->block * assay_job_get_threads (job))
      break;
#ifdef ASSAY_WITH_CUDA
  if (assay_job_uses_gpu (job) && self->down.depth > 0)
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

PcaRange
pca_products_unbundle (const PcaProducts *self, gsize first, gsize count)
{
  return (PcaRange){ first * self->bundle,
                     MIN (count * self->bundle, self->units - first * self->bundle) };
}

/* `round` comes in single units. */
static gboolean
run_in_bundles (PcaProducts *self, AssayRound round, gsize bundle, GError **error)
{
  self->units = round.units;
  self->bundle = bundle;
  round.units = assay_divide_up (round.units, bundle);
  round.cpu_piece /= bundle;
  round.partial_size *= bundle;
  round.portable = TRUE;
  return assay_job_run_round (self->job, &round, error);
}

gsize
pca_products_count_pairs (const PcaProducts *self)
{
  const gsize tiles = assay_divide_up (self->down.width, self->tile);

  return tiles * (tiles + 1) / 2;
}

gsize
pca_products_count_vector_tiles (const PcaProducts *self)
{
  return assay_divide_up (self->vectors.width, self->tile);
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
                    pca_cut (self->sideways.width, self->block, unit / tiles) };
}

static gboolean
square_on_cpu (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const PcaProducts *self = data;
  const PcaRange units = pca_products_unbundle (self, piece->first, piece->count);

  for (gsize u = 0; u < units.count; u++)
    {
      const PcaTile tile = pca_products_get_square_unit (self, units.first + u);
      const double *sums = pca_cpu_multiply (worker, &tile, self->tile, error);

      if (sums == NULL)
        return FALSE;
      memcpy ((double *) piece->partials + u * self->tile * self->tile, sums,
              tile.of_a.count * self->tile * sizeof *sums);
    }
  return TRUE;
}

static gboolean
merge_square (gpointer data, gsize bundle, gconstpointer partial, GError **error)
{
  const PcaProducts *self = data;
  const PcaRange units = pca_products_unbundle (self, bundle, 1);

  for (gsize u = 0; u < units.count; u++)
    {
      const PcaTile tile = pca_products_get_square_unit (self, units.first + u);
      const double *terms = (const double *) partial + u * self->tile * self->tile;
      const gsize first = tile.of_b.first;

      for (gsize i = 0, row = tile.of_a.first; i < tile.of_a.count; i++, row++)
        pca_triangle_add (self->triangle, tile.depth.first / PCA_SLAB, row, first,
                          terms + i * self->tile, MIN (tile.of_b.count, row + 1 - first));
    }
  return TRUE;
}

double *
pca_products_square (PcaProducts *self, GError **error)
{
  const gsize order = self->down.width, cells = self->tile * self->tile;
  const gsize slabs = assay_divide_up (self->down.depth, PCA_SLAB);
  g_autoptr (PcaTriangle) triangle = pca_triangle_new (self->job, order, slabs, error);
  AssayRound round = {
    .units = slabs * pca_products_count_pairs (self),
    .work = (double) self->down.depth * (double) pca_triangle_count_cells (order),
    .cpu_piece = PIECE_WORK / (cells * PCA_SLAB),
    .on_cpu = square_on_cpu,
    .merge = merge_square,
    .partial_size = cells * sizeof (double),
    .data = self,
  };
  gsize bundle = 1;

  if (triangle == NULL)
    return NULL;
  self->triangle = triangle;
#ifdef ASSAY_WITH_CUDA
  if (self->gpu != NULL)
    bundle = pca_gpu_join_square (self, &round);
#endif
  const gboolean ok = run_in_bundles (self, round, bundle, error);

  self->triangle = NULL;
  return ok ? pca_triangle_finish (triangle, error) : NULL;
}

static gboolean
project_on_cpu (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const PcaProducts *self = data;
  const PcaRange units = pca_products_unbundle (self, piece->first, piece->count);

  /* Beyond a power of two, for the sake of the cache's sets. */
  const gsize stride = PCA_BLOCK + PCA_STRIP;

  for (gsize u = 0; u < units.count; u++)
    {
      const PcaTile tile = pca_products_get_projection_unit (self, units.first + u);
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
    .units = assay_divide_up (length, self->block) * pca_products_count_vector_tiles (self),
    .work = (double) length * (double) width * (double) k,
    .cpu_piece = PIECE_WORK / (self->block * width * MAX (MIN (k, self->tile), PCA_STRIP)),
    .on_cpu = project_on_cpu,
    .data = self,
  };
  gsize bundle = 1;

  self->vectors.vectors = vectors;
  self->projections = projections;
#ifdef ASSAY_WITH_CUDA
  if (self->gpu != NULL)
    bundle = pca_gpu_join_projection (self, &round);
#endif
  return run_in_bundles (self, round, bundle, error);
}
