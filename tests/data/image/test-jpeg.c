#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include "checks.h"

#define WIDTH 50
#define HEIGHT 40

/* Its one entry is the orientation 6. */
static const guint8 exif[] = "Exif\0\0II*\0\10\0\0\0\1\0\22\1\3\0\1\0\0\0\6\0\0\0\0\0\0";

static guint8
shade (guint x, guint y, guint channel)
{
  return 2 * x + y + 30 * channel;
}

static GBytes *
make_jpeg (J_COLOR_SPACE space, int channels, gboolean progressive, GBytes *profile)
{
  struct jpeg_error_mgr errors;
  struct jpeg_compress_struct jpeg = { .err = jpeg_std_error (&errors) };
  guint8 *bytes = NULL, row[WIDTH * 4];
  unsigned long size = 0;

  jpeg_create_compress (&jpeg);
  jpeg_mem_dest (&jpeg, &bytes, &size);
  jpeg.image_width = WIDTH;
  jpeg.image_height = HEIGHT;
  jpeg.input_components = channels;
  jpeg.in_color_space = space;
  jpeg_set_defaults (&jpeg);
  jpeg_set_quality (&jpeg, 100, TRUE);
  jpeg.density_unit = 1;
  jpeg.X_density = jpeg.Y_density = 254;
  if (progressive)
    jpeg_simple_progression (&jpeg);

  jpeg_start_compress (&jpeg, TRUE);
  jpeg_write_marker (&jpeg, JPEG_APP0 + 1, exif, sizeof exif);
  if (profile != NULL)
    jpeg_write_icc_profile (&jpeg, g_bytes_get_data (profile, NULL), g_bytes_get_size (profile));
  for (guint y = 0; y < HEIGHT; y++)
    {
      for (int i = 0; i < WIDTH * channels; i++)
        row[i] = shade (i / channels, y, i % channels);
      jpeg_write_scanlines (&jpeg, (JSAMPROW[]){ row }, 1);
    }
  jpeg_finish_compress (&jpeg);
  jpeg_destroy_compress (&jpeg);
  return g_bytes_new_with_free_func (bytes, size, free, bytes);
}

static void
test_samples (void)
{
  for (int channels = 1; channels <= 3; channels += 2)
    for (int progressive = 0; progressive <= 1; progressive++)
      {
        g_autoptr (GBytes) file =
            make_jpeg (channels == 1 ? JCS_GRAYSCALE : JCS_RGB, channels, progressive, NULL);
        g_autoptr (AssayStack) stack =
            must_decode (g_bytes_get_data (file, NULL), g_bytes_get_size (file));
        const AssayImage *image = assay_stack_get_page (stack, 0);
        const AssayImageShape shape = { WIDTH, HEIGHT, channels, 8 };

        g_assert_cmpmem (assay_image_get_shape (image), sizeof shape, &shape, sizeof shape);
        g_assert_cmpint (assay_stack_get_format (stack), ==, ASSAY_IMAGE_PNG);
        for (int i = 0; i < WIDTH * HEIGHT * channels; i++)
          g_assert_cmpfloat_with_epsilon (
              (double) get_sample (image, i),
              shade (i / channels % WIDTH, i / channels / WIDTH, i % channels), 3);
      }
}

static void
test_metadata_reaches_png (void)
{
  g_autoptr (GBytes) profile = make_profile (100000); /* It takes two markers. */
  g_autoptr (GBytes) file = make_jpeg (JCS_RGB, 3, FALSE, profile);
  g_autoptr (AssayStack) stack =
      must_decode (g_bytes_get_data (file, NULL), g_bytes_get_size (file));
  g_autoptr (AssayStack) png = write_and_read (stack, "out.png");

  g_assert_true (g_bytes_equal (get_facts (png)->profile, profile));
  g_assert_cmpuint (get_facts (png)->orientation, ==, 6);
  g_assert_cmpfloat (get_facts (png)->x_resolution, ==, 100);
}

static void
test_cut_short (void)
{
  for (int progressive = 0; progressive <= 1; progressive++)
    {
      g_autoptr (GBytes) file = make_jpeg (JCS_RGB, 3, progressive, NULL);
      const gsize size = g_bytes_get_size (file);
      g_autofree guint8 *ended_early = g_memdup2 (g_bytes_get_data (file, NULL), size);

      for (gsize cut = 3; cut < size; cut += 7)
        assert_not_decoded (g_bytes_get_data (file, NULL), cut, "damaged");

      ended_early[size - 12] = 0xff;
      ended_early[size - 11] = JPEG_EOI;
      assert_not_decoded (ended_early, size, "damaged");
    }
}

static void
test_cmyk (void)
{
  g_autoptr (GBytes) file = make_jpeg (JCS_CMYK, 4, FALSE, NULL);

  assert_not_decoded (g_bytes_get_data (file, NULL), g_bytes_get_size (file), "CMYK");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/jpeg/samples", test_samples);
  g_test_add_func ("/jpeg/metadata-reaches-png", test_metadata_reaches_png);
  g_test_add_func ("/jpeg/cut-short", test_cut_short);
  g_test_add_func ("/jpeg/cmyk", test_cmyk);
  return g_test_run ();
}
