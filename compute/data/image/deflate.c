#include "data/image/deflate.h"

#include <glib/gi18n-lib.h>
#include <zlib.h>

#include "base/error.h"
#include "base/shared.h"
#include "engine/round.h"

#define STRIP_BYTES ((gsize) 256 << 10)
#define WINDOW_BITS 15
#define MEMORY_LEVEL 8

typedef struct
{
  const AssayDeflation *deflation;
  gsize strip_rows, height;
  gsize capacity; /* Of a strip's bytes. */
} Strips;

guint
assay_deflate_strip_rows (const AssayImageShape *shape)
{
  return CLAMP (STRIP_BYTES / assay_shape_row_bytes (shape), 1, shape->height);
}

/* In a photograph's differences, searching for matches other than runs gains next to nothing. */
static gboolean
pack (const Strips *self, guint8 *plain, gboolean last, AssayStrip *strip, GError **error)
{
  const gboolean joined = self->deflation->joined, goes_on = joined && !last;
  z_stream stream = { .next_in = plain,
                      .avail_in = strip->plain_size,
                      .next_out = strip->bytes,
                      .avail_out = self->capacity };
  int status = deflateInit2 (&stream, Z_BEST_SPEED, Z_DEFLATED, joined ? -WINDOW_BITS : WINDOW_BITS,
                             MEMORY_LEVEL, Z_RLE);

  if (status == Z_OK)
    status = deflate (&stream, goes_on ? Z_SYNC_FLUSH : Z_FINISH);
  deflateEnd (&stream);
  if (status != (goes_on ? Z_OK : Z_STREAM_END) || stream.avail_out == 0)
    return assay_fail (error, ASSAY_ERROR_MEMORY, _ ("The image could not be compressed: %s."),
                       zError (status));

  strip->size = stream.total_out;
  strip->adler = joined ? adler32_z (1, plain, strip->plain_size) : stream.adler;
  strip->crc = joined ? crc32_z (0, strip->bytes, strip->size) : 0;
  return TRUE;
}

static gboolean
deflate_strip (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Strips *self = data;
  const AssayDeflation *deflation = self->deflation;
  const gsize first = piece->first * self->strip_rows;
  const gsize rows = MIN (self->strip_rows, self->height - first);
  guint8 *plain = assay_worker_get_scratch (worker, rows * deflation->row_bytes, error);
  AssayStrip *strip = piece->partials;

  if (plain == NULL)
    return FALSE;
  for (gsize row = 0; row < rows; row++)
    deflation->predict (deflation->image, first + row, plain + row * deflation->row_bytes);
  strip->plain_size = rows * deflation->row_bytes;
  return pack (self, plain, first + rows == self->height, strip, error);
}

static gboolean
take_strip (gpointer data, gsize unit, gconstpointer partial, GError **error)
{
  const AssayDeflation *deflation = ((const Strips *) data)->deflation;

  return deflation->take (deflation->data, unit, partial, error);
}

gboolean
assay_deflate_image (const AssayDeflation *self, AssayJob *job, GError **error)
{
  const AssayImageShape *shape = assay_image_get_shape (self->image);
  const gsize strip_rows = assay_deflate_strip_rows (shape);

  /* With room for the flush, in whole words. */
  Strips strips = { self, strip_rows, shape->height,
                    (compressBound (strip_rows * self->row_bytes) / 8 + 8) * 8 };
  const AssayRound round = { .units = assay_divide_up (shape->height, strip_rows),
                             .work = (double) assay_shape_pixels (shape),
                             .on_cpu = deflate_strip,
                             .merge = take_strip,
                             .partial_size = sizeof (AssayStrip) + strips.capacity,
                             .data = &strips };

  return assay_job_run_round (job, &round, error);
}
