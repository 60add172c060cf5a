/* libpng compresses on one thread, which would take far longer than filtering the image does. Here
 * each strip is deflated by itself, ends on a byte, and becomes one IDAT chunk of the same stream.
 */
#include <png.h>
#include <zlib.h>

#include "data/image/deflate.h"
#include "data/image/png-chunks.h"
#include "data/image/writers.h"

typedef struct
{
  FILE *stream;
  guint32 adler;
} Writer;

/* PNG's Up filter. The first row has nothing above it, and goes as it is. */
static void
predict (const AssayImage *image, gsize y, guint8 *restrict out)
{
  const AssayImageShape *shape = assay_image_get_shape (image);
  const gsize bytes = assay_shape_row_bytes (shape);
  const guint8 *row = (const guint8 *) assay_image_peek (image) + y * bytes;
  const guint8 *above = y > 0 ? row - bytes : row;
  const guint8 mask = y > 0 ? 0xff : 0;

  *out++ = PNG_FILTER_VALUE_UP;
  if (shape->depth == 8 || G_BYTE_ORDER == G_BIG_ENDIAN)
    for (gsize i = 0; i < bytes; i++)
      out[i] = row[i] - (above[i] & mask);
  else
    for (gsize i = 0; i < bytes; i += 2)
      {
        out[i] = row[i + 1] - (above[i + 1] & mask);
        out[i + 1] = row[i] - (above[i] & mask);
      }
}

static void
write_number (FILE *stream, guint32 number)
{
  number = GUINT32_TO_BE (number);
  fwrite (&number, sizeof number, 1, stream);
}

static void
write_chunk (FILE *stream, const char *type, gconstpointer data, gsize size)
{
  g_autoptr (GByteArray) chunk = g_byte_array_new ();

  assay_png_append_chunk (chunk, type, data, size);
  fwrite (chunk->data, 1, chunk->len, stream);
}

static gboolean
write_strip (gpointer data, gsize index, const AssayStrip *strip, GError **error)
{
  Writer *self = data;

  write_number (self->stream, strip->size);
  fputs ("IDAT", self->stream);
  fwrite (strip->bytes, 1, strip->size, self->stream);
  write_number (self->stream, crc32_combine (crc32 (0, (const guint8 *) "IDAT", 4), strip->crc,
                                             (z_off_t) strip->size));
  self->adler = adler32_combine (self->adler, strip->adler, (z_off_t) strip->plain_size);
  return TRUE;
}

static void
write_head (FILE *stream, const AssayImageShape *shape, const AssayMetadata *metadata)
{
  static const guint8 colour_types[] = { PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                         PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA };
  guint8 header[13] = { [8] = shape->depth, colour_types[shape->channels - 1] };
  g_autoptr (GBytes) chunks = assay_png_make_chunks (metadata);

  png_save_uint_32 (header, shape->width);
  png_save_uint_32 (header + 4, shape->height);
  fputs (ASSAY_PNG_SIGNATURE, stream);
  write_chunk (stream, "IHDR", header, sizeof header);
  if (g_bytes_get_size (chunks) > 0)
    fwrite (g_bytes_get_data (chunks, NULL), 1, g_bytes_get_size (chunks), stream);
}

gboolean
assay_write_png (const AssayStack *stack, FILE *stream, AssayJob *job, GError **error)
{
  static const guint8 zlib_header[] = { 0x78, 0x01 };
  const AssayImage *image = assay_stack_get_page (stack, 0);
  const AssayImageShape *shape = assay_image_get_shape (image);
  Writer self = { stream, .adler = 1 };
  const AssayDeflation deflation = { .image = image,
                                     .predict = predict,
                                     .row_bytes = 1 + assay_shape_row_bytes (shape),
                                     .joined = TRUE,
                                     .take = write_strip,
                                     .data = &self };

  write_head (stream, shape, assay_stack_get_metadata (stack));
  write_chunk (stream, "IDAT", zlib_header, sizeof zlib_header);
  if (!assay_deflate_image (&deflation, job, error))
    return FALSE;
  write_chunk (stream, "IDAT", &(guint32){ GUINT32_TO_BE (self.adler) }, sizeof (guint32));
  write_chunk (stream, "IEND", "", 0);
  return TRUE;
}
