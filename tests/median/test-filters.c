/* The fast filters against the reference, and the reference against cases worked by hand. */
#include <string.h>

#include "engine/job-private.h"
#include "median/reference.h"
#include "support/backends.h"

typedef enum
{
  ANY_COLOURS,
  SMOOTH_WITH_IMPULSES,
  FEW_COLOURS, /* So that sums tie. */
  EXTREMES,    /* So that sums are as large as they can be. */
  N_KINDS
} Kind;

static const MedianFilter usual = {
  .radius = 1, .passes = 1, .centre_weight = 3, .sigma = 20, .threshold = 45, .peers = 2, .level = 1
};

static guint
draw_sample (GRand *rand, Kind kind, guint top, gsize pixel, gboolean special)
{
  switch (kind)
    {
    case SMOOTH_WITH_IMPULSES:
      if (!special)
        return pixel % 50 * top / 100 + g_rand_int_range (rand, 0, (int) top / 16);
      G_GNUC_FALLTHROUGH;
    case ANY_COLOURS:
      return g_rand_int_range (rand, 0, (int) top + 1);
    case FEW_COLOURS:
      return g_rand_int_range (rand, 0, 2) * 3;
    default:
      return special ? top : 0;
    }
}

static gpointer
make_samples (GRand *rand, const AssayImageShape *shape, Kind kind)
{
  gpointer samples = g_malloc (shape->height * assay_shape_row_bytes (shape));
  const double share = kind == EXTREMES && g_rand_boolean (rand) ? 0.002 : 0.1;

  for (gsize pixel = 0, i = 0; pixel < assay_shape_pixels (shape); pixel++)
    {
      const gboolean special = g_rand_double (rand) < share;

      for (guint c = 0; c < shape->channels; c++, i++)
        {
          const guint sample = draw_sample (rand, kind, (1u << shape->depth) - 1, pixel, special);

          if (shape->depth == 8)
            ((guint8 *) samples)[i] = sample;
          else
            ((guint16 *) samples)[i] = sample;
        }
    }
  return samples;
}

static void
check_against_reference (AssayJob *job, const MedianFilter *filter, const AssayImageShape *shape,
                         gconstpointer input)
{
  const gsize bytes = shape->height * assay_shape_row_bytes (shape);
  g_autofree guchar *expected = g_malloc (bytes), *found = g_malloc (bytes);
  const MedianCounts expected_counts = median_filter_reference (filter, shape, input, expected);
  g_autoptr (GError) error = NULL;
  MedianCounts counts;

  for (gsize i = 0; i < bytes; i++)
    found[i] = ~expected[i];
  median_filter (filter, shape, input, found, &counts, job, &error);
  g_assert_no_error (error);
  if (memcmp (found, expected, bytes) != 0)
    g_test_message ("%u x %u x %u of %u bits: method %d, norm %d, border %d, radius %u, disc %d",
                    shape->width, shape->height, shape->channels, shape->depth, filter->method,
                    filter->norm, filter->border, filter->radius, filter->disc);
  g_assert_cmpmem (found, bytes, expected, bytes);
  g_assert_cmpuint (counts.changed, ==, expected_counts.changed);
  g_assert_cmpuint (counts.impulses, ==, expected_counts.impulses);
}

static MedianFilter
draw_filter (GRand *rand, guint radius, guint depth)
{
  static const double sigmas[] = { 0.01, 3, 20, 200, 1e30 }, thresholds[] = { 0, 3, 45, 1e30 };
  MedianFilter filter = { .radius = radius, .passes = 1 };

  filter.method = g_rand_int_range (rand, 0, MEDIAN_SWITCHING + 1);
  filter.norm = g_rand_int_range (rand, 0, 2);
  filter.border = g_rand_int_range (rand, 0, 3);
  filter.disc = g_rand_boolean (rand);
  filter.keep_alpha = g_rand_boolean (rand);
  filter.centre_weight = g_rand_int_range (
      rand, 1, g_rand_boolean (rand) ? 5 : (int) median_window_size (radius, filter.disc) + 1);
  filter.sigma = sigmas[g_rand_int_range (rand, 0, G_N_ELEMENTS (sigmas))];
  filter.threshold = thresholds[g_rand_int_range (rand, 0, G_N_ELEMENTS (thresholds))];
  filter.peers = g_rand_int_range (rand, 1, 9);
  filter.level = depth == 8 ? 1 : g_rand_boolean (rand) ? 257 : 4095 / 255.0;
  return filter;
}

static void
check_drawn (AssayJob *job, GRand *rand, guint radius, int most_width, int most_height,
             int most_passes)
{
  AssayImageShape shape;

  shape.width = g_rand_int_range (rand, 1, most_width + 1);
  shape.height = g_rand_int_range (rand, 1, most_height + 1);
  shape.channels = g_rand_int_range (rand, 1, 5);
  shape.depth = g_rand_int_range (rand, 0, 3) == 0 ? 16 : 8;

  MedianFilter filter = draw_filter (rand, radius, shape.depth);
  g_autofree gpointer input = make_samples (rand, &shape, g_rand_int_range (rand, 0, N_KINDS));

  filter.passes = g_rand_int_range (rand, 1, most_passes + 1);
  check_against_reference (job, &filter, &shape, input);
}

static void
test_small_windows (AssayJob *job)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1 + assay_tiny_pieces ());

  for (int i = 0; i < (g_test_thorough () ? 3000 : 240); i++)
    check_drawn (job, rand, 1 + i % 3, i % 5 == 0 ? 3 : 45, i % 7 == 0 ? 2 : 14,
                 i % 4 == 0 ? 5 : 1);
}

static void
test_large_windows (AssayJob *job)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3 + assay_tiny_pieces ());

  for (int i = 0; i < (g_test_thorough () ? 480 : 36); i++)
    {
      const int radius = 4 + i % 12;

      check_drawn (job, rand, radius, radius < 7 ? 40 : 13, radius < 7 ? 12 : 6 - radius / 4, 1);
    }
}

static void
test_several_tiles (AssayJob *job)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (5);
  const AssayImageShape shape = { 300, 70, 3, 8 };
  g_autofree gpointer input = make_samples (rand, &shape, SMOOTH_WITH_IMPULSES);

  for (MedianFilter filter = usual; filter.method <= MEDIAN_SWITCHING; filter.method++)
    check_against_reference (job, &filter, &shape, input);
}

/* A lone white pixel's sum passes 2^32 where the window or the weight is just large enough. */
static void
test_largest_sums (AssayJob *job)
{
  const AssayImageShape shape = { 3, 3, 4, 8 };
  const guint32 input[9] = { [4] = G_MAXUINT32 };
  MedianFilter filter = usual;

  filter.method = MEDIAN_WEIGHTED;
  filter.radius = 10;
  for (filter.centre_weight = 74; filter.centre_weight <= 77; filter.centre_weight++)
    check_against_reference (job, &filter, &shape, input);
  for (filter.centre_weight = 1, filter.radius = 11; filter.radius <= 15; filter.radius += 4)
    check_against_reference (job, &filter, &shape, input);
}

/* Among the corners of the colour cube even the least sum passes 2^32. */
static void
test_largest_least_sums (AssayJob *job)
{
  const AssayImageShape shape = { 4, 4, 4, 8 };
  MedianFilter filter = usual;
  guint8 input[16 * 4];

  for (gsize i = 0; i < sizeof input; i++)
    input[i] = (i / 4 >> i % 4 & 1) * 255;
  filter.radius = 15;
  filter.border = ASSAY_BORDER_REFLECT;
  check_against_reference (job, &filter, &shape, input);
  filter.method = MEDIAN_SWITCHING;
  check_against_reference (job, &filter, &shape, input);
}

static void
test_small_gpu_memory (void)
{
  if (skip_without_gpu ())
    return;

  g_autoptr (GRand) rand = g_rand_new_with_seed (6);
  AssayPlacement placement = { .gpu_memory = 64 << 10 };
  g_autoptr (GError) error = NULL;

  assay_placement_start_gpus (&placement, &error);
  g_assert_no_error (error);

  g_autoptr (AssayJob) job = assay_job_new_placed (&placement, NULL);
  for (int i = 0; i < 20; i++)
    check_drawn (job, rand, 1 + i % 2, 200, 100, 4);
  g_assert_cmpuint (assay_job_get_timing (job).workers[0].pieces, >, 100);
}

static void
test_distances (void)
{
  guint64 total = 0;

  for (guint squares = 0; squares <= 4 * 255 * 255; squares++)
    total += median_reference_root (squares);
  g_assert_cmpuint (median_reference_root (2), ==, 23170);
  g_assert_cmpuint (median_reference_root (195075), ==, 7236370);
  g_assert_cmpuint (total, ==, 1448906830346);
}

static void
test_window_sizes (void)
{
  g_assert_cmpuint (median_window_size (15, FALSE), ==, 961);
  g_assert_cmpuint (median_window_size (1, TRUE), ==, 9);
  g_assert_cmpuint (median_window_size (2, TRUE), ==, 21);
  g_assert_cmpuint (median_window_size (3, TRUE), ==, 37);
}

/* Red, green and blue are equally far apart, and each is there three times. */
static void
test_ties_and_invented_colours (void)
{
  const AssayImageShape shape = { 3, 1, 3, 8 };
  const guint8 input[] = { 9, 0, 0, 0, 9, 0, 0, 0, 9 };
  const guint8 by_channel[] = { 9, 0, 0, 0, 0, 0, 0, 0, 9 };
  MedianFilter filter = usual;
  guint8 output[sizeof input];

  g_assert_cmpuint (median_filter_reference (&filter, &shape, input, output).changed, ==, 0);
  filter.method = MEDIAN_MARGINAL;
  median_filter_reference (&filter, &shape, input, output);
  g_assert_cmpmem (output, sizeof output, by_channel, sizeof by_channel);
}

static void
test_borders (void)
{
  const AssayImageShape shape = { 4, 1, 1, 8 };
  const guint8 input[] = { 10, 40, 30, 20 };
  const guint8 expected[][4] = { [ASSAY_BORDER_NEAREST] = { 10, 20, 20, 20 },
                                 [ASSAY_BORDER_REFLECT] = { 30, 20, 20, 30 },
                                 [ASSAY_BORDER_MIRROR] = { 30, 30, 30, 30 } };
  MedianFilter filter = usual;
  guint8 output[sizeof input];

  for (filter.radius = 2; filter.border <= ASSAY_BORDER_MIRROR; filter.border++)
    {
      median_filter_reference (&filter, &shape, input, output);
      g_assert_cmpmem (output, sizeof output, expected[filter.border], sizeof output);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/median/reference/distances", test_distances);
  g_test_add_func ("/median/reference/window-sizes", test_window_sizes);
  g_test_add_func ("/median/reference/ties", test_ties_and_invented_colours);
  g_test_add_func ("/median/reference/borders", test_borders);
  add_backend_tests ("/median/small-windows", test_small_windows);
  add_backend_tests ("/median/large-windows", test_large_windows);
  add_backend_tests ("/median/several-tiles", test_several_tiles);
  add_backend_tests ("/median/largest-sums", test_largest_sums);
  add_backend_tests ("/median/largest-least-sums", test_largest_least_sums);
  g_test_add_func ("/median/small-gpu-memory", test_small_gpu_memory);
  return g_test_run ();
}
