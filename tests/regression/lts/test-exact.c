
#include "base/random.h"
#include "base/select.h"
#include "regression/lts/lts.h"
#include "support/backends.h"

typedef enum
{
  NOISY,
  INTEGERS,
  TENTHS,
  DUPLICATES,
  FAR_OUTLIERS,
  TIMESTAMPS,
  EXACT_FIT,
  N_SHAPES
} Shape;

typedef struct
{
  double x[REGRESSION_LTS_EXACT_ROWS], y[REGRESSION_LTS_EXACT_ROWS];
} Rows;

/* No three rows share an x unless h is more than half of them. */
static RegressionProblem
make_problem (Rows *rows, Shape shape, gsize n, gsize h, guint64 seed)
{
  const gsize columns = 2 * h > n ? 6 : n / 2 + 1;

  for (gsize i = 0; i < n; i++)
    {
      const guint64 row = shape == DUPLICATES ? i % columns : i;
      const double a = assay_random_normal (seed, row), b = assay_random_normal (seed + 1, row);
      const double unit = shape == TENTHS ? 0.1 : 1;
      double *x = &rows->x[i], *y = &rows->y[i];

      *x = a;
      *y = 2 * a + (row % 3 == 0 ? 9 + b : 0.1 * b);
      if (shape == INTEGERS || shape == TENTHS)
        {
          *x = unit * ((double) (i % columns) - 2);
          *y = unit * round (2 * b);
        }
      else if (shape == FAR_OUTLIERS && i % 5 == 4)
        *(i % 2 ? x : y) = b * (i % 3 ? 1e6 : 1e37);
      else if (shape == TIMESTAMPS)
        {
          *x = 1e4 * a;
          *y = 1e3 * *x + b;
        }
      else if (shape == EXACT_FIT)
        *y = i % 4 == 0 ? b : 3 * a + 0.7;
    }
  return (RegressionProblem){ n, 1, rows->x, rows->y, h };
}

typedef struct
{
  double intercept, slope, objective;
} Line;

static Line
fit_with (RegressionMethod method, AssayJob *job, RegressionProblem problem)
{
  g_autoptr (GError) error = NULL;
  double slope = NAN;
  RegressionFit fit = { .slopes = &slope };

  method (job, &(RegressionBatch){ &problem, &fit, 1 }, &error);
  g_assert_no_error (error);
  g_assert_true (fit.exact);
  return (Line){ fit.intercept, slope, fit.objective };
}

static double
fit_subset (const RegressionProblem *problem, guint subset)
{
  long double x = 0, y = 0, xx = 0, xy = 0, sum = 0;

  for (gsize i = 0; i < problem->n; i++)
    if (subset >> i & 1)
      {
        x += (long double) problem->x[i] / problem->h;
        y += (long double) problem->y[i] / problem->h;
      }
  for (gsize i = 0; i < problem->n; i++)
    if (subset >> i & 1)
      {
        xx += (problem->x[i] - x) * (problem->x[i] - x);
        xy += (problem->x[i] - x) * (problem->y[i] - y);
      }
  for (gsize i = 0; i < problem->n; i++)
    if (subset >> i & 1)
      {
        const long double residual = problem->y[i] - y - xy / xx * (problem->x[i] - x);

        sum += residual * residual;
      }
  return (double) sum;
}

static void
test_every_subset (void)
{
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  g_autofree Rows *rows = g_new (Rows, 1);

  g_test_summary ("No set of h rows has a better fit, by arithmetic that the sweep does not share");
  for (guint64 seed = 0; seed < 40 * (guint64) N_SHAPES; seed++)
    {
      const Shape shape = seed % N_SHAPES;
      const gsize n = 5 + assay_random (1, seed) % 9, h = 3 + assay_random (2, seed) % (n - 2);
      const RegressionProblem problem = make_problem (rows, shape, n, h, 2 * seed);
      double least = INFINITY;

      if (shape == FAR_OUTLIERS && h > n - n / 5)
        continue;
      for (guint subset = 0; subset < 1U << n; subset++)
        if ((gsize) __builtin_popcount (subset) == h)
          least = fmin (least, fit_subset (&problem, subset));
      g_assert_cmpfloat_with_epsilon (fit_with (regression_lts, job, problem).objective, least,
                                      1e-8 * least + 1e-20);
    }
}

static void
test_matches_reference (AssayJob *job)
{
  static const gsize sizes[] = { 5, 7, 8, 16, 31, 32, 45 };
  enum
  {
    N = G_N_ELEMENTS (sizes) * N_SHAPES * 2
  };
  static Rows rows[N];
  static Line expected[N];
  static gboolean known;
  RegressionProblem problems[N];
  RegressionFit fits[N];
  double slopes[N];

  for (gsize p = 0; p < N; p++)
    {
      const gsize n = sizes[p / 2 / N_SHAPES];
      const gsize h = p % 2 ? 3 + assay_random (3, p) % (n - n / 5 - 2) : (n + 3) / 2;

      problems[p] = make_problem (&rows[p], p / 2 % N_SHAPES, n, h, 2 * p);
      fits[p] = (RegressionFit){ .slopes = &slopes[p] };
      if (!known)
        expected[p] = fit_with (regression_lts_reference, job, problems[p]);
    }
  known = TRUE;

  g_assert_true (regression_lts (job, &(RegressionBatch){ problems, fits, N }, NULL));
  for (gsize p = 0; p < N; p++)
    {
      /* An exact fit is that of any h of its rows, which differ by rounding. */
      const double slack = expected[p].objective == 0 ? 1e-11 : G_MINDOUBLE;

      g_assert_cmpfloat_with_epsilon (slopes[p], expected[p].slope, slack);
      g_assert_cmpfloat_with_epsilon (fits[p].intercept, expected[p].intercept, slack);
      g_assert_cmpfloat (fits[p].objective, ==, expected[p].objective);
    }
}

static double
get_trimmed_sum (const RegressionProblem *problem, Line line)
{
  g_autofree double *distances = g_new (double, problem->n);
  double sum = 0;

  for (gsize i = 0; i < problem->n; i++)
    distances[i] = fabs (problem->y[i] - line.slope * problem->x[i] - line.intercept);
  assay_sort (distances, problem->n);
  for (gsize i = 0; i < problem->h; i++)
    sum += distances[i] * distances[i];
  return sum;
}

/* The first backend's answers are checked, and the others must have their bits. */
static void
test_large (AssayJob *job)
{
  static Line expected[N_SHAPES];
  static gboolean known;
  g_autofree Rows *rows = g_new (Rows, 1);

  for (Shape shape = 0; shape < N_SHAPES; shape++)
    {
      const gsize n = shape == INTEGERS || shape == EXACT_FIT ? REGRESSION_LTS_EXACT_ROWS : 300;
      const RegressionProblem problem = make_problem (rows, shape, n, (n + 3) / 2, 99);
      const Line line = fit_with (regression_lts, job, problem);

      if (!known)
        expected[shape] = line;
      g_assert_cmpmem (&line, sizeof line, &expected[shape], sizeof line);
      g_assert_cmpfloat_with_epsilon (get_trimmed_sum (&problem, line), line.objective,
                                      1e-7 * line.objective + 1e-20);
    }
  known = TRUE;
  g_assert_cmpfloat_with_epsilon (expected[EXACT_FIT].slope, 3, 1e-13);
}

/* Two rival lines whose objectives differ by less and less: no bound may drop the better. */
static void
test_close_rivals (void)
{
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  double x[400], y[400];
  const gsize half = G_N_ELEMENTS (x) / 2;

  for (int power = 1; power <= 8; power++)
    for (int sign = -1; sign <= 1; sign += 2)
      {
        for (gsize i = 0; i < half; i++)
          {
            const double noise = 0.1 * assay_random_normal (power, i);

            x[i] = x[half + i] = assay_random_normal (0, i);
            y[i] = 50 + 2 * x[i] + noise;
            y[half + i] = -50 - 3 * x[i] + noise * (1 + sign * pow (0.1, power));
          }

        const RegressionProblem problem = { 2 * half, 1, x, y, half };
        g_assert_cmpfloat_with_epsilon (fit_with (regression_lts, job, problem).slope,
                                        sign > 0 ? 2 : -3, 0.1);
      }
}

/* Three sets of four rows have the same residuals: two about slope -1, and one about slope 2. */
static void
test_ties (AssayJob *job)
{
  static const double residuals[] = { 0.01, -0.01, -0.01, 0.01 };
  static const Line lines[] = { { -70, 2 }, { 30, -1 }, { 10, -1 } };
  double x[12], y[12];

  for (gsize i = 0; i < 12; i++)
    {
      x[i] = 0.7 * (double) i;
      y[i] = lines[i / 4].intercept + lines[i / 4].slope * x[i] + residuals[i % 4];
    }

  const Line line = fit_with (regression_lts, job, (RegressionProblem){ 12, 1, x, y, 4 });
  g_assert_cmpfloat_with_epsilon (line.slope, -1, 1e-12);
  g_assert_cmpfloat_with_epsilon (line.intercept, 10, 1e-11);
  g_assert_cmpfloat_with_epsilon (line.objective, 4e-4, 1e-14);
}

static void
test_fill_values (void)
{
  g_autoptr (AssayJob) job = assay_job_new (2, NULL);
  g_autofree Rows *rows = g_new (Rows, 1);
  const RegressionProblem problem = make_problem (rows, NOISY, 60, 31, 5);
  const Line expected = fit_with (regression_lts, job, problem);

  g_test_summary ("Moving outliers to the ends of the range of a double changes nothing");
  rows->x[0] = rows->y[3] = G_MAXDOUBLE;
  rows->x[6] = rows->y[6] = -G_MAXDOUBLE;

  const Line line = fit_with (regression_lts, job, problem);
  g_assert_cmpmem (&line, sizeof line, &expected, sizeof line);

  /* With no trend, a level line through one of them is the best, and cannot be computed. */
  g_autoptr (GError) error = NULL;
  double slope;
  RegressionFit fit = { .slopes = &slope };

  for (gsize i = 0; i < problem.n; i++)
    {
      rows->x[i] = i < 20 ? G_MAXDOUBLE : rows->x[i];
      rows->y[i] = i < 20 ? 5 : assay_random_normal (1, i);
    }
  g_assert_false (regression_lts (job, &(RegressionBatch){ &problem, &fit, 1 }, &error));
  g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/regression/lts/exact/every-subset", test_every_subset);
  g_test_add_func ("/regression/lts/exact/fill-values", test_fill_values);
  g_test_add_func ("/regression/lts/exact/close-rivals", test_close_rivals);
  add_backend_tests ("/regression/lts/exact/matches-reference", test_matches_reference);
  add_backend_tests ("/regression/lts/exact/large", test_large);
  add_backend_tests ("/regression/lts/exact/ties", test_ties);
  return g_test_run ();
}
