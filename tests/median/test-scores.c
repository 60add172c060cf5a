/* Noise and scores against their definitions, written out plainly. */
#include <math.h>

#include "base/random.h"
#include "median/noise.h"
#include "median/scores.h"
#include "support/backends.h"
#include "support/images.h"

/* Around a window, and the edges of tiles. */
static const AssayImageShape shapes[] = {
  { 1, 1, 1, 8 },   { 10, 30, 3, 8 },  { 11, 11, 2, 16 }, { 64, 12, 3, 16 },
  { 74, 13, 4, 8 }, { 139, 14, 1, 8 }, { 12, 266, 3, 8 }, { 13, 267, 1, 16 },
};

static double
get_colour (const AssayImage *image, gsize x, gsize y, guint channel)
{
  const AssayImageShape *shape = assay_image_get_shape (image);

  return get_sample (image, (y * shape->width + x) * shape->channels + channel);
}

static double
find_similarity (const AssayImage *a, const AssayImage *b, gsize x, gsize y, guint c, double white)
{
  double total = 0, mean_a = 0, mean_b = 0, squares = 0, product = 0;

  for (int dy = -5; dy <= 5; dy++)
    for (int dx = -5; dx <= 5; dx++)
      {
        const double weight = exp (-(dx * dx + dy * dy) / 4.5);
        const double p = get_colour (a, x + dx, y + dy, c), q = get_colour (b, x + dx, y + dy, c);

        total += weight;
        mean_a += weight * p;
        mean_b += weight * q;
        squares += weight * (p * p + q * q);
        product += weight * p * q;
      }
  mean_a /= total;
  mean_b /= total;

  const double c1 = pow (0.01 * white, 2), c2 = pow (0.03 * white, 2);
  const double means = mean_a * mean_a + mean_b * mean_b;
  return (2 * mean_a * mean_b + c1) * (2 * (product / total - mean_a * mean_b) + c2)
         / ((means + c1) * (squares / total - means + c2));
}

static void
check_scores (const AssayImage *a, const AssayImage *b, guint white, AssayJob *job)
{
  const AssayImageShape *shape = assay_image_get_shape (a);
  double samples = 0, absolute = 0, squared = 0, windows = 0, similarity = 0;
  MedianScores scores = { 0 };

  for (guint c = 0; c < assay_shape_colours (shape); c++)
    for (gsize y = 0; y < shape->height; y++)
      for (gsize x = 0; x < shape->width; x++)
        {
          const double difference = get_colour (a, x, y, c) - get_colour (b, x, y, c);
          const gboolean inside = x >= 5 && y >= 5 && x + 5 < shape->width && y + 5 < shape->height;

          samples++;
          absolute += fabs (difference);
          squared += difference * difference;
          windows += inside;
          similarity += inside ? find_similarity (a, b, x, y, c, white) : 0;
        }

  g_assert_true (median_score (a, b, white, &scores, 0, job, NULL));
  g_assert_cmpfloat (median_get_mae (&scores), ==, absolute / samples);
  g_assert_cmpfloat_with_epsilon (median_get_psnr (&scores),
                                  10 * log10 (pow (white, 2) * samples / squared), 1e-11);
  if (windows > 0)
    g_assert_cmpfloat_with_epsilon (median_get_ssim (&scores), similarity / windows, 1e-11);
  else
    g_assert_true (isnan (median_get_ssim (&scores)));
}

static void
test_scores (AssayJob *job)
{
  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
    {
      AssayImageShape other = shapes[i];

      /* Alpha on one side only. */
      other.channels += other.channels % 2 == 1 ? 1 : -1;

      g_autoptr (AssayImage) a = make_random_image (shapes[i], i);
      g_autoptr (AssayImage) b = make_random_image (other, 100 + i);
      check_scores (a, b, shapes[i].depth == 8 ? 255 : 4095, job);
    }
}

static void
test_equal_images (void)
{
  g_autoptr (AssayJob) job = assay_job_new (2, NULL);
  g_autoptr (AssayImage) image = make_random_image ((AssayImageShape){ 20, 20, 3, 8 }, 1);
  MedianScores scores = { 0 };

  g_assert_true (median_score (image, image, 255, &scores, 0, job, NULL));
  g_assert_true (isnan (median_get_psnr (&scores)));
  g_assert_cmpfloat (median_get_ssim (&scores), ==, 1);
}

static void
check_noise (AssayImageShape shape, const MedianNoise *noise, AssayJob *job)
{
  g_autoptr (AssayImage) clean = make_random_image (shape, 1);
  guint64 hits = 0, expected_hits = 0;
  g_autoptr (AssayImage) noisy = median_add_noise (clean, noise, &hits, 0, job, NULL);

  for (gsize i = 0; i < assay_shape_pixels (&shape); i++)
    {
      const gboolean hit = assay_random_uniform (noise->seed, 4 * i) < noise->share;

      expected_hits += hit;
      for (guint c = 0; c < shape.channels; c++)
        {
          const guint64 z = assay_random (noise->seed, 4 * i + 1 + c);
          guint expected = get_sample (clean, i * shape.channels + c);

          if (hit && c < assay_shape_colours (&shape))
            expected = !noise->salt_pepper ? z >> (64 - shape.depth)
                       : z >> 63           ? noise->full_scale
                                           : 0;
          g_assert_cmpuint (get_sample (noisy, i * shape.channels + c), ==, expected);
        }
    }
  g_assert_cmpuint (hits, ==, expected_hits);
}

static void
test_noise (void)
{
  g_autoptr (AssayJob) job = assay_job_new (3, NULL);

  g_assert_cmpuint (assay_random (7, 0), ==, 7191089600892374487U);
  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
    for (int salt_pepper = 0; salt_pepper <= 1; salt_pepper++)
      check_noise (shapes[i], &(MedianNoise){ (double) i / 7, salt_pepper, 200, i }, job);
  check_noise ((AssayImageShape){ 401, 400, 3, 8 }, &(MedianNoise){ 0.1 }, job);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_cpu_tests ("/median/scores", test_scores);
  g_test_add_func ("/median/equal-images", test_equal_images);
  g_test_add_func ("/median/noise", test_noise);
  return g_test_run ();
}
