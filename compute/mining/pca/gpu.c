/* A piece is a batch of M's rows, which is centred on its way into the staging and stays on the
 * device if there is room. Where not even one slab fits, a piece is one unit, and its two tiles
 * stream through some chains at a time. */
#include "mining/pca/gpu.h"

#include <pthread.h>
#include <string.h>

#include "base/shared.h"
#include "mining/pca/cpu.h"
#include "mining/pca/gpu-kernels.h"
#include "mining/pca/sums.h"

#define CELL sizeof (double)

/* The bus idles between batches, but several are needed to overlap and to share out. */
#define USUAL_BATCHES 8
#define SMALL_BATCH_BYTES ((gsize) 32 << 20)
#define LARGE_BATCH_BYTES ((gsize) 128 << 20)
#define LARGEST_BATCH_BYTES ((gsize) 256 << 20)

enum
{
  KEPT,    /* Batches that stay. */
  PASSING, /* A batch that does not, or a step of the second operand. */
  FIRST,   /* The vectors, or a step of the first operand. */
  SUMS,
  N_BUFFERS,
};

typedef struct
{
  const double *cells; /* NULL unless it is on a device. */
  int gpu;
} Batch;

struct PcaGpu
{
  gsize sizes[N_BUFFERS]; /* The same in both rounds, so that the buffers keep their content. */
  gsize slabs;            /* In a batch, or 0 to go unit by unit. */
  gsize step;             /* Of the depth, when going unit by unit. */
  Batch *batches;

  pthread_mutex_t lock;
  GHashTable *kept; /* From a worker to the number of batches that it holds. */
};

static gsize
add_sizes (const gsize *sizes)
{
  return sizes[KEPT] + sizes[PASSING] + sizes[FIRST] + sizes[SUMS];
}

static void
size_batches (PcaGpu *self, const PcaProducts *products)
{
  const gsize rows = MIN (self->slabs * PCA_SLAB, products->down.depth);
  const gsize width = products->down.width, k = products->vectors.width;
  const gsize partials = products->squared ? pca_products_count_pairs (products) : 0;

  self->sizes[PASSING] = rows * width * CELL;
  self->sizes[FIRST] = k * width * CELL;
  self->sizes[SUMS] =
      MAX (k * rows, self->slabs * partials * products->tile * products->tile) * CELL;
}

static gboolean
plan_batches (PcaGpu *self, const PcaProducts *products, gsize budget)
{
  const gsize slabs = assay_divide_up (products->down.depth, PCA_SLAB);
  const gsize slab_bytes = PCA_SLAB * products->down.width * CELL;
  const gsize usual =
      CLAMP (slabs * slab_bytes / USUAL_BATCHES, SMALL_BATCH_BYTES, LARGE_BATCH_BYTES);
  const gsize wanted = MIN (usual, budget / 8) / slab_bytes;

  self->slabs = CLAMP (wanted, 1, slabs);
  size_batches (self, products);
  if (self->sizes[PASSING] > LARGEST_BATCH_BYTES || add_sizes (self->sizes) > budget)
    return FALSE;

  /* Two workers share a GPU, and one may get somewhat more than half of the batches. */
  const gsize batches = assay_divide_up (slabs, self->slabs);
  const gsize room = (budget - add_sizes (self->sizes)) / self->sizes[PASSING];

  self->sizes[KEPT] = MIN (room, batches * 5 / 8 + 1) * self->sizes[PASSING];
  self->batches = g_new0 (Batch, batches);
  return TRUE;
}

/* The second operand is a tile of the square, or as many rows of a block of the projection. */
static void
size_steps (PcaGpu *self, gsize tile)
{
  self->sizes[PASSING] = self->sizes[FIRST] = self->step * tile * CELL;
  self->sizes[SUMS] = tile * tile * CELL;
}

static void
plan_steps (PcaGpu *self, PcaProducts *products, gsize budget)
{
  self->slabs = 0;
  self->step = assay_tiny_pieces () ? PCA_CHAIN : PCA_SLAB;
  for (size_steps (self, products->tile); add_sizes (self->sizes) > budget;
       size_steps (self, products->tile))
    {
      if (self->step > PCA_CHAIN)
        self->step /= 2;
      else if (products->tile > PCA_STRIP)
        products->tile -= PCA_STRIP;
      else
        return;
    }
}

PcaGpu *
pca_gpu_new (PcaProducts *products)
{
  const gsize budget = assay_job_get_gpu_budget (products->job);
  PcaGpu *self = g_new0 (PcaGpu, 1);

  if (assay_tiny_pieces () || !plan_batches (self, products, budget))
    plan_steps (self, products, budget);
  pthread_mutex_init (&self->lock, NULL);
  self->kept = g_hash_table_new (NULL, NULL);
  return self;
}

void
pca_gpu_free (PcaGpu *self)
{
  g_hash_table_unref (self->kept);
  pthread_mutex_destroy (&self->lock);
  g_free (self->batches);
  g_free (self);
}

/* Some cells of some lines, which lie one after another on the device. */
typedef struct
{
  const PcaOperand *operand;  /* Where they come from, */
  double *const *projections; /* or where they go. */
  PcaRange lines, cells;
} Transfer;

static gboolean
centre_cells (const PcaOperand *operand, gsize line, PcaRange cells, double *staging,
              GError **error)
{
  const double *values = pca_operand_fetch (operand, line, cells, staging, error);
  const double centre = pca_operand_get_centre (operand, line);

  for (gsize i = 0; values != NULL && i < cells.count; i++)
    staging[i] = values[i] - centre;
  return values != NULL;
}

static gboolean
move_span (gpointer data, gsize offset, gsize bytes, gpointer staging, GError **error)
{
  const Transfer *self = data;
  double *next = staging;

  for (gsize at = offset / CELL, end = at + bytes / CELL; at < end;)
    {
      const gsize line = self->lines.first + at / self->cells.count,
                  skipped = at % self->cells.count;
      const PcaRange cells = { self->cells.first + skipped,
                               MIN (self->cells.count - skipped, end - at) };

      if (self->projections != NULL)
        memcpy (self->projections[line] + cells.first, next, cells.count * CELL);
      else if (!centre_cells (self->operand, line, cells, next, error))
        return FALSE;
      at += cells.count;
      next += cells.count;
    }
  return TRUE;
}

static gboolean
upload (AssayWorker *worker, const PcaOperand *operand, PcaRange depth, PcaRange width,
        gpointer device, GError **error)
{
  Transfer transfer = { operand, NULL, operand->across ? depth : width,
                        operand->across ? width : depth };

  return assay_worker_queue_upload (worker, device, depth.count * width.count * CELL, 8 * CELL,
                                    move_span, &transfer, error);
}

static gboolean
download_projections (AssayWorker *worker, const PcaProducts *products, PcaRange vectors,
                      PcaRange rows, gconstpointer device, GError **error)
{
  Transfer transfer = { NULL, products->projections, vectors, rows };

  return assay_worker_download_with (worker, device, vectors.count * rows.count * CELL, 8 * CELL,
                                     move_span, &transfer, error);
}

static gboolean
launch (AssayWorker *worker, const PcaDeviceProduct *product, GError **error)
{
  return assay_gpu_check (pca_launch_product (product, assay_worker_get_stream (worker)), error);
}

static gboolean
multiply_in_steps (AssayWorker *worker, const PcaGpu *self, const PcaTile *tile, gsize stride,
                   const gpointer *buffers, GError **error)
{
  const gboolean diagonal = tile->a == tile->b && tile->of_a.first == tile->of_b.first;

  for (gsize done = 0; done < tile->depth.count; done += self->step)
    {
      const PcaRange depth = { tile->depth.first + done,
                               MIN (self->step, tile->depth.count - done) };
      const PcaDeviceProduct product = {
        { buffers[FIRST], tile->of_a.count, tile->a->across },
        { buffers[diagonal ? FIRST : PASSING], tile->of_b.count, tile->b->across },
        depth.count,
        buffers[SUMS],
        stride,
        .cleared_bytes = done == 0 ? self->sizes[SUMS] : 0,
      };

      if (!upload (worker, tile->a, depth, tile->of_a, buffers[FIRST], error)
          || (!diagonal && !upload (worker, tile->b, depth, tile->of_b, buffers[PASSING], error))
          || !launch (worker, &product, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
square_unit (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const PcaProducts *products = data;
  const PcaGpu *self = products->gpu;
  const PcaTile tile = pca_products_get_square_unit (products, piece->first);
  gpointer buffers[N_BUFFERS];

  return assay_worker_reserve (worker, N_BUFFERS, self->sizes, buffers, error)
         && multiply_in_steps (worker, self, &tile, products->tile, buffers, error)
         && assay_worker_download (worker, piece->partials, buffers[SUMS], self->sizes[SUMS],
                                   error);
}

static gboolean
project_unit (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const PcaProducts *products = data;
  const PcaGpu *self = products->gpu;
  PcaTile tile = pca_products_get_projection_unit (products, piece->first);
  const PcaRange block = tile.of_b;
  gpointer buffers[N_BUFFERS];

  if (!assay_worker_reserve (worker, N_BUFFERS, self->sizes, buffers, error))
    return FALSE;
  for (gsize done = 0; done < block.count; done += products->tile)
    {
      tile.of_b = (PcaRange){ block.first + done, MIN (products->tile, block.count - done) };
      if (!multiply_in_steps (worker, self, &tile, tile.of_b.count, buffers, error)
          || !download_projections (worker, products, tile.of_a, tile.of_b, buffers[SUMS], error))
        return FALSE;
    }
  return TRUE;
}

/* NULL once the worker's room is full. */
static double *
claim_place (PcaGpu *self, AssayWorker *worker, char *room)
{
  pthread_mutex_lock (&self->lock);
  const gsize held = GPOINTER_TO_SIZE (g_hash_table_lookup (self->kept, worker));
  g_hash_table_insert (self->kept, worker, GSIZE_TO_POINTER (held + 1));
  pthread_mutex_unlock (&self->lock);

  const gsize offset = held * self->sizes[PASSING];

  return offset < self->sizes[KEPT] ? (double *) (room + offset) : NULL;
}

static PcaRange
get_batch_rows (const PcaProducts *products, gsize index)
{
  return pca_cut (products->down.depth, products->gpu->slabs * PCA_SLAB, index);
}

/* Any worker of a GPU may read what another has left there in the round before. */
static const double *
get_batch (const PcaProducts *products, AssayWorker *worker, gsize index, const gpointer *buffers,
           GError **error)
{
  Batch *batch = &products->gpu->batches[index];
  const int gpu = assay_worker_get_gpu (worker);

  if (batch->cells != NULL && batch->gpu == gpu)
    return batch->cells;

  double *place = claim_place (products->gpu, worker, buffers[KEPT]);
  double *cells = place != NULL ? place : buffers[PASSING];

  if (!upload (worker, &products->down, get_batch_rows (products, index),
               (PcaRange){ 0, products->down.width }, cells, error))
    return NULL;
  *batch = (Batch){ place, gpu };
  return cells;
}

static gboolean
square_batch (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const PcaProducts *products = data;
  const gsize index = piece->first, units = pca_products_unbundle (products, index, 1).count;
  const gsize bytes = units * products->tile * products->tile * CELL;
  gpointer buffers[N_BUFFERS];

  if (!assay_worker_reserve (worker, N_BUFFERS, products->gpu->sizes, buffers, error))
    return FALSE;

  const PcaDeviceOperand m = { get_batch (products, worker, index, buffers, error),
                               products->down.width, products->down.across };
  const PcaDeviceProduct product = {
    m, m, get_batch_rows (products, index).count, buffers[SUMS], products->tile, true, bytes,
  };

  return m.cells != NULL && launch (worker, &product, error)
         && assay_worker_download (worker, piece->partials, buffers[SUMS], bytes, error);
}

static gboolean
project_batch (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const PcaProducts *products = data;
  const gsize index = piece->first;
  const PcaRange rows = get_batch_rows (products, index);
  const PcaRange depth = { 0, products->vectors.depth }, vectors = { 0, products->vectors.width };
  gpointer buffers[N_BUFFERS];

  if (!assay_worker_reserve (worker, N_BUFFERS, products->gpu->sizes, buffers, error))
    return FALSE;

  const PcaDeviceProduct product = {
    { buffers[FIRST], vectors.count, false },
    { get_batch (products, worker, index, buffers, error), rows.count, products->sideways.across },
    depth.count,
    buffers[SUMS],
    rows.count,
    .cleared_bytes = vectors.count * rows.count * CELL,
  };

  return product.b.cells != NULL
         && upload (worker, &products->vectors, depth, vectors, buffers[FIRST], error)
         && launch (worker, &product, error)
         && download_projections (worker, products, vectors, rows, buffers[SUMS], error);
}

gsize
pca_gpu_join_square (const PcaProducts *products, AssayRound *round)
{
  const gsize slabs = products->gpu->slabs;

  round->on_gpu = slabs > 0 ? square_batch : square_unit;
  return MAX (slabs * pca_products_count_pairs (products), 1);
}

gsize
pca_gpu_join_projection (const PcaProducts *products, AssayRound *round)
{
  const gsize slabs = products->gpu->slabs;

  round->on_gpu = slabs > 0 ? project_batch : project_unit;
  return MAX (slabs * (PCA_SLAB / products->block) * pca_products_count_vector_tiles (products), 1);
}
