#include <string.h>
#include <tiffio.h>

#include "checks.h"

#define TILE 16

static TIFF *
create (const char *mode)
{
  g_autofree char *path = scratch_path ("in.tif");

  return TIFFOpen (path, mode);
}

static void
begin_page (TIFF *tiff, AssayImageShape stored, guint photometric)
{
  TIFFSetField (tiff, TIFFTAG_IMAGEWIDTH, stored.width);
  TIFFSetField (tiff, TIFFTAG_IMAGELENGTH, stored.height);
  TIFFSetField (tiff, TIFFTAG_SAMPLESPERPIXEL, stored.channels);
  TIFFSetField (tiff, TIFFTAG_BITSPERSAMPLE, stored.depth);
  TIFFSetField (tiff, TIFFTAG_PHOTOMETRIC, photometric);
  TIFFSetField (tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
}

static void
end_page (TIFF *tiff, const void *strip, gsize size)
{
  g_assert_cmpint (TIFFWriteRawStrip (tiff, 0, (void *) strip, (tmsize_t) size), ==, size);
  g_assert_true (TIFFWriteDirectory (tiff));
}

static GBytes *
finish (TIFF *tiff)
{
  g_autofree char *path = scratch_path ("in.tif");
  char *bytes;
  gsize size;

  TIFFClose (tiff);
  g_assert_true (g_file_get_contents (path, &bytes, &size, NULL));
  return g_bytes_new_take (bytes, size);
}

static AssayStack *
finish_and_read (TIFF *tiff)
{
  g_autoptr (GBytes) file = finish (tiff);

  return must_decode (g_bytes_get_data (file, NULL), g_bytes_get_size (file));
}

static void
finish_and_refuse (TIFF *tiff, const char *words)
{
  g_autoptr (GBytes) file = finish (tiff);

  assert_not_decoded (g_bytes_get_data (file, NULL), g_bytes_get_size (file), words);
}

/* One tile, or one strip of TILE rows. `plane` is -1 for all channels together. */
static void
write_block (TIFF *tiff, const AssayImage *image, guint left, guint top, int plane)
{
  const AssayImageShape *shape = assay_image_get_shape (image);
  const gsize width = TIFFIsTiled (tiff) ? TILE : shape->width;
  const gsize step = assay_shape_pixel_bytes (shape), bytes = plane < 0 ? step : shape->depth / 8;
  const gsize rows = MIN (TILE, shape->height - top), sample = MAX (plane, 0);
  const guint8 *samples = (const guint8 *) assay_image_peek (image) + sample * bytes;
  g_autofree guint8 *block = g_malloc0 (TILE * width * bytes);

  for (gsize y = 0; y < rows; y++)
    for (gsize x = 0; x < MIN (width, shape->width - left); x++)
      memcpy (block + (y * width + x) * bytes,
              samples + ((top + y) * shape->width + left + x) * step, bytes);
  if (TIFFIsTiled (tiff))
    TIFFWriteTile (tiff, block, left, top, 0, sample);
  else
    TIFFWriteEncodedStrip (tiff, TIFFComputeStrip (tiff, top, sample), block,
                           (tmsize_t) (rows * width * bytes));
}

static void
write_page (TIFF *tiff, const AssayImage *image, gboolean tiled, gboolean planar)
{
  const AssayImageShape *shape = assay_image_get_shape (image);

  begin_page (tiff, *shape, shape->channels < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  TIFFSetField (tiff, TIFFTAG_PLANARCONFIG, planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
  TIFFSetField (tiff, TIFFTAG_COMPRESSION,
                shape->channels % 2 ? COMPRESSION_LZW : COMPRESSION_NONE);
  TIFFSetField (tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, TILE);
  if (tiled)
    TIFFSetField (tiff, TIFFTAG_TILEWIDTH, TILE);
  for (int plane = planar ? 0 : -1; plane < (planar ? (int) shape->channels : 0); plane++)
    for (guint top = 0; top < shape->height; top += TILE)
      for (guint left = 0; left < shape->width; left += tiled ? TILE : shape->width)
        write_block (tiff, image, left, top, plane);
  g_assert_true (TIFFWriteDirectory (tiff));
}

static void
test_layouts (void)
{
  static const char *const modes[] = { "wl", "wb", "wl8", "wb8" };
  g_autoptr (AssayStack) stack = assay_stack_new (NULL);

  for (guint i = 0; i < 8; i++)
    assay_stack_add (
        stack, make_random_image ((AssayImageShape){ 37 - i, 30 + i, 1 + i % 4, 8 << i / 4 }, i));
  for (guint way = 0; way < 16; way++)
    {
      TIFF *tiff = create (modes[way / 4]);

      for (guint page = 0; page < assay_stack_get_n_pages (stack); page++)
        write_page (tiff, assay_stack_get_page (stack, page), (way & 1) != 0, (way & 2) != 0);

      g_autoptr (AssayStack) found = finish_and_read (tiff);
      assert_same_stack (found, stack);
    }
}

static void
test_one_large_strip (void)
{
  const AssayImageShape shape = { 3000, 3000, 1, 8 };
  g_autoptr (AssayStack) stack = make_random_stack (shape, 1, 1);
  TIFF *tiff = create ("w");

  begin_page (tiff, shape, PHOTOMETRIC_MINISBLACK);
  TIFFSetField (tiff, TIFFTAG_COMPRESSION, COMPRESSION_PACKBITS);
  TIFFWriteEncodedStrip (tiff, 0, (void *) assay_image_peek (assay_stack_get_page (stack, 0)),
                         (tmsize_t) assay_shape_pixels (&shape));

  g_autoptr (AssayStack) found = finish_and_read (tiff);
  assert_same_stack (found, stack);
}

static void
test_conversions (void)
{
  static const guint expected[][6] = {
    { 255, 0 }, { 17, 255 }, { 0x123, 0xabc }, { 127, 129 }, { 2, 4, 6, 1, 3, 5 },
  };
  TIFF *tiff = create ("w");

  begin_page (tiff, (AssayImageShape){ 2, 1, 1, 1 }, PHOTOMETRIC_MINISWHITE);
  end_page (tiff, "\x40", 1);
  begin_page (tiff, (AssayImageShape){ 2, 1, 1, 4 }, PHOTOMETRIC_MINISBLACK);
  end_page (tiff, "\x1f", 1);
  begin_page (tiff, (AssayImageShape){ 2, 1, 1, 12 }, PHOTOMETRIC_MINISBLACK);
  end_page (tiff, "\x12\x3a\xbc", 3);
  begin_page (tiff, (AssayImageShape){ 2, 1, 1, 8 }, PHOTOMETRIC_MINISBLACK);
  TIFFSetField (tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT);
  end_page (tiff, "\xff\x01", 2);
  begin_page (tiff, (AssayImageShape){ 1, 1, 1, 8 }, PHOTOMETRIC_MINISBLACK);
  TIFFSetField (tiff, TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE);
  end_page (tiff, "x", 1);
  begin_page (tiff, (AssayImageShape){ 2, 1, 1, 1 }, PHOTOMETRIC_PALETTE);
  TIFFSetField (tiff, TIFFTAG_COLORMAP, (guint16[]){ 0x101, 0x202 }, (guint16[]){ 0x303, 0x404 },
                (guint16[]){ 0x505, 0x606 });
  end_page (tiff, "\x80", 1);

  g_autoptr (AssayStack) stack = finish_and_read (tiff);
  g_autoptr (AssayStack) again = write_and_read (stack, "out.tiff");

  g_assert_cmpuint (assay_stack_get_n_pages (stack), ==, G_N_ELEMENTS (expected));
  for (guint page = 0; page < G_N_ELEMENTS (expected); page++)
    for (guint i = 0; i < (page < 4 ? 2 : 6); i++)
      g_assert_cmpuint (get_sample (assay_stack_get_page (stack, page), i), ==, expected[page][i]);
  g_assert_true (assay_metadata_get_page (assay_stack_get_metadata (again), 3)->is_signed);
}

static void
test_round_trip (void)
{
  check_round_trips ("out.tiff", 2);
}

static void
test_metadata (void)
{
  g_autoptr (GBytes) profile = make_profile (300);
  TIFF *tiff = create ("w");

  begin_page (tiff, (AssayImageShape){ 1, 1, 1, 16 }, PHOTOMETRIC_MINISBLACK);
  TIFFSetField (tiff, TIFFTAG_IMAGEDESCRIPTION, "unit=µm");
  TIFFSetField (tiff, TIFFTAG_ICCPROFILE, 300, g_bytes_get_data (profile, NULL));
  TIFFSetField (tiff, TIFFTAG_XRESOLUTION, 2.5);
  TIFFSetField (tiff, TIFFTAG_YRESOLUTION, 40.0);
  TIFFSetField (tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_CENTIMETER);
  TIFFSetField (tiff, TIFFTAG_ORIENTATION, ORIENTATION_BOTLEFT);
  end_page (tiff, "ab", 2);

  g_autoptr (AssayStack) stack = finish_and_read (tiff);
  g_assert_cmpint (assay_stack_get_format (stack), ==, ASSAY_IMAGE_TIFF);
  for (int as_png = 0; as_png <= 1; as_png++)
    {
      g_autoptr (AssayStack) again = write_and_read (stack, as_png ? "out.png" : "out.tiff");
      const AssayPageFacts *facts = get_facts (again);

      g_assert_cmpstr (facts->description, ==, "unit=µm");
      g_assert_true (g_bytes_equal (facts->profile, profile));
      g_assert_cmpfloat (facts->x_resolution, ==, 2.5);
      g_assert_cmpfloat (facts->y_resolution, ==, 40);
      g_assert_cmpint (facts->unit, ==, ASSAY_RESOLUTION_CENTIMETRE);
      g_assert_cmpuint (facts->orientation, ==, ORIENTATION_BOTLEFT);
    }
}

static void
test_refusals (void)
{
  static const struct
  {
    AssayImageShape stored;
    guint photometric, format;
    const char *words;
  } cases[] = {
    { { 1, 1, 1, 32 }, PHOTOMETRIC_MINISBLACK, SAMPLEFORMAT_IEEEFP, "floating-point" },
    { { 1, 1, 1, 32 }, PHOTOMETRIC_MINISBLACK, SAMPLEFORMAT_UINT, "32-bit" },
    { { 1, 1, 4, 8 }, PHOTOMETRIC_SEPARATED, SAMPLEFORMAT_UINT, "CMYK" },
    { { 1, 1, 5, 8 }, PHOTOMETRIC_MINISBLACK, SAMPLEFORMAT_UINT, "5 channels" },
    { { 90000, 90000, 1, 8 }, PHOTOMETRIC_MINISBLACK, SAMPLEFORMAT_UINT, "limit" },
    { { 9000, 9000, 1, 8 }, PHOTOMETRIC_MINISBLACK, SAMPLEFORMAT_UINT, "damaged" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      TIFF *tiff = create ("w");

      begin_page (tiff, cases[i].stored, cases[i].photometric);
      TIFFSetField (tiff, TIFFTAG_SAMPLEFORMAT, cases[i].format);
      end_page (tiff, "12345678", 8);
      finish_and_refuse (tiff, cases[i].words);
    }
}

static void
test_unlisted_pages (void)
{
  static const guint8 pages[3 * 400];
  TIFF *tiff = create ("w");

  begin_page (tiff, (AssayImageShape){ 20, 20, 1, 8 }, PHOTOMETRIC_MINISBLACK);
  TIFFSetField (tiff, TIFFTAG_IMAGEDESCRIPTION, "ImageJ=1.54\nimages=3\n");
  end_page (tiff, pages, sizeof pages);
  finish_and_refuse (tiff, "3 images");
}

static void
test_cut_short (void)
{
  g_autoptr (AssayImage) image = make_random_image ((AssayImageShape){ 20, 20, 1, 8 }, 1);
  TIFF *tiff = create ("w");

  write_page (tiff, image, FALSE, FALSE);
  write_page (tiff, image, TRUE, FALSE);

  g_autoptr (GBytes) file = finish (tiff);
  for (gsize cut = 8; cut < g_bytes_get_size (file); cut += 3)
    assert_not_decoded (g_bytes_get_data (file, NULL), cut, "damaged");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/tiff/layouts", test_layouts);
  g_test_add_func ("/tiff/one-large-strip", test_one_large_strip);
  g_test_add_func ("/tiff/conversions", test_conversions);
  g_test_add_func ("/tiff/round-trip", test_round_trip);
  g_test_add_func ("/tiff/metadata", test_metadata);
  g_test_add_func ("/tiff/refusals", test_refusals);
  g_test_add_func ("/tiff/unlisted-pages", test_unlisted_pages);
  g_test_add_func ("/tiff/cut-short", test_cut_short);
  return g_test_run ();
}
