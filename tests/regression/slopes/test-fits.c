/* Both methods against their references, on every backend. */
#include <math.h>

#include "engine/job-private.h"
#include "engine/round.h"
#include "regression/slopes/reference.h"
#include "regression/slopes/slopes.h"
#include "shapes.h"
#include "support/backends.h"

typedef struct
{
  RegressionMethod fast;
  void (*reference) (const RegressionProblem *problem, RegressionFit *fit);
  Problems *expected; /* Made once, for all the backends. */
} Method;

static Method theil_sen = { regression_theil_sen, regression_theil_sen_reference };
static Method repeated_median = { regression_repeated_median,
                                  regression_repeated_median_reference };

/* Around a warp, the most that are listed at once, and a tile of the GPU. */
static const gsize sizes[] = { 2, 3, 4, 5, 8, 17, 32, 33, 64, 65, 92, 128, 201, 300, 513 };

static void
assert_same_bits (double a, double b)
{
  if (!isnan (a) || !isnan (b))
    {
      g_assert_cmpfloat (a, ==, b);
      g_assert_cmpint (!signbit (a), ==, !signbit (b));
    }
}

static void
assert_same_fit (const RegressionFit *fit, const RegressionFit *expected)
{
  g_assert_true (fit->exact);
  g_assert_false (isnan (fit->slopes[0]));
  assert_same_bits (fit->slopes[0], expected->slopes[0]);
  assert_same_bits (fit->intercept, expected->intercept);
  assert_same_bits (fit->slope_low, expected->slope_low);
  assert_same_bits (fit->slope_high, expected->slope_high);
}

static void
fit (AssayJob *job, const Method *method, const Problems *problems)
{
  g_autoptr (GError) error = NULL;

  method->fast (job, &problems->batch, &error);
  g_assert_no_error (error);
}

static Problems *
make_every_shape (void)
{
  const gsize count = N_SHAPES * G_N_ELEMENTS (sizes);
  Problems *problems = problems_new (count + 1);

  for (gsize p = 0; p < count; p++)
    problems_set (problems, p, p / G_N_ELEMENTS (sizes), sizes[p % G_N_ELEMENTS (sizes)], p);
  problems_set (problems, count, SHAPE_LINE, 1201, count);
  return problems;
}

static void
check_against_reference (AssayJob *job, Method *method)
{
  g_autoptr (Problems) problems = make_every_shape ();

  if (method->expected == NULL)
    {
      method->expected = make_every_shape ();
      for (gsize p = 0; p < problems->batch.n; p++)
        method->reference (&problems->problems[p], &method->expected->batch.fits[p]);
    }
  fit (job, method, problems);
  for (gsize p = 0; p < problems->batch.n; p++)
    assert_same_fit (&problems->batch.fits[p], &method->expected->batch.fits[p]);
}

static void
test_theil_sen (AssayJob *job)
{
  check_against_reference (job, &theil_sen);
}

static void
test_repeated_median (AssayJob *job)
{
  check_against_reference (job, &repeated_median);
}

/* Beyond the references' reach. The slopes of (i, i²) are i + j, so both medians are n − 1, and the
 * interval is symmetric about it. */
static void
test_large (AssayJob *job)
{
  const gsize n = assay_tiny_pieces () ? 2000 : 100000;
  g_autoptr (Problems) problems = problems_new (1);
  const RegressionFit *line = problems->batch.fits;

  problems_set (problems, 0, SHAPE_PARABOLA, n, 0);
  fit (job, &theil_sen, problems);
  g_assert_cmpfloat (line->slopes[0], ==, n - 1);
  g_assert_cmpfloat (line->slope_low, <, n - 1);
  g_assert_cmpfloat (line->slope_low + line->slope_high, ==, 2 * (n - 1));
  fit (job, &repeated_median, problems);
  g_assert_cmpfloat (line->slopes[0], ==, n - 1);
}

/* The seed steers the search, and must leave no trace in the fit. */
static void
test_any_seed (AssayJob *job)
{
  static const Shape shapes[] = { SHAPE_LINE, SHAPE_DECIMALS, SHAPE_ROUNDED, SHAPE_TWO_X };

  for (gsize k = 0; k < 2 * G_N_ELEMENTS (shapes); k++)
    {
      g_autoptr (Problems) problems = problems_new (2);

      for (gsize p = 0; p < 2; p++)
        {
          problems_set (problems, p, shapes[k / 2], assay_tiny_pieces () ? 400 : 9000, 7);
          problems->problems[p].seed = p;
        }
      fit (job, k % 2 == 0 ? &theil_sen : &repeated_median, problems);
      assert_same_fit (&problems->batch.fits[0], &problems->batch.fits[1]);
    }
}

/* With so many ties that Sen's variance is negative. */
static void
test_no_interval (void)
{
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  const double x[] = { 0, 0, 0, 0, 1 }, y[] = { 0, 0, 0, 0, 0 };
  const RegressionProblem problem = { 5, 1, x, y };
  double slope = NAN;
  RegressionFit line = { NAN, &slope, NAN, FALSE, NAN, NAN, NAN };

  g_assert_true (regression_theil_sen (job, &(RegressionBatch){ &problem, &line, 1 }, NULL));
  g_assert_cmpfloat (slope, ==, 0);
  g_assert_true (isnan (line.slope_low) && isnan (line.slope_high));
}

static void
test_constant_x (void)
{
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  g_autoptr (GError) error = NULL;
  const double x[] = { 0, 0, 0 }, y[] = { -1, 0, 1 };
  const RegressionProblem problem = { 3, 1, x, y };
  double slope = NAN;
  RegressionFit line = { NAN, &slope };

  regression_repeated_median (job, &(RegressionBatch){ &problem, &line, 1 }, &error);
  g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT);
}

static void
test_cancel (void)
{
  g_autoptr (AssayProgress) progress = assay_progress_new (NULL);
  g_autoptr (AssayJob) job = assay_job_new (2, progress);
  g_autoptr (Problems) problems = problems_new (1);
  g_autoptr (GError) error = NULL;

  problems_set (problems, 0, SHAPE_LINE, 20000, 0);
  assay_progress_cancel (progress);
  g_assert_false (regression_theil_sen (job, &problems->batch, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

/* A large problem reports its unit in parts. */
static void
test_progress (void)
{
  g_autoptr (AssayProgress) progress = assay_progress_new (NULL);
  g_autoptr (AssayJob) job = assay_job_new (2, progress);
  g_autoptr (Problems) problems = problems_new (2);

  problems_set (problems, 0, SHAPE_LINE, 60000, 0);
  problems_set (problems, 1, SHAPE_LINE, 10, 0);
  assay_job_set_stage (job, "", 4);
  fit (job, &theil_sen, problems);
  g_assert_cmpfloat_with_epsilon (assay_progress_get_state (progress).fraction, 0.5, 1e-6);
}

/* Crowds shrink to fit --gpu-memory, and a problem that cannot fit is refused. */
static void
test_gpu_memory (void)
{
  AssayPlacement placement = { .gpu_memory = 1 << 20 };
  g_autoptr (GError) error = NULL;

  if (skip_without_gpu ())
    return;
  g_assert_true (assay_placement_start_gpus (&placement, NULL));

  g_autoptr (AssayJob) job = assay_job_new_placed (&placement, NULL);
  g_autoptr (Problems) large = problems_new (1);

  check_against_reference (job, &repeated_median);
  problems_set (large, 0, SHAPE_LINE, 100000, 0);
  regression_theil_sen (job, &large->batch, &error);
  g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_MEMORY);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_backend_tests ("/slopes/theil-sen", test_theil_sen);
  add_backend_tests ("/slopes/repeated-median", test_repeated_median);
  add_backend_tests ("/slopes/large", test_large);
  add_backend_tests ("/slopes/any-seed", test_any_seed);
  g_test_add_func ("/slopes/no-interval", test_no_interval);
  g_test_add_func ("/slopes/constant-x", test_constant_x);
  g_test_add_func ("/slopes/cancel", test_cancel);
  g_test_add_func ("/slopes/progress", test_progress);
  g_test_add_func ("/slopes/gpu-memory", test_gpu_memory);

  const int status = g_test_run ();
  g_clear_pointer (&theil_sen.expected, problems_free);
  g_clear_pointer (&repeated_median.expected, problems_free);
  return status;
}
