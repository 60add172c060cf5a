#include <string.h>

#include "base/random.h"
#include "regression/pairs/pairs.h"
#include "support/backends.h"

#define MOST_ROWS 100

typedef enum
{
  NOISY,
  INTEGERS,
  TENTHS,
  NEAR_TIES,
  DUPLICATES,
  EXACT_FIT,
  FLAT,
  WILD,
  FAINT_NOISE, /* Of the size of a float's rounding, or a little more or less. */
  FAR_CLUMPS,
  MANY_MAGNITUDES,
  N_SHAPES
} Shape;

static void
make_row (Shape shape, guint64 seed, gsize i, double *x, double *y)
{
  const guint64 row = shape == DUPLICATES && i > 1 ? assay_random (seed, i) % 7 : i;
  const double a = assay_random_normal (seed + 1, row), b = assay_random_normal (seed + 2, row);
  const double column = (double) (i % 6) - 2, level = round (2 * b);

  *x = a;
  *y = 2 * a + (row % 3 == 0 ? 9 + b : 0.1 * b);
  if (shape == INTEGERS || shape == TENTHS || shape == NEAR_TIES)
    {
      *x = shape == TENTHS ? 0.1 * column : column;
      *y = shape == TENTHS ? 0.1 * level + 0.3 : level + (shape == NEAR_TIES ? 4e-11 * a : 0);
    }
  else if (shape == EXACT_FIT)
    *y = i % 4 == 0 ? b : 3 * a + 0.7;
  else if (shape == FLAT)
    *y = 0;
  else if (shape == WILD && i % 5 == 4)
    *(i % 2 ? x : y) = 1e300 * b;
  else if (shape == FAINT_NOISE)
    *y = 3 * a + 0.7 + ldexp (b, -18 - (int) (seed / 10 % 11));
  else if (shape == FAR_CLUMPS)
    {
      *x = a + (i % 2 ? 3e6 : -1e6);
      *y = 0.7 * *x + b;
    }
  else if (shape == MANY_MAGNITUDES)
    {
      *x = ldexp (a, (int) (assay_random (seed + 3, i) % 300) - 150);
      *y = ldexp (b, (int) (assay_random (seed + 4, i) % 300) - 150);
    }
}

static void
assert_same_bits (double a, double b)
{
  g_assert_cmpfloat (a, ==, b);
  g_assert_cmpint (!signbit (a), ==, !signbit (b));
}

static void
test_matches_reference (AssayJob *job)
{
  static const gsize sizes[] = { 3, 4, 8, 9, 31, 32, 33, 64, MOST_ROWS };
  enum
  {
    N = G_N_ELEMENTS (sizes) * N_SHAPES * 2
  };
  static double x[N][MOST_ROWS], y[N][MOST_ROWS], expected_slopes[N];
  static RegressionFit expected[N];
  RegressionProblem problems[N];
  RegressionFit fits[N];
  double slopes[N];
  g_autoptr (GError) error = NULL;

  for (gsize p = 0; p < N; p++)
    {
      const gsize n = sizes[p / 2 / N_SHAPES];
      const gsize h = p % 2 ? 3 + assay_random (1, p) % (n - 2) : MAX (3, (n + 1) / 2);

      for (gsize i = 0; i < n; i++)
        make_row (p / 2 % N_SHAPES, 10 * p, i, &x[p][i], &y[p][i]);
      problems[p] = (RegressionProblem){ n, 1, x[p], y[p], h };
      fits[p] = (RegressionFit){ .slopes = &slopes[p] };
      expected[p].slopes = &expected_slopes[p];
      if (!expected[p].exact)
        regression_lms_pairs_reference (&problems[p], &expected[p]);
    }

  regression_lms_pairs (job, &(RegressionBatch){ problems, fits, N }, &error);
  g_assert_no_error (error);
  for (gsize p = 0; p < N; p++)
    {
      assert_same_bits (slopes[p], expected_slopes[p]);
      assert_same_bits (fits[p].intercept, expected[p].intercept);
      assert_same_bits (fits[p].objective, expected[p].objective);
      g_assert_true (fits[p].exact);
    }
}

static gboolean
fit_one (AssayJob *job, RegressionProblem problem, RegressionFit *fit, GError **error)
{
  return regression_lms_pairs (job, &(RegressionBatch){ &problem, fit, 1 }, error);
}

/* Three lines fit three rows each, but for rounding: two of slope -1, and one of slope 0.3. */
static void
test_ties (AssayJob *job)
{
  static const double x[] = { 0.1, 1.3, 2.9, 10, 11, 13, -20, -23, -27 };
  static const double y[] = { 0.03, 0.39, 0.87, 90, 89, 87, 70, 73, 77 };
  double slope = NAN;
  RegressionFit fit = { .slopes = &slope };

  g_assert_true (fit_one (job, (RegressionProblem){ 9, 1, x, y, 3 }, &fit, NULL));
  g_assert_cmpfloat (slope, ==, -1);
  g_assert_cmpfloat (fit.intercept, ==, 50);
  g_assert_cmpfloat (fit.objective, ==, 0);
}

/* Two exact lines of slope 3, which rounding makes a little steeper for the lower one. */
static void
test_parallel_ties (AssayJob *job)
{
  static const double x[] = { 0, 0.1, 0.2, 0, 0.1, 0.2 };
  static const double y[] = { 1.2, 1.5, 1.8, 70.0, 70.3, 70.6 };
  double slope = NAN;
  RegressionFit fit = { .slopes = &slope };

  g_assert_true (fit_one (job, (RegressionProblem){ 6, 1, x, y, 3 }, &fit, NULL));
  g_assert_cmpfloat_with_epsilon (slope, 3, 1e-12);
  g_assert_cmpfloat_with_epsilon (fit.intercept, 1.2, 1e-12);
}

static void
test_limit (void)
{
  const gsize n = REGRESSION_PAIRS_MAX_ROWS + 1;
  g_autofree double *x = g_new (double, n);
  g_autoptr (AssayProgress) progress = assay_progress_new (NULL);
  g_autoptr (AssayJob) job = assay_job_new (2, progress);
  g_autoptr (GError) too_large = NULL;
  g_autoptr (GError) cancelled = NULL;
  double slope;
  RegressionFit fit = { .slopes = &slope };

  for (gsize i = 0; i < n; i++)
    x[i] = (double) i;
  g_assert_false (fit_one (job, (RegressionProblem){ n, 1, x, x, n / 2 }, &fit, &too_large));
  g_assert_error (too_large, ASSAY_ERROR, ASSAY_ERROR_INPUT);
  g_assert_nonnull (strstr (too_large->message, "Use lms"));

  assay_progress_cancel (progress);
  g_assert_false (fit_one (job, (RegressionProblem){ n - 1, 1, x, x, n / 2 }, &fit, &cancelled));
  g_assert_error (cancelled, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_backend_tests ("/regression/pairs/matches-reference", test_matches_reference);
  add_backend_tests ("/regression/pairs/ties", test_ties);
  add_backend_tests ("/regression/pairs/parallel-ties", test_parallel_ties);
  g_test_add_func ("/regression/pairs/limit", test_limit);
  return g_test_run ();
}
