/* Decodes a page block by block. A block is a tile or a strip, or one row of a strip so large that
 * it could not be cancelled in time. */
#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/memory.h"
#include "data/formats/tiff/page.h"
#include "data/reading.h"

#define MOST_STRIP_BYTES ((guint64) 8 << 20)
#define MOST_TILE_BYTES ((guint64) 1 << 30)

typedef struct
{
  TIFF *tiff;
  const AssayTiffLayout *layout;
  guint8 *image;

  guint32 width, height; /* Of a block. */
  guint samples;         /* Of a pixel in it. */
  gsize row_bytes;
  gboolean by_rows;
  guint8 *block;
} Blocks;

/* libtiff has put 16-bit samples in the host's order. Others are packed from the high bit. */
static guint
get_sample (const guint8 *row, gsize index, guint bits)
{
  if (bits == 8)
    return row[index];
  if (bits == 16)
    return ((const guint16 *) row)[index];

  const gsize end = (index + 1) * bits;
  guint word = 0;

  for (gsize byte = index * bits / 8; byte * 8 < end; byte++)
    word = word << 8 | row[byte];
  return word >> (-end % 8) & ((1U << bits) - 1);
}

static void
put_sample (const Blocks *self, gsize index, guint sample)
{
  if (self->layout->shape.depth == 8)
    self->image[index] = sample;
  else
    ((guint16 *) self->image)[index] = sample;
}

/* Fewer than 8 bits are scaled, as in a PNG. A camera's 10 to 14 keep their values. */
static guint
convert (const AssayTiffLayout *layout, guint sample, guint channel)
{
  const guint most = (1U << layout->bits) - 1;

  if (layout->is_signed)
    sample ^= (most + 1) / 2;
  if (layout->inverted && channel == 0)
    sample = most - sample;
  return layout->bits < 8 ? (sample * 255 + most / 2) / MAX (most, 1) : sample;
}

static void
place_row (const Blocks *self, const guint8 *row, gsize pixel, gsize count, guint plane)
{
  const AssayTiffLayout *layout = self->layout;
  const guint channels = layout->shape.channels;
  const gsize pixel_bytes = assay_shape_pixel_bytes (&layout->shape);

  if (layout->palette[0] != NULL)
    for (gsize i = 0; i < count; i++)
      for (guint c = 0, entry = get_sample (row, i, layout->bits); c < 3; c++)
        put_sample (self, (pixel + i) * 3 + c, layout->palette[c][entry] >> layout->palette_shift);
  else if (self->samples == channels && layout->bits == layout->shape.depth && !layout->inverted
           && !layout->is_signed)
    memcpy (self->image + pixel * pixel_bytes, row, count * pixel_bytes);
  else
    for (gsize i = 0; i < count; i++)
      for (guint c = 0; c < self->samples; c++)
        put_sample (
            self, (pixel + i) * channels + plane + c,
            convert (layout, get_sample (row, i * self->samples + c, layout->bits), plane + c));
}

static gboolean
decode_block (const Blocks *self, guint32 x, guint32 y, guint plane, gsize rows)
{
  TIFF *tiff = self->tiff;
  const tmsize_t size = (tmsize_t) (self->row_bytes * (TIFFIsTiled (tiff) ? self->height : rows));

  if (TIFFIsTiled (tiff))
    return TIFFReadEncodedTile (tiff, TIFFComputeTile (tiff, x, y, 0, plane), self->block, size)
           == size;
  if (self->by_rows)
    return TIFFReadScanline (tiff, self->block, y, plane) == 1;
  return TIFFReadEncodedStrip (tiff, TIFFComputeStrip (tiff, y, plane), self->block, size) == size;
}

static gboolean
plan_blocks (Blocks *self, GError **error)
{
  const AssayTiffLayout *layout = self->layout;
  const gboolean tiled = TIFFIsTiled (self->tiff);

  self->samples = layout->planar ? 1 : layout->samples;
  self->width = layout->shape.width;
  if (tiled)
    TIFFGetField (self->tiff, TIFFTAG_TILEWIDTH, &self->width);
  TIFFGetFieldDefaulted (self->tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                         &self->height);
  self->row_bytes = ((gsize) self->width * self->samples * layout->bits + 7) / 8;
  if (!tiled)
    {
      self->height = MIN (self->height, layout->shape.height);
      self->by_rows = self->row_bytes * self->height > MOST_STRIP_BYTES;
      self->height = self->by_rows ? 1 : self->height;
    }

  return (self->row_bytes > 0 && self->height > 0
          && self->height <= MOST_TILE_BYTES / self->row_bytes
          && self->row_bytes
                 == (tiled ? TIFFTileRowSize64 (self->tiff) : TIFFScanlineSize64 (self->tiff)))
         || assay_fail_damaged (_ ("its tiles or strips have an impossible size"), error);
}

static gboolean
read_plane (const Blocks *self, guint plane, AssayTiffHandle *handle, AssayJob *job, GError **error)
{
  const AssayImageShape *shape = &self->layout->shape;

  for (gsize y = 0; y < shape->height; y += self->height)
    for (gsize x = 0; x < shape->width; x += self->width)
      {
        const gsize rows = MIN (self->height, shape->height - y);
        const gsize count = MIN (self->width, shape->width - x);

        if (!assay_job_check (job, error))
          return FALSE;
        if (!decode_block (self, x, y, plane, rows) || handle->complaint[0] != '\0')
          return assay_tiff_fail_to_read (handle, error);
        for (gsize row = 0; row < rows; row++)
          place_row (self, self->block + row * self->row_bytes, (y + row) * shape->width + x, count,
                     plane);
        assay_job_advance (job, (double) (rows * count) * self->samples / self->layout->samples);
      }
  return TRUE;
}

AssayImage *
assay_tiff_read_pixels (AssayTiffHandle *handle, const AssayTiffLayout *layout, AssayJob *job,
                        GError **error)
{
  Blocks self = { handle->tiff, layout };

  if (!plan_blocks (&self, error))
    return NULL;

  g_autofree guint8 *block = assay_alloc (self.height, self.row_bytes, _ ("the image"), error);
  g_autoptr (AssayImage) image = block != NULL ? assay_image_new (&layout->shape, error) : NULL;
  if (image == NULL)
    return NULL;

  self.block = block;
  self.image = assay_image_get_samples (image);
  handle->complaint[0] = '\0';
  for (guint plane = 0; plane < layout->samples; plane += self.samples)
    if (!read_plane (&self, plane, handle, job, error))
      return NULL;
  return g_steal_pointer (&image);
}
