/* A piece on the GPU. It takes along only the rows that its tiles touch, so a series of any length
 * goes through a small device. */
#include "recurrence/gpu.h"

#include <string.h>

#include "recurrence/tiling.h"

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
round_up (gsize bytes)
{
  return (bytes + 7) / 8 * 8;
}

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

  sizes[PARCEL] = sizeof (RecurrenceTile) + task->n_tests * per_test;
  sizes[X] = sizeof (float) * recurrence_components (embedding) * width;
  sizes[Y] = sizeof (float) * recurrence_components (embedding) * height;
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
  parcel->used += round_up (bytes);
  return parcel->device + at;
}

static void
pack_side (Parcel *parcel, const RecurrenceEmbedding *embedding, RecurrenceSide *side,
           gsize vectors)
{
  side->values = pack (parcel, side->values, get_values_size (embedding, vectors));
  side->kinds = pack (parcel, side->kinds, vectors);
}

static void
pack_tiles (Parcel *parcel, const RecurrenceTiling *tiling, const AssayPiece *piece)
{
  const RecurrenceEmbedding *embedding = &tiling->task.embedding;
  RecurrenceTile *tiles = (RecurrenceTile *) parcel->host;

  parcel->used = sizeof *tiles * piece->count;
  for (RecurrenceTile *tile = tiles; tile < tiles + piece->count; tile++)
    {
      *tile = recurrence_tiling_get_tile (tiling, piece->first + (tile - tiles));
      for (RecurrenceTest *test = tile->tests; test < tile->tests + tiling->task.n_tests; test++)
        {
          pack_side (parcel, embedding, &test->x, tile->width);
          pack_side (parcel, embedding, &test->y, tile->height);
          test->centres = pack (parcel, test->centres, sizeof (double) * embedding->columns);
        }
    }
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
  pack_tiles (&parcel, tiling, piece);

  const RecurrenceBatch batch = { tiling->task,  piece->count,  buffers[PARCEL],
                                  buffers[X],    buffers[Y],    buffers[PRESENT],
                                  buffers[WILD], buffers[BITS], buffers[PARTIALS] };
  gpointer stream = assay_worker_get_stream (worker);

  return assay_worker_upload (worker, buffers[PARCEL], parcel.host, parcel.used, error)
         && assay_worker_check_launch (worker, recurrence_launch_cells (&batch, stream), error)
         && assay_worker_check_launch (worker, recurrence_launch_lines (&batch, stream), error)
         && assay_worker_download (worker, piece->partials, buffers[PARTIALS], sizes[PARTIALS],
                                   error);
}
