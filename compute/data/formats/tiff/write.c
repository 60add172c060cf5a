/* Writes strips that were deflated on all threads, and leaves the directories to libtiff. Pages are
 * always compressed, because ImageJ takes uncompressed ones to follow each other with no gap. */
#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "data/formats/tiff/handle.h"
#include "data/image/deflate.h"
#include "data/image/metadata.h"
#include "data/image/writers.h"

/* Below this, even samples that do not compress fit the 32-bit offsets of a classic TIFF. */
#define MOST_CLASSIC_BYTES 4e9
#define DIRECTORY_BYTES 1024

/* The horizontal predictor. The first pixel goes as it is, but for the `flip` of its sign bit. */
static void
subtract_left (const AssayImage *image, gsize y, guint8 *restrict out, gboolean flip)
{
  const AssayImageShape *shape = assay_image_get_shape (image);
  const gsize channels = shape->channels, count = shape->width * channels;

  if (shape->depth == 8)
    {
      const guint8 *row = (const guint8 *) assay_image_peek (image) + y * count;

      for (gsize i = 0; i < channels; i++)
        out[i] = row[i] ^ flip << 7;
      for (gsize i = channels; i < count; i++)
        out[i] = row[i] - row[i - channels];
      return;
    }

  const guint16 *row = (const guint16 *) assay_image_peek (image) + y * count;
  guint16 *wide = (guint16 *) out;

  for (gsize i = 0; i < channels; i++)
    wide[i] = row[i] ^ flip << 15;
  for (gsize i = channels; i < count; i++)
    wide[i] = row[i] - row[i - channels];
}

static void
predict_unsigned (const AssayImage *image, gsize y, guint8 *out)
{
  subtract_left (image, y, out, FALSE);
}

static void
predict_signed (const AssayImage *image, gsize y, guint8 *out)
{
  subtract_left (image, y, out, TRUE);
}

static gboolean
fail (const AssayTiffHandle *handle, GError **error)
{
  return assay_fail (error, ASSAY_ERROR_OUTPUT, "%s.", handle->complaint);
}

static gboolean
write_strip (gpointer data, gsize index, const AssayStrip *strip, GError **error)
{
  const AssayTiffHandle *handle = data;
  const tmsize_t size = (tmsize_t) strip->size;

  return TIFFWriteRawStrip (handle->tiff, index, (void *) strip->bytes, size) == size
         || fail (handle, error);
}

static void
set_layout (TIFF *tiff, const AssayImageShape *shape, const AssayPageFacts *facts)
{
  const guint16 alpha = facts->premultiplied ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;

  TIFFSetField (tiff, TIFFTAG_IMAGEWIDTH, shape->width);
  TIFFSetField (tiff, TIFFTAG_IMAGELENGTH, shape->height);
  TIFFSetField (tiff, TIFFTAG_SAMPLESPERPIXEL, shape->channels);
  TIFFSetField (tiff, TIFFTAG_BITSPERSAMPLE, shape->depth);
  TIFFSetField (tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  TIFFSetField (tiff, TIFFTAG_PHOTOMETRIC,
                assay_shape_colours (shape) == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
  if (shape->channels > assay_shape_colours (shape))
    TIFFSetField (tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);
  if (facts->is_signed)
    TIFFSetField (tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT);
  TIFFSetField (tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
  TIFFSetField (tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
  TIFFSetField (tiff, TIFFTAG_ROWSPERSTRIP, assay_deflate_strip_rows (shape));
}

static void
set_facts (TIFF *tiff, const AssayPageFacts *facts)
{
  if (facts->description != NULL)
    TIFFSetField (tiff, TIFFTAG_IMAGEDESCRIPTION, facts->description);
  if (facts->profile != NULL)
    TIFFSetField (tiff, TIFFTAG_ICCPROFILE, (guint32) g_bytes_get_size (facts->profile),
                  g_bytes_get_data (facts->profile, NULL));
  if (facts->orientation != 0)
    TIFFSetField (tiff, TIFFTAG_ORIENTATION, facts->orientation);
  if (facts->x_resolution > 0 && facts->y_resolution > 0)
    {
      TIFFSetField (tiff, TIFFTAG_XRESOLUTION, facts->x_resolution);
      TIFFSetField (tiff, TIFFTAG_YRESOLUTION, facts->y_resolution);
      TIFFSetField (tiff, TIFFTAG_RESOLUTIONUNIT, facts->unit);
    }
}

static gboolean
write_page (AssayTiffHandle *handle, const AssayImage *image, const AssayPageFacts *facts,
            AssayJob *job, GError **error)
{
  const AssayImageShape *shape = assay_image_get_shape (image);
  const AssayDeflation deflation = { .image = image,
                                     .predict =
                                         facts->is_signed ? predict_signed : predict_unsigned,
                                     .row_bytes = assay_shape_row_bytes (shape),
                                     .take = write_strip,
                                     .data = handle };

  set_layout (handle->tiff, shape, facts);
  set_facts (handle->tiff, facts);
  return assay_deflate_image (&deflation, job, error)
         && (TIFFWriteDirectory (handle->tiff) || fail (handle, error));
}

static double
estimate_bytes (const AssayStack *stack)
{
  double bytes = 0;

  for (guint page = 0; page < assay_stack_get_n_pages (stack); page++)
    {
      const AssayImageShape *shape = assay_image_get_shape (assay_stack_get_page (stack, page));
      const AssayPageFacts *facts =
          assay_metadata_get_page (assay_stack_get_metadata (stack), page);

      bytes += (double) assay_shape_row_bytes (shape) * shape->height + DIRECTORY_BYTES
               + (facts->profile != NULL ? (double) g_bytes_get_size (facts->profile) : 0);
    }
  return bytes;
}

gboolean
assay_write_tiff (const AssayStack *stack, FILE *stream, AssayJob *job, GError **error)
{
  g_auto (AssayTiffHandle) handle = { .stream = stream };

  if (!assay_tiff_open (&handle, estimate_bytes (stack) < MOST_CLASSIC_BYTES ? "w" : "w8"))
    return fail (&handle, error);
  for (guint page = 0; page < assay_stack_get_n_pages (stack); page++)
    if (!write_page (&handle, assay_stack_get_page (stack, page),
                     assay_metadata_get_page (assay_stack_get_metadata (stack), page), job, error))
      return FALSE;
  return TRUE;
}
