/* The analysis of one image. */
#include <math.h>
#include <string.h>

#include "engine/job-private.h"
#include "engine/result-private.h"
#include "median/filter.h"
#include "support/backends.h"
#include "support/images.h"
#include "support/runs.h"

#define PLUGIN "median-filter"

static AssayInput *
make_image_input (AssayImageShape shape, guint pages)
{
  g_autoptr (AssayStack) stack = make_random_stack (shape, pages, 1);

  return assay_input_new_for_stack ("generated", stack);
}

static const AssayNamedImage *
get_images (const AssayResult *result, guint expected)
{
  guint n;
  const AssayNamedImage *images = assay_result_get_images (result, &n);

  g_assert_cmpuint (n, ==, expected);
  return images;
}

static void
check_settings (const char *settings, const MedianFilter *filter)
{
  const AssayImageShape shape = { 19, 17, 4, 8 };
  g_autoptr (AssayInput) input = make_image_input (shape, 2);
  g_autoptr (AssayResult) result = must_run (PLUGIN, input, settings);
  g_autoptr (AssayStack) expected = assay_stack_new (NULL);
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  double changed = 0;

  for (guint page = 0; page < 2; page++)
    {
      const AssayImage *before = assay_stack_get_page (assay_input_get_stack (input), page);
      AssayImage *after = assay_image_new (&shape, NULL);
      MedianCounts counts = { 0 };

      g_assert_true (median_filter (filter, &shape, assay_image_peek (before),
                                    assay_image_get_samples (after), &counts, job, NULL));
      assay_stack_add (expected, after);
      changed += (double) counts.changed;
    }
  assert_same_stack (get_images (result, 1)->stack, expected);
  g_assert_true (get_images (result, 1)->before == assay_input_get_stack (input));
  g_assert_cmpfloat (get_value (result, "pixels_changed"), ==, changed);
}

static void
test_options_reach_the_filter (void)
{
  check_settings ("", &(MedianFilter){ .radius = 1, .passes = 1, .level = 1 });
  check_settings ("method=weighted centre-weight=5 norm=manhattan border=mirror window=disc "
                  "alpha=keep radius=2 passes=2",
                  &(MedianFilter){ MEDIAN_WEIGHTED, MEDIAN_MANHATTAN, ASSAY_BORDER_MIRROR, TRUE,
                                   TRUE, 2, 2, 5, .level = 1 });
  check_settings (
      "method=fuzzy sigma=300 white-level=51",
      &(MedianFilter){ MEDIAN_FUZZY, .radius = 1, .passes = 1, .sigma = 60, .level = 1 });
  check_settings ("method=switching threshold=150 peers=3",
                  &(MedianFilter){ MEDIAN_SWITCHING, .radius = 1, .passes = 1, .threshold = 150,
                                   .peers = 3, .level = 1 });
}

static void
test_hash_and_white_level (void)
{
  AssayImage *image = assay_image_new (&(AssayImageShape){ 3, 1, 1, 16 }, NULL);
  g_autoptr (AssayStack) stack = assay_stack_new (NULL);

  memcpy (assay_image_get_samples (image), (guint16[]){ 0x102, 0xf00, 0x102 }, 6);
  assay_stack_add (stack, image);

  g_autoptr (AssayInput) input = assay_input_new_for_stack ("generated", stack);
  g_autoptr (AssayResult) dim = must_run (PLUGIN, input, "");
  g_autoptr (AssayResult) right = must_run (PLUGIN, input, "white-level=4095");
  g_autoptr (AssayResult) low = must_run (PLUGIN, input, "white-level=1023");
  g_autofree char *sha256 = g_compute_checksum_for_string (G_CHECKSUM_SHA256, "\1\2\1\2\1\2", -1);

  g_assert_cmpstr (assay_result_find_value (dim, "pixels_sha256")->text, ==, sha256);
  g_assert_true (isnan (get_value (dim, "psnr")));
  g_assert_true (has_warning (dim, "is 3840, under an eighth"));
  g_assert_false (has_warning (right, "brightest"));
  g_assert_cmpuint (get_images (right, 1)->white_level, ==, 4095);
  g_assert_true (has_warning (low, "above --white-level"));
}

static void
test_noise_on_the_example (void)
{
  const AssayPlugin *plugin;
  g_autoptr (AssayInput) input =
      assay_example_make_input (assay_registry_find_example ("balloons", &plugin, NULL));
  g_autoptr (AssayResult) first = must_run (PLUGIN, input, "");
  g_autoptr (AssayInput) clean = assay_input_new_for_stack ("clean", get_images (first, 1)->stack);
  g_autoptr (AssayResult) trial = must_run (PLUGIN, clean, "noise=0.1 method=switching seed=3");
  const AssayNamedImage *images = get_images (trial, 2);

  g_assert_cmpstr (images[1].name, ==, "noisy");
  g_assert_true (images[0].before == images[1].stack);
  g_assert_true (images[1].before == assay_input_get_stack (clean));
  g_assert_cmpfloat_with_epsilon (get_value (trial, "noise_pixels"), 0.1 * 960 * 640, 1000);
  g_assert_cmpfloat (get_value (trial, "psnr"), >, get_value (trial, "psnr_before") + 15);
  g_assert_cmpfloat (get_cell (trial, "images", "ssim", 0), ==, get_value (trial, "ssim"));
}

static void
test_refusals (void)
{
  g_autoptr (AssayInput) image = make_image_input ((AssayImageShape){ 4, 4, 3, 8 }, 2);
  g_autoptr (AssayInput) table = make_input (2, "x", (double[]){ 1, 2 }, NULL);

  assert_refused (PLUGIN, image, "radius=16", ASSAY_ERROR_USAGE, "--radius");
  assert_refused (PLUGIN, image, "method=weighted centre-weight=10", ASSAY_ERROR_USAGE,
                  "--centre-weight");
  assert_refused (PLUGIN, image, "white-level=256", ASSAY_ERROR_INPUT, "--white-level");
  assert_refused (PLUGIN, image, "image-format=png", ASSAY_ERROR_OUTPUT, "--image-format");
  assert_refused (PLUGIN, table, "", ASSAY_ERROR_INPUT, "is a table");
  assert_refused ("recurrence", image, "column=x", ASSAY_ERROR_INPUT, "is an image");
}

static void
test_inspect (void)
{
  g_autoptr (AssayInput) input = make_image_input ((AssayImageShape){ 7, 5, 3, 16 }, 2);
  g_autoptr (AssayResult) result = assay_run_inspect (input, NULL, NULL);
  const AssayImage *last = assay_stack_get_page (assay_input_get_stack (input), 1);
  double min = INFINITY, max = 0, sum = 0;

  for (gsize i = 0; i < 35; i++)
    {
      min = fmin (min, get_sample (last, 3 * i + 2));
      max = fmax (max, get_sample (last, 3 * i + 2));
      sum += get_sample (last, 3 * i + 2);
    }
  g_assert_cmpfloat (get_value (result, "bit_depth"), ==, 16);
  g_assert_cmpfloat (get_cell (result, "channels", "min", 5), ==, min);
  g_assert_cmpfloat (get_cell (result, "channels", "max", 5), ==, max);
  g_assert_cmpfloat (get_cell (result, "channels", "mean", 5), ==, sum / 35);
}

static void
test_pixels_are_compared (void)
{
  g_autoptr (AssayStack) a = make_random_stack ((AssayImageShape){ 5, 4, 3, 16 }, 2, 1);
  g_autoptr (AssayStack) b = make_random_stack ((AssayImageShape){ 5, 4, 3, 16 }, 2, 1);
  g_autoptr (AssayResult) first = assay_result_new (), second = assay_result_new ();

  assay_result_add_image (first, &(AssayNamedImage){ "filtered", "", a, a });
  assay_result_add_image (second, &(AssayNamedImage){ "filtered", "", b, b });
  g_assert_null (assay_result_find_difference (first, second));

  ((guint16 *) assay_image_get_samples ((AssayImage *) assay_stack_get_page (b, 1)))[41] ^= 1;
  g_autofree char *difference = assay_result_find_difference (first, second);
  assert_contains (difference, "x = 3, y = 2 of page 2");
}

static void
test_devices_agree (void)
{
  if (skip_without_gpu ())
    return;

  g_autoptr (AssayInput) input = make_image_input ((AssayImageShape){ 70, 50, 3, 8 }, 2);
  g_autoptr (AssayResult) result = must_run (PLUGIN, input, "device=compare noise=0.1 repeat=2");
  g_assert_cmpint (assay_result_get_agreement (result), ==, ASSAY_DEVICES_AGREE);
}

static gboolean
sleep_cb (gpointer data, gsize index, guint thread, GError **error)
{
  g_usleep (1000);
  return TRUE;
}

static void
test_paused_clock (void)
{
  g_autoptr (AssayJob) job = assay_job_new (2, NULL);

  assay_job_pause_clock (job);

  const AssayTiming before = assay_job_get_timing (job);
  g_assert_true (assay_job_for_each (job, 4, 0, sleep_cb, NULL, NULL));

  const AssayTiming after = assay_job_get_timing (job);
  g_assert_cmpfloat (after.total_seconds, ==, before.total_seconds);
  g_assert_cmpfloat (after.phase_seconds[ASSAY_PHASE_COMPUTE], ==, 0);
  g_assert_cmpuint (after.n_workers, ==, 0);

  assay_job_resume_clock (job);
  g_usleep (1000);
  g_assert_cmpfloat (assay_job_get_timing (job).total_seconds, >, before.total_seconds);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/median/plugin/options-reach-the-filter", test_options_reach_the_filter);
  g_test_add_func ("/median/plugin/hash-and-white-level", test_hash_and_white_level);
  g_test_add_func ("/median/plugin/noise-on-the-example", test_noise_on_the_example);
  g_test_add_func ("/median/plugin/refusals", test_refusals);
  g_test_add_func ("/median/plugin/inspect", test_inspect);
  g_test_add_func ("/median/plugin/pixels-are-compared", test_pixels_are_compared);
  g_test_add_func ("/median/plugin/devices-agree", test_devices_agree);
  g_test_add_func ("/median/plugin/paused-clock", test_paused_clock);
  return g_test_run ();
}
