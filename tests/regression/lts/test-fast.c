
#include "base/random.h"
#include "base/select.h"
#include "regression/lts/lts.h"
#include "regression/lts/step.h"
#include "support/backends.h"

#define MOST_PREDICTORS 34

typedef enum
{
  NOISY, /* Slopes 1, 2, ..., with a fifth of the rows far out in x and y. */
  INTEGERS,
  RARE_DUMMY, /* The last predictor is 1 in three rows, and 0 in the others. */
  EXACT_FIT,
  WILD,
} Shape;

typedef struct
{
  Shape shape;
  gsize n;
  guint predictors;
} Case;

static double *
make_values (Case c, guint64 seed)
{
  double *values = g_new0 (double, (c.n * (c.predictors + 1))), *y = values + c.n * c.predictors;

  for (gsize i = 0; i < c.n; i++)
    {
      const gboolean bad = i % 5 == 2 && c.predictors < 10;
      const double noise = assay_random_normal (seed, i);

      y[i] = c.shape == INTEGERS ? round (2 * noise) : c.shape == EXACT_FIT ? 0.5 : 0.1 * noise;
      for (guint j = 0; j < c.predictors; j++)
        {
          double x = assay_random_normal (seed + 1 + j, i);

          if (c.shape == INTEGERS)
            x = round (x);
          if (c.shape == RARE_DUMMY && j + 1 == c.predictors)
            x = i + 3 >= c.n && !bad;
          y[i] += (j + 1) * x;
          values[j * c.n + i] = bad && j == 0 ? x + (c.shape == WILD ? 1e300 * noise : 20) : x;
        }
      y[i] -= bad ? 40 : 0;
    }
  return values;
}

static RegressionProblem
make_problem (Case c, const double *values)
{
  return (RegressionProblem){
    c.n, c.predictors, values, values + c.n * c.predictors, (c.n + c.predictors + 2) / 2, c.n
  };
}

static void
test_matches_reference (AssayJob *job)
{
  static const Case cases[] = {
    { NOISY, 7, 2 },
    { INTEGERS, 14, 2 },
    { NOISY, 100, 2 },
    { WILD, 90, 2 },
    { INTEGERS, 600, 2 },
    { NOISY, 601, 2 },
    { RARE_DUMMY, 1025, 2 },
    { EXACT_FIT, 200, 3 },
    { INTEGERS, 3000, 3 },
    { NOISY, 2001, 1 },
    { INTEGERS, 48001, 1 },
    { RARE_DUMMY, 50, 4 },
    { NOISY, 80, MOST_PREDICTORS },
  };
  enum
  {
    N = G_N_ELEMENTS (cases),
    STARTS = 12
  };
  static double expected_slopes[N][MOST_PREDICTORS];
  static RegressionFit expected[N];
  g_autoptr (GPtrArray) values = g_ptr_array_new_with_free_func (g_free);
  const gboolean known = expected[0].slopes != NULL;
  double slopes[N][MOST_PREDICTORS] = { 0 };
  RegressionProblem problems[N];
  RegressionFit fits[N];
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < N; i++)
    {
      g_ptr_array_add (values, make_values (cases[i], 100 * i));
      problems[i] = make_problem (cases[i], values->pdata[i]);
      fits[i] = (RegressionFit){ .slopes = slopes[i], .exact = TRUE };
      expected[i].slopes = expected_slopes[i];
    }
  /* One at a time, since a problem has the same fit in any batch. */
  for (gsize i = 0; i < N && !known; i++)
    g_assert_true (regression_lts_reference (
        job, &(RegressionBatch){ &problems[i], &expected[i], 1, STARTS }, NULL));

  regression_lts (job, &(RegressionBatch){ problems, fits, N, STARTS }, &error);
  g_assert_no_error (error);
  for (gsize i = 0; i < N; i++)
    {
      g_assert_cmpfloat (fits[i].objective, ==, expected[i].objective);
      g_assert_cmpfloat (fits[i].intercept, ==, expected[i].intercept);
      g_assert_cmpmem (slopes[i], sizeof slopes[i], expected_slopes[i], sizeof slopes[i]);
      g_assert_false (fits[i].exact);
    }
}

/* The residuals of the h nearest rows make up the objective, and are orthogonal to every column. */
static void
assert_fits_own_rows (const RegressionProblem *problem, const RegressionFit *fit)
{
  const gsize n = problem->n;
  g_autofree double *residuals = g_new (double, n);
  g_autofree double *distances = g_new (double, n);
  double objective = 0;

  for (gsize i = 0; i < n; i++)
    {
      residuals[i] = problem->y[i] - fit->intercept;
      for (guint j = 0; j < problem->predictors; j++)
        residuals[i] -= fit->slopes[j] * problem->x[j * n + i];
      distances[i] = fabs (residuals[i]);
    }
  assay_sort (distances, n);
  for (gsize i = 0; i < problem->h; i++)
    objective += distances[i] * distances[i];
  g_assert_cmpfloat_with_epsilon (fit->objective, objective, 1e-10 * objective + 1e-20);

  for (guint j = 0; j <= problem->predictors; j++)
    {
      double product = 0;

      for (gsize i = 0; i < n; i++)
        if (fabs (residuals[i]) <= distances[problem->h - 1])
          product += residuals[i] * (j == 0 ? 1 : problem->x[(j - 1) * n + i]);
      g_assert_cmpfloat_with_epsilon (product, 0, 1e-9);
    }
}

static void
test_finds_the_plane (void)
{
  static const Case cases[] = {
    { NOISY, 400, 3 },       { NOISY, 5000, 6 },     { NOISY, 100000, 2 },
    { RARE_DUMMY, 9000, 3 }, { EXACT_FIT, 5000, 3 }, { WILD, 1000, 2 },
  };
  g_autoptr (AssayJob) job = assay_job_new (3, NULL);

  for (const Case *c = cases; c < cases + G_N_ELEMENTS (cases); c++)
    {
      g_autofree double *values = make_values (*c, 7);
      const RegressionProblem problem = make_problem (*c, values);
      double slopes[MOST_PREDICTORS];
      RegressionFit fit = { .slopes = slopes };

      g_assert_true (regression_lts (job, &(RegressionBatch){ &problem, &fit, 1, 500 }, NULL));
      assert_fits_own_rows (&problem, &fit);
      for (guint j = 0; j < c->predictors; j++)
        g_assert_cmpfloat_with_epsilon (slopes[j], j + 1, c->shape == EXACT_FIT ? 1e-12 : 0.3);
    }
}

static void
test_numbers_every_subset (void)
{
  guint previous = 0;

  for (guint64 start = 0; start < 126; start++) /* 4 rows of 9. */
    {
      guint64 number = start;
      guint subset = 0;

      for (gsize size = 4; size > 0; size--)
        subset |= 1U << lts_take_subset_row (&number, size);
      g_assert_cmpint (__builtin_popcount (subset), ==, 4);
      g_assert_cmpuint (subset, >, previous);
      g_assert_cmpuint (subset, <, 1U << 9);
      previous = subset;
    }
}

static void
test_overflow (void)
{
  const Case c = { NOISY, 30, 2 };
  g_autofree double *values = make_values (c, 1);
  const RegressionProblem problem = make_problem (c, values);
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  g_autoptr (GError) error = NULL;
  double slopes[2];
  RegressionFit fit = { .slopes = slopes };

  for (gsize i = 0; i < c.n; i++)
    values[c.n * c.predictors + i] *= 1e200;
  g_assert_false (regression_lts (job, &(RegressionBatch){ &problem, &fit, 1, 10 }, &error));
  g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_backend_tests ("/regression/lts/fast/matches-reference", test_matches_reference);
  g_test_add_func ("/regression/lts/fast/finds-the-plane", test_finds_the_plane);
  g_test_add_func ("/regression/lts/fast/numbers-every-subset", test_numbers_every_subset);
  g_test_add_func ("/regression/lts/fast/overflow", test_overflow);
  return g_test_run ();
}
