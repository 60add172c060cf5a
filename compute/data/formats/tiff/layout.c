/* What a page's tags say about its samples. */
#include <glib/gi18n-lib.h>

#include "data/formats/tiff/page.h"
#include "data/reading.h"

static guint16
get_short (TIFF *tiff, guint32 tag, guint16 fallback)
{
  guint16 value;

  return TIFFGetField (tiff, tag, &value) ? value : fallback;
}

static gboolean
check_compression (TIFF *tiff, GError **error)
{
  const guint16 compression = get_short (tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE);

  return (TIFFIsCODECConfigured (compression) && compression != COMPRESSION_OJPEG)
         || assay_fail (error, ASSAY_ERROR_INPUT,
                        _ ("This TIFF's compression (number %u) is not read. Save it with LZW, "
                           "Deflate or none."),
                        compression);
}

static gboolean
find_samples (TIFF *tiff, AssayTiffLayout *layout, GError **error)
{
  const guint16 format = get_short (tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);

  layout->samples = get_short (tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
  layout->bits = get_short (tiff, TIFFTAG_BITSPERSAMPLE, 1);
  layout->planar = get_short (tiff, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
  layout->is_signed = format == SAMPLEFORMAT_INT;
  layout->shape.depth = layout->bits <= 8 ? 8 : 16;

  if (format != SAMPLEFORMAT_UINT && format != SAMPLEFORMAT_INT && format != SAMPLEFORMAT_VOID)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("This TIFF holds floating-point or complex samples, but only integers "
                          "are read. Convert it to 16 bits."));
  return (layout->bits >= 1 && layout->bits <= 16
          && (!layout->is_signed || layout->bits == layout->shape.depth))
         || assay_fail (error, ASSAY_ERROR_INPUT,
                        _ ("This TIFF's %u-bit samples are not read. Convert it to 16 bits."),
                        layout->bits);
}

/* A palette has 16 bits, but most hold 8-bit colours: in the high byte, in both or, from some old
 * programs, in the low one. */
static gboolean
find_palette (TIFF *tiff, AssayTiffLayout *layout, GError **error)
{
  gboolean low = TRUE, high = TRUE;

  if (layout->samples != 1 || layout->is_signed
      || !TIFFGetField (tiff, TIFFTAG_COLORMAP, &layout->palette[0], &layout->palette[1],
                        &layout->palette[2]))
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("This kind of TIFF with a palette is not read. Convert it to RGB."));

  for (int c = 0; c < 3; c++)
    for (guint i = 0; i < 1U << layout->bits; i++)
      {
        const guint entry = layout->palette[c][i];

        low = low && entry < 256;
        high = high && (entry % 256 == 0 || entry % 257 == 0);
      }
  layout->shape.channels = 3;
  layout->shape.depth = low || high ? 8 : 16;
  layout->palette_shift = high ? 8 : 0;
  return TRUE;
}

static const char *
name_colour_space (guint16 photometric)
{
  switch (photometric)
    {
    case PHOTOMETRIC_SEPARATED:
      return "CMYK";
    case PHOTOMETRIC_YCBCR:
      return "YCbCr";
    case PHOTOMETRIC_CIELAB:
    case PHOTOMETRIC_ICCLAB:
    case PHOTOMETRIC_ITULAB:
      return "L*a*b*";
    default:
      return _ ("neither grey nor RGB");
    }
}

static gboolean
find_colours (TIFF *tiff, AssayTiffLayout *layout, GError **error)
{
  guint16 photometric = get_short (tiff, TIFFTAG_PHOTOMETRIC,
                                   layout->samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);

  if (photometric == PHOTOMETRIC_PALETTE)
    return find_palette (tiff, layout, error);
  if (photometric == PHOTOMETRIC_YCBCR && !layout->planar
      && get_short (tiff, TIFFTAG_COMPRESSION, 0) == COMPRESSION_JPEG
      && TIFFSetField (tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB))
    photometric = PHOTOMETRIC_RGB;
  if (photometric > PHOTOMETRIC_RGB)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("This TIFF's colours are %s, which is not read. Convert it to RGB."),
                       name_colour_space (photometric));

  const guint colours = photometric == PHOTOMETRIC_RGB ? 3 : 1;

  layout->inverted = photometric == PHOTOMETRIC_MINISWHITE;
  layout->shape.channels = layout->samples;
  return layout->samples == colours || layout->samples == colours + 1
         || assay_fail (error, ASSAY_ERROR_INPUT,
                        _ ("This TIFF has %u channels that are not grey or RGB with alpha at most. "
                           "Save them as pages."),
                        layout->samples);
}

gboolean
assay_tiff_find_layout (AssayTiffHandle *handle, AssayTiffLayout *layout, GError **error)
{
  TIFF *tiff = handle->tiff;
  guint32 slices = 1;

  *layout = (AssayTiffLayout){ 0 };
  TIFFGetField (tiff, TIFFTAG_IMAGEWIDTH, &layout->shape.width);
  TIFFGetField (tiff, TIFFTAG_IMAGELENGTH, &layout->shape.height);
  if (TIFFGetField (tiff, TIFFTAG_IMAGEDEPTH, &slices) && slices > 1)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("This TIFF holds a volume in one page. Save its slices as pages."));
  return check_compression (tiff, error) && find_samples (tiff, layout, error)
         && find_colours (tiff, layout, error) && assay_image_check_shape (&layout->shape, error);
}
