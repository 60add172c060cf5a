#include <string.h>

#include "base/random.h"
#include "base/select.h"
#include "regression/linear/distributions.h"
#include "regression/linear/linear.h"
#include "regression/linear/middle.h"
#include "regression/linear/reference.h"

#define MOST_TERMS 6
#define MOST_PROBLEMS 8

/* y = 1 + Σ (j + 2)·x_j + noise, but for a share of rows that form a far cluster. */
static RegressionProblem
make_problem (gsize n, guint predictors, double noise, double bad_share)
{
  double *x = g_new (double, (n * (predictors + 1))), *y = x + n * predictors;

  for (gsize i = 0; i < n; i++)
    {
      const gboolean bad = (double) (i % 100) < 100 * bad_share;

      y[i] = 1 + noise * assay_random_normal (n, i) - (bad ? 200 : 0);
      for (guint j = 0; j < predictors; j++)
        {
          x[j * n + i] = assay_random_normal (n + j + 1, i) + (bad ? 10 : 0);
          y[i] += (j + 2) * x[j * n + i];
        }
    }
  return (RegressionProblem){ n, predictors, x, y, 0, 5 };
}

typedef struct
{
  double coefficients[MOST_PROBLEMS][MOST_TERMS];
  RegressionFit fits[MOST_PROBLEMS];
} Answers;

static void
fit (RegressionMethod method, guint threads, const RegressionProblem *problems, gsize n,
     Answers *answers)
{
  g_autoptr (AssayJob) job = assay_job_new (threads, NULL);

  memset (answers, 0, sizeof *answers);
  for (gsize i = 0; i < n; i++)
    answers->fits[i].slopes = answers->coefficients[i] + 1;
  g_assert_true (method (job, &(RegressionBatch){ problems, answers->fits, n, 100 }, NULL));
  for (gsize i = 0; i < n; i++)
    answers->coefficients[i][0] = answers->fits[i].intercept;
}

static void
assert_close (const double *a, const double *b, gsize n, double tolerance)
{
  for (gsize i = 0; i < n; i++)
    g_assert_cmpfloat_with_epsilon (a[i], b[i], tolerance);
}

static void
test_ols (void)
{
  static const gsize sizes[] = { 7, 8, 127, 129, REGRESSION_BLOCK + 1, 40000 };

  for (gsize k = 0; k < G_N_ELEMENTS (sizes); k++)
    for (guint predictors = 1; predictors < MOST_TERMS; predictors += 2)
      {
        const RegressionProblem problem = make_problem (sizes[k], predictors, 1, 0);
        double expected[MOST_TERMS];
        Answers answers;

        fit (regression_ols, 3, &problem, 1, &answers);
        regression_least_squares_reference (&problem, NULL, expected);
        assert_close (answers.coefficients[0], expected, predictors + 1, 1e-11);
        g_free ((gpointer) problem.x);
      }
}

/* The normal equations in double would lose all their digits here. */
static void
test_nearly_collinear (void)
{
  const gsize n = 500;
  const RegressionProblem problem = make_problem (n, 2, 0, 0);
  g_autofree double *values = (double *) problem.x;
  Answers answers;

  for (gsize i = 0; i < n; i++)
    {
      values[n + i] = values[i] + 1e-8 * values[n + i];
      values[2 * n + i] = 1 + 2 * values[i] + 3 * values[n + i];
    }
  fit (regression_ols, 1, &problem, 1, &answers);
  assert_close (answers.coefficients[0], (const double[]){ 1, 2, 3 }, 3, 1e-5);
}

static void
test_mm (void)
{
  static const gsize sizes[] = { 200, 3000 };

  for (gsize k = 0; k < G_N_ELEMENTS (sizes); k++)
    {
      const RegressionProblem problem = make_problem (sizes[k], 2, 0.5, 0.3);
      const double truth[] = { 1, 2, 3 };
      double stepped[MOST_TERMS];
      Answers answers;

      fit (regression_mm, 3, &problem, 1, &answers);
      const double *found = answers.coefficients[0], scale = answers.fits[0].scale;

      g_assert_false (answers.fits[0].exact);
      assert_close (found, truth, 3, 0.2);
      g_assert_cmpfloat (scale, <=, regression_s_scale_reference (&problem, truth));
      g_assert_cmpfloat (scale, <=, regression_s_scale_reference (&problem, found));
      g_assert_cmpfloat (scale, >, 0.98 * regression_s_scale_reference (&problem, found));

      memcpy (stepped, found, sizeof stepped);
      regression_m_step_reference (&problem, scale, stepped);
      assert_close (found, stepped, 3, 1e-10);
      g_free ((gpointer) problem.x);
    }
}

/* With so few rows most starts repeat an earlier one, and take its outcome. */
static void
test_mm_with_few_rows (void)
{
  for (gsize n = 5; n <= 8; n++)
    {
      const RegressionProblem problem = make_problem (n, 1, 0.5, 0);
      g_autofree double *x = (double *) problem.x;
      const double *y = problem.y;
      Answers answers;

      fit (regression_mm, 1, &problem, 1, &answers);
      g_assert_cmpfloat (answers.fits[0].scale, >, 0);
      for (gsize i = 1; i < n; i++)
        {
          const double slope = (y[i] - y[0]) / (x[i] - x[0]),
                       line[] = { y[0] - slope * x[0], slope };

          g_assert_cmpfloat (answers.fits[0].scale, <=,
                             regression_s_scale_reference (&problem, line));
        }
    }
}

static void
test_mm_exact_fit_with_rare_predictor (void)
{
  const gsize n = 300;
  const RegressionProblem problem = make_problem (n, 2, 0, 0);
  g_autofree double *values = (double *) problem.x;
  Answers answers;

  for (gsize i = 0; i < n; i++)
    {
      values[n + i] = i % 50 == 1;
      values[2 * n + i] =
          1 + 2 * values[i] + 3 * values[n + i] + (i % 5 == 0 ? 40 + (double) i : 0);
    }
  fit (regression_mm, 1, &problem, 1, &answers);
  g_assert_cmpfloat (answers.fits[0].scale, ==, 0);
  assert_close (answers.coefficients[0], (const double[]){ 1, 2, 3 }, 3, 1e-12);
}

/* Alone on one thread, or among others on several. */
static void
test_same_bits (void)
{
  static const gsize sizes[] = { 30, 50000, 500, 9000 };
  static const RegressionMethod both[] = { regression_ols, regression_mm };
  RegressionProblem problems[G_N_ELEMENTS (sizes)];
  Answers together, alone;

  for (gsize k = 0; k < G_N_ELEMENTS (sizes); k++)
    problems[k] = make_problem (sizes[k], 2, 1, 0.1);
  for (gsize m = 0; m < G_N_ELEMENTS (both); m++)
    {
      fit (both[m], 5, problems, G_N_ELEMENTS (sizes), &together);
      for (gsize k = 0; k < G_N_ELEMENTS (sizes); k++)
        {
          fit (both[m], 1, &problems[k], 1, &alone);
          for (gsize j = 0; j < 3; j++)
            g_assert_cmpfloat (alone.coefficients[0][j], ==, together.coefficients[k][j]);
          g_assert_cmpfloat (alone.fits[0].scale, ==, together.fits[k].scale);
        }
    }
  for (gsize k = 0; k < G_N_ELEMENTS (sizes); k++)
    g_free ((gpointer) problems[k].x);
}

static void
test_cancel (void)
{
  g_autoptr (AssayProgress) progress = assay_progress_new (NULL);
  g_autoptr (AssayJob) job = assay_job_new (2, progress);
  const RegressionProblem problem = make_problem (100, 1, 1, 0);
  g_autoptr (GError) error = NULL;
  double slope;

  assay_progress_cancel (progress);
  g_assert_false (regression_mm (
      job, &(RegressionBatch){ &problem, &(RegressionFit){ .slopes = &slope }, 1, 2000 }, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_free ((gpointer) problem.x);
}

static void
assert_middle (const double *values, gsize n, gboolean absolute)
{
  g_autoptr (AssayJob) job = assay_job_new (3, NULL);
  g_autofree double *sorted = g_new (double, n);
  RegressionMiddle middle;

  for (gsize i = 0; i < n; i++)
    sorted[i] = absolute ? fabs (values[i]) : values[i];
  assay_sort (sorted, n);
  g_assert_true (
      regression_find_middle (&(RegressionTeam){ job, TRUE }, values, n, absolute, &middle, NULL));
  g_assert_cmpfloat (middle.lower, ==, sorted[(n - 1) / 2]);
  g_assert_cmpfloat (middle.upper, ==, sorted[n / 2]);
}

static void
test_middle (void)
{
  static const gsize sizes[] = { 1, 2, 101, 20001, 40000 };

  for (gsize k = 0; k < G_N_ELEMENTS (sizes); k++)
    {
      const gsize n = sizes[k];
      g_autofree double *values = g_new (double, n);

      /* From all distinct to all equal. */
      for (int coarseness = -6; coarseness <= 2; coarseness++)
        {
          for (gsize i = 0; i < n; i++)
            values[i] = round (assay_random_normal (k, i) / pow (10, coarseness));
          assert_middle (values, n, coarseness % 2 == 0);
        }
      for (gsize i = 0; i < n; i++)
        values[i] = (double) (i % 2);
      assert_middle (values, n, FALSE);

      /* A sample that misleads. */
      for (gsize i = 0; i < 4096; i++)
        values[assay_random (0, i) % n] = 7;
      assert_middle (values, n, FALSE);
    }
}

static void
test_distributions (void)
{
  g_assert_cmpfloat_with_epsilon (regression_normal_quantile (0.975), 1.959963984540054, 1e-14);
  g_assert_cmpfloat_with_epsilon (regression_normal_quantile (0.75), 0.6744897501960817, 1e-14);
  g_assert_cmpfloat_with_epsilon (regression_normal_below (regression_normal_quantile (1e-12)),
                                  1e-12, 1e-24);
  g_assert_cmpfloat_with_epsilon (regression_chi_square_quantile (0.95, 1),
                                  1.959963984540054 * 1.959963984540054, 1e-12);
  g_assert_cmpfloat_with_epsilon (regression_chi_square_quantile (0.5, 2), 2 * G_LN2, 1e-12);
  g_assert_cmpfloat_with_epsilon (regression_chi_square_quantile (0.975, 5), 12.8325, 1e-4);

  /* One and two degrees of freedom have closed forms, and very many give the normal. */
  for (int i = 0; i < 40; i++)
    {
      const double t = i * 0.2;

      g_assert_cmpfloat_with_epsilon (regression_student_p (-t, 1), 1 - 2 * atan (t) / G_PI, 1e-14);
      g_assert_cmpfloat_with_epsilon (regression_student_p (t, 2), 1 - t / sqrt (2 + t * t), 1e-14);
      g_assert_cmpfloat_with_epsilon (regression_student_p (t, 1e8) / erfc (t / G_SQRT2), 1, 2e-5);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/linear/ols", test_ols);
  g_test_add_func ("/linear/nearly-collinear", test_nearly_collinear);
  g_test_add_func ("/linear/mm", test_mm);
  g_test_add_func ("/linear/mm-few-rows", test_mm_with_few_rows);
  g_test_add_func ("/linear/mm-exact-fit", test_mm_exact_fit_with_rare_predictor);
  g_test_add_func ("/linear/same-bits", test_same_bits);
  g_test_add_func ("/linear/cancel", test_cancel);
  g_test_add_func ("/linear/middle", test_middle);
  g_test_add_func ("/linear/distributions", test_distributions);
  return g_test_run ();
}
