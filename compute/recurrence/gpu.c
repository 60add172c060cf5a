/* A piece on the GPU. It takes along only the rows that its tiles touch, so a series of any length
 * goes through a small device. */
#include "recurrence/gpu-kernels.h"

#include <string.h>

#include "base/random.h"
#include "base/shared.h"
#include "recurrence/products.h"
#include "recurrence/tiling.h"

/* The cells of a piece that are tried, to choose its filter. */
#define TRIALS 256

enum
{
  PARCEL,
  X,
  Y,
  PRESENT,
  WILD,
  BITS,
  PARTIALS,
  N_BUFFERS
};

/* The tiles and all that they point to, packed on the host for one upload. */
typedef struct
{
  char *host;
  const char *device;
  gsize used;
} Parcel;

static gsize
get_values_size (const RecurrenceEmbedding *embedding, gsize vectors)
{
  return sizeof (double) * embedding->columns
         * (vectors + (gsize) (embedding->dimension - 1) * embedding->delay);
}

static void
get_sizes (const RecurrenceTask *task, gsize n_tiles, gsize *sizes)
{
  const RecurrenceEmbedding *embedding = &task->embedding;
  const gsize width = task->width, height = task->height;
  const gsize per_test = get_values_size (embedding, width) + get_values_size (embedding, height)
                         + width + height + sizeof (double) * embedding->columns;
  const gsize per_vector = MAX (sizeof (float) * recurrence_components (embedding),
                                16 * sizeof (uint16_t) * recurrence_product_steps (embedding));

  sizes[PARCEL] = sizeof (RecurrenceTile) + task->n_tests * per_test;
  sizes[X] = per_vector * width;
  sizes[Y] = per_vector * height;
  sizes[PRESENT] = sizes[WILD] = (width + height) / 8;
  sizes[BITS] = task->bins > 0 ? 0 : width * height / 8;
  sizes[PARTIALS] = task->partial_size;
  for (int b = 0; b < N_BUFFERS; b++)
    sizes[b] *= n_tiles;
}

gsize
recurrence_gpu_tile_bytes (const RecurrenceTask *task)
{
  gsize sizes[N_BUFFERS], sum = 0;

  get_sizes (task, 1, sizes);
  for (int b = 0; b < N_BUFFERS; b++)
    sum += sizes[b];
  return sum;
}

/* Gives the address that the copy will have on the device. */
static gconstpointer
pack (Parcel *parcel, gconstpointer data, gsize bytes)
{
  const gsize at = parcel->used;

  memcpy (parcel->host + at, data, bytes);
  parcel->used += assay_round_up (bytes, 8);
  return parcel->device + at;
}

static void
pack_side (Parcel *parcel, const RecurrenceEmbedding *embedding, RecurrenceSide *side,
           gsize vectors)
{
  side->values = pack (parcel, side->values, get_values_size (embedding, vectors));
  side->kinds = pack (parcel, side->kinds, vectors);
}

/* The parcel begins with the tiles. */
static void
pack_tiles (Parcel *parcel, const RecurrenceTask *task, gsize n)
{
  const RecurrenceEmbedding *embedding = &task->embedding;
  RecurrenceTile *tiles = (RecurrenceTile *) parcel->host;

  parcel->used = sizeof *tiles * n;
  for (RecurrenceTile *tile = tiles; tile < tiles + n; tile++)
    for (RecurrenceTest *test = tile->tests; test < tile->tests + task->n_tests; test++)
      {
        const gboolean alike = test->x.kinds == test->y.kinds && tile->width == tile->height;

        pack_side (parcel, embedding, &test->x, tile->width);
        if (alike)
          test->y = test->x;
        else
          pack_side (parcel, embedding, &test->y, tile->height);
        test->centres = pack (parcel, test->centres, sizeof (double) * embedding->columns);
      }
}

/* Whether products would leave a cell in doubt that differences would hardly. */
static gboolean
is_lost_by_products (const RecurrenceEmbedding *embedding, const RecurrenceTest *test, uint32_t i,
                     uint32_t j)
{
  if (test->x.kinds[i] != RECURRENCE_VECTOR_PLAIN || test->y.kinds[j] != RECURRENCE_VECTOR_PLAIN)
    return FALSE;

  const double measure = recurrence_test_measure (embedding, test, i, j);
  const double square = recurrence_product_square (embedding, test, &test->x, i);

  return (measure < test->low * (1 - 1e-6) || measure > test->high * (1 + 1e-6))
         && fabs (recurrence_in_product_units (test, measure) - recurrence_product_middle (test))
                < recurrence_product_margin (embedding, test, square);
}

/* Products are several times faster, but their band is wider, and crowded where the threshold is
 * tiny against the spread. A doubtful cell costs what they save on about 100 components. */
static bool
suits_products (const RecurrenceEmbedding *embedding, const RecurrenceTile *tiles, gsize n, guint t)
{
  guint lost = 0;

  if (recurrence_product_steps (embedding) == 0 || tiles->tests[t].unit == 0)
    return false;
  for (gsize trial = 0; trial < TRIALS; trial++)
    {
      const RecurrenceTile *tile = &tiles[trial * n / TRIALS];
      const guint64 random = assay_random (0, trial);

      lost += is_lost_by_products (embedding, &tile->tests[t], (uint32_t) random % tile->width,
                                   (uint32_t) (random >> 32) % tile->height);
    }
  return lost * 100 < TRIALS * MIN (recurrence_components (embedding), 10);
}

gboolean
recurrence_gpu_do_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece,
                         GError **error)
{
  const RecurrenceTiling *tiling = data;
  gsize sizes[N_BUFFERS];
  gpointer buffers[N_BUFFERS];

  get_sizes (&tiling->task, piece->count, sizes);
  if (!assay_worker_reserve (worker, N_BUFFERS, sizes, buffers, error))
    return FALSE;

  Parcel parcel = { assay_worker_get_scratch (worker, sizes[PARCEL], error), buffers[PARCEL] };
  if (parcel.host == NULL)
    return FALSE;

  RecurrenceTile *tiles = (RecurrenceTile *) parcel.host;
  RecurrenceBatch batch = { tiling->task,  piece->count,  buffers[PARCEL],
                            buffers[X],    buffers[Y],    buffers[PRESENT],
                            buffers[WILD], buffers[BITS], buffers[PARTIALS] };
  gpointer stream = assay_worker_get_stream (worker);

  for (gsize t = 0; t < piece->count; t++)
    tiles[t] = recurrence_tiling_get_tile (tiling, piece->first + t);
  for (guint t = 0; t < tiling->task.n_tests; t++)
    batch.by_products[t] = suits_products (&tiling->task.embedding, tiles, piece->count, t);
  pack_tiles (&parcel, &tiling->task, piece->count);

  return assay_worker_upload (worker, buffers[PARCEL], parcel.host, parcel.used, error)
         && assay_gpu_check (recurrence_launch_cells (&batch, stream), error)
         && assay_gpu_check (recurrence_launch_lines (&batch, stream), error)
         && assay_worker_download (worker, piece->partials, buffers[PARTIALS], sizes[PARTIALS],
                                   error);
}
