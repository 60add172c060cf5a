/* From two images to the pixels on the screen. */
#include <math.h>
#include <string.h>

#include "image/composition.h"
#include "image/image-words.h"
#include "image/samples.h"

#define RGB(red, green, blue) (0xFF000000U | (red) << 16 | (green) << 8 | (blue))

static void
set_sample (AssayImage *image, gsize index, guint value)
{
  if (assay_image_get_shape (image)->depth == 8)
    ((guint8 *) assay_image_get_samples (image))[index] = (guint8) value;
  else
    ((guint16 *) assay_image_get_samples (image))[index] = (guint16) value;
}

/* Samples are drawn from `low` to `high`. */
static AssayImage *
make_image (AssayImageShape shape, guint low, guint high)
{
  AssayImage *image = assay_image_new (&shape, NULL);

  for (gsize i = 0; i < assay_shape_pixels (&shape) * shape.channels; i++)
    set_sample (image, i, (guint) g_test_rand_int_range ((int) low, (int) high + 1));
  return image;
}

static void
composition_clear (AssayComposition *self)
{
  assay_comparison_unref (self->comparison);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AssayComposition, composition_clear)

static AssayComposition
compose (const AssayImage *before, const AssayImage *after, AssayImageMode mode, int width,
         int height)
{
  g_autoptr (AssayJob) job = assay_job_new (0, NULL);
  AssayComposition self = {
    assay_comparison_new (before, after, NULL, job, NULL),
    mode,
    width,
    height,
    .scale = 1,
    .divider = 0.5,
    .levels = { 0, assay_depth_full_scale (assay_image_get_shape (before)->depth) },
  };

  assay_composition_lay_out (&self);
  return self;
}

static void
test_enlarged_is_crisp (void)
{
  g_autoptr (AssayImage) before = make_image ((AssayImageShape){ 200, 150, 3, 8 }, 0, 255);
  g_autoptr (AssayImage) after = make_image ((AssayImageShape){ 200, 150, 3, 8 }, 0, 255);

  /* Large enough to be painted in several bands. */
  g_auto (AssayComposition) composition = compose (before, after, ASSAY_IMAGE_DIVIDED, 1000, 900);

  assay_image_viewport_zoom_at (&composition.viewport, 8, 0, 0);
  assay_image_viewport_pan (&composition.viewport, 1e6, 1e6);
  assay_image_viewport_pan (&composition.viewport, -13, -27);

  g_autofree guint32 *pixels = assay_composition_paint (&composition);

  for (gsize y = 0; y < 900; y++)
    for (gsize x = 0; x < 1000; x++)
      {
        const guint8 *row = assay_image_peek_row (x < 500 ? before : after, (y + 27) / 8);
        const guint8 *pixel = row + (x + 13) / 8 * 3;

        g_assert_cmphex (pixels[y * 1000 + x], ==, RGB (pixel[0], pixel[1], pixel[2]));
      }
}

/* The mean of the first channel over a square of the image, weighted by area. */
static double
find_mean (const AssayImage *image, double left, double top, double size)
{
  const AssayImageShape *shape = assay_image_get_shape (image);
  double sum = 0;

  for (guint y = (guint) top; y < MIN (top + size, shape->height); y++)
    for (guint x = (guint) left; x < MIN (left + size, shape->width); x++)
      sum += (fmin (x + 1, left + size) - fmax (x, left))
             * (fmin (y + 1, top + size) - fmax (y, top))
             * assay_sample_get (assay_image_peek_row (image, y), shape->depth,
                                 (gsize) x * shape->channels);
  return sum / (size * size);
}

static void
test_reduced_is_mean (void)
{
  /* These sides need no level whose pixels lie across the screen's, so the means are exact. */
  static const int sides[] = { 191, 150, 128, 97, 96, 48, 24 };

  for (guint kind = 0; kind < 4; kind++)
    for (gsize k = 0; k < G_N_ELEMENTS (sides); k++)
      {
        const AssayImageShape shape = { 192, 192, kind % 2 ? 3 : 1, kind / 2 ? 16 : 8 };
        const guint full = assay_depth_full_scale (shape.depth);
        const int side = sides[k];
        const double step = 192.0 / side;
        g_autoptr (AssayImage) image = make_image (shape, 0, full);
        g_auto (AssayComposition) composition = compose (image, NULL, 0, side, side);
        g_autofree guint32 *pixels = assay_composition_paint (&composition);

        for (int y = 0; y < side; y++)
          for (int x = 0; x < side; x++)
            g_assert_cmpfloat_with_epsilon (
                pixels[y * side + x] >> 16 & 0xFF,
                find_mean (image, x * step, y * step, step) * 255 / full, step < 2 ? 0.51 : 1.6);
      }
}

/* Any size, zoom and place gives the one colour, up to the image's very edges. */
static void
test_plain_stays_plain (void)
{
  for (int round = 0; round < 300; round++)
    {
      const AssayImageShape shape = { (guint) g_test_rand_int_range (1, round % 3 ? 200 : 3),
                                      (guint) g_test_rand_int_range (1, 200),
                                      (guint) g_test_rand_int_range (1, 5), round % 2 ? 8 : 16 };
      const guint full = assay_depth_full_scale (shape.depth);
      const int width = g_test_rand_int_range (1, 90), height = g_test_rand_int_range (1, 90);
      g_autoptr (AssayImage) image = make_image (shape, full, full);
      g_auto (AssayComposition) composition = compose (image, image, 0, width, height);

      assay_image_viewport_zoom_at (&composition.viewport, exp2 (g_test_rand_double_range (-6, 3)),
                                    g_test_rand_double_range (0, width), 0);

      g_autofree guint32 *pixels = assay_composition_paint (&composition);
      guint column, row, shown = 0;

      for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
          {
            const gboolean inside =
                assay_image_viewport_locate (&composition.viewport, x, y, &column, &row);

            g_assert_cmphex (pixels[y * width + x], ==, inside ? G_MAXUINT32 : 0);
            shown += inside;
          }
      g_assert_cmpuint (shown, >, 0);
    }
}

static void
test_side_by_side (void)
{
  g_autoptr (AssayImage) before = make_image ((AssayImageShape){ 20, 20, 1, 8 }, 10, 10);
  g_autoptr (AssayImage) after = make_image ((AssayImageShape){ 20, 20, 1, 8 }, 90, 90);
  g_auto (AssayComposition) composition = compose (before, after, ASSAY_IMAGE_SIDE_BY_SIDE, 87, 40);
  g_autofree guint32 *pixels = assay_composition_paint (&composition);

  g_assert_cmpfloat (composition.viewport.zoom, ==, 2);
  for (int x = 0; x < 87; x++)
    g_assert_cmphex (pixels[x], ==, x < 40 ? RGB (10, 10, 10) : x < 47 ? 0 : RGB (90, 90, 90));
}

static void
test_lone_change_shows (void)
{
  const AssayImageShape shape = { 1501, 1203, 3, 16 };
  g_autoptr (AssayImage) before = make_image (shape, 30000, 30000);
  g_autoptr (AssayImage) after = make_image (shape, 30000, 30000);
  const gsize places[] = { 0, 777 * 1501 + 413, assay_shape_pixels (&shape) - 1 };

  for (gsize k = 0; k < G_N_ELEMENTS (places); k++)
    {
      set_sample (after, 3 * places[k] + 2, 30001);

      g_auto (AssayComposition) composition = compose (before, after, ASSAY_IMAGE_CHANGES, 1, 1);

      for (int side = 3; side < 700; side += side / 3)
        {
          composition.width = composition.height = side;
          assay_composition_lay_out (&composition);

          g_autofree guint32 *pixels = assay_composition_paint (&composition);
          guint marked = 0;

          for (int i = 0; i < side * side; i++)
            marked += (pixels[i] >> 16 & 0xFF) > (pixels[i] & 0xFF) + 70;
          g_assert_cmpuint (marked, >=, 1);
          g_assert_cmpuint (marked, <=, 4);
        }
      set_sample (after, 3 * places[k] + 2, 30000);
    }
}

static void
test_alpha (void)
{
  g_autoptr (AssayImage) image = make_image ((AssayImageShape){ 64, 64, 4, 8 }, 0, 0);
  guint8 *samples = assay_image_get_samples (image);

  /* Opaque black between clear red, which must never show. */
  for (gsize i = 0; i < (gsize) 64 * 64; i++)
    samples[4 * i + (i % 2 == 0 ? 0 : 3)] = 255;

  for (int side = 16; side <= 64; side += 16)
    {
      g_auto (AssayComposition) composition = compose (image, NULL, 0, side, side);
      g_autofree guint32 *pixels = assay_composition_paint (&composition);

      for (int i = 0; i < side * side; i++)
        g_assert_cmpuint (pixels[i] >> 16 & 0xFF, ==, pixels[i] & 0xFF);
      if (side == 64)
        {
          g_assert_cmphex (pixels[0], ==, RGB (255, 255, 255));
          g_assert_cmphex (pixels[1], ==, RGB (0, 0, 0));
          g_assert_cmphex (pixels[8], ==, RGB (204, 204, 204));
        }
      else if (side == 32)
        g_assert_cmpfloat_with_epsilon (pixels[0] & 0xFF, 127, 2);
    }
}

static void
test_levels (void)
{
  g_autoptr (AssayImage) dim = make_image ((AssayImageShape){ 1000, 1000, 1, 16 }, 100, 300);
  g_autoptr (AssayImage) flat = make_image ((AssayImageShape){ 9, 9, 3, 8 }, 5, 5);

  for (int i = 0; i < 100000; i++)
    set_sample (dim, (gsize) g_test_rand_int_range (0, 1000000), 65535);

  const AssayLevels levels = assay_levels_suggest (assay_levels_measure (dim), 65535);
  g_autofree guint8 *shades = assay_levels_make_table (levels, 16);

  g_assert_cmpuint (levels.black, ==, 100);
  g_assert_cmpuint (levels.white, ==, 300);
  g_assert_true (shades[0] == 0 && shades[100] == 0 && shades[140] == 51 && shades[65535] == 255);
  g_assert_cmpuint (assay_levels_suggest (levels, 1023).white, ==, 1023);
  g_assert_cmpuint (assay_levels_measure (flat).white, ==, 255);
}

static void
test_words (void)
{
  g_autoptr (AssayImage) before = make_image ((AssayImageShape){ 3, 2, 2, 16 }, 700, 700);
  g_autoptr (AssayImage) after = make_image ((AssayImageShape){ 3, 2, 2, 16 }, 700, 700);

  set_sample (after, 11, 65535);

  g_auto (AssayComposition) composition = compose (before, after, 0, 9, 9);
  g_autofree char *changed = assay_comparison_describe_pixel (composition.comparison, 2, 1);
  g_autofree char *same = assay_comparison_describe_pixel (composition.comparison, 1, 1);

  g_assert_cmpstr (changed, ==, "x 2, y 1:   700 700 before,   700 65535 after");
  g_assert_cmpstr (same, ==, "x 1, y 1:   700 700,   unchanged");
}

static void
test_shares_and_cancels (void)
{
  g_autoptr (AssayImage) before = make_image ((AssayImageShape){ 50, 50, 1, 8 }, 0, 255);
  g_autoptr (AssayImage) after = make_image ((AssayImageShape){ 50, 50, 1, 8 }, 0, 255);
  g_autoptr (AssayProgress) progress = assay_progress_new (NULL);
  g_autoptr (AssayJob) job = assay_job_new (0, progress);
  g_autoptr (AssayComparison) first = assay_comparison_new (before, NULL, NULL, job, NULL);
  g_autoptr (AssayComparison) second = assay_comparison_new (before, after, first, job, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_true (second->before == first->before);
  assay_progress_cancel (progress);
  g_assert_null (assay_comparison_new (before, after, first, job, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/composition/enlarged-is-crisp", test_enlarged_is_crisp);
  g_test_add_func ("/composition/reduced-is-mean", test_reduced_is_mean);
  g_test_add_func ("/composition/plain-stays-plain", test_plain_stays_plain);
  g_test_add_func ("/composition/side-by-side", test_side_by_side);
  g_test_add_func ("/composition/lone-change-shows", test_lone_change_shows);
  g_test_add_func ("/composition/alpha", test_alpha);
  g_test_add_func ("/composition/levels", test_levels);
  g_test_add_func ("/composition/words", test_words);
  g_test_add_func ("/composition/shares-and-cancels", test_shares_and_cancels);
  return g_test_run ();
}
