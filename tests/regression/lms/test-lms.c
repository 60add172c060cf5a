/* Holds the search to brute force, and every backend to the same bits. */
#include <math.h>

#include "base/random.h"
#include "base/select.h"
#include "regression/lms/lms.h"
#include "shapes.h"
#include "support/backends.h"

#define MOST_ROWS 130

typedef struct
{
  double x[MOST_ROWS], y[MOST_ROWS];
  double slope;
  RegressionFit fit;
} Trial;

static gboolean
can_be_fitted (const RegressionProblem *problem)
{
  for (gsize i = 0; i < problem->n; i++)
    {
      gsize alike = 0;

      for (gsize j = 0; j < problem->n; j++)
        alike += problem->x[i] == problem->x[j];
      if (alike >= problem->h)
        return FALSE;
    }
  return TRUE;
}

/* Of every shape, with h from its least to all rows. */
static RegressionProblem
make_problem (guint64 seed, Trial *trial)
{
  const gsize n = seed % 101 == 0 ? MOST_ROWS : 3 + assay_random (seed, 0) % 50;
  RegressionProblem problem = make_shape (seed % N_SHAPES, seed, n, trial->x, trial->y);

  if (assay_random (seed, 1) % 3 == 0)
    problem.h = 3 + assay_random (seed, 2) % (n - 2);
  return problem;
}

static void
fit (AssayJob *job, const RegressionProblem *problems, RegressionFit *fits, gsize n)
{
  g_autoptr (GError) error = NULL;

  regression_lms (job, &(RegressionBatch){ problems, fits, n }, &error);
  g_assert_no_error (error);
}

/* The h-th smallest distance from the line, which is the root of its objective. */
static double
measure_line (const RegressionProblem *problem, const RegressionFit *line)
{
  g_autofree double *distances = g_new (double, problem->n);

  for (gsize i = 0; i < problem->n; i++)
    distances[i] = fabs (problem->y[i] - line->slopes[0] * problem->x[i] - line->intercept);
  return assay_select (distances, problem->n, problem->h - 1);
}

static void
test_matches_brute_force (void)
{
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);

  for (guint64 seed = 0; seed < (g_test_thorough () ? 20000 : 500); seed++)
    {
      Trial trial;
      const RegressionProblem problem = make_problem (seed, &trial);
      double slope, best_slope;
      RegressionFit found = { .slopes = &slope }, best = { .slopes = &best_slope };

      if (!can_be_fitted (&problem))
        continue;
      fit (job, &problem, &found, 1);
      regression_lms_reference (&problem, &best);

      /* A line through a wild point is only known to the rounding of that point. */
      double largest = 0;
      for (gsize i = 0; i < problem.n; i++)
        if (fabs (trial.y[i] - best_slope * trial.x[i] - best.intercept)
            <= 2 * sqrt (best.objective) + 1)
          largest = MAX (largest, fabs (trial.y[i]) + fabs (best_slope * trial.x[i]));

      const double root = sqrt (best.objective), rounding = 1e-13 * largest + 1e-10 * root + 1e-14;
      if (fabs (sqrt (found.objective) - root) > rounding)
        g_test_message ("seed %" G_GUINT64_FORMAT, seed);
      g_assert_cmpfloat_with_epsilon (sqrt (found.objective), root, rounding);
      g_assert_cmpfloat_with_epsilon (measure_line (&problem, &found), root, rounding);

      /* Among exact fits, the reference's tie rule sees only rounding. And it may settle for a
       * near tie at the slope of a pair that is on neither edge. */
      if (root > 1e4 * rounding && root - sqrt (found.objective) < 1e-14 * largest)
        {
          if (fabs (slope - best_slope) > 1e-8 * (1 + fabs (best_slope)))
            g_test_message ("seed %" G_GUINT64_FORMAT, seed);
          g_assert_cmpfloat_with_epsilon (slope, best_slope, 1e-8 * (1 + fabs (best_slope)));
          g_assert_cmpfloat_with_epsilon (found.intercept, best.intercept, 1e-7 * (1 + largest));
        }
    }
}

static void
assert_as_alone (const RegressionProblem *problem, const RegressionFit *found)
{
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  double slope;
  RegressionFit alone = { .slopes = &slope };

  fit (job, problem, &alone, 1);
  g_assert_cmpfloat (found->slopes[0], ==, slope);
  g_assert_cmpfloat (found->intercept, ==, alone.intercept);
  g_assert_cmpfloat (found->objective, ==, alone.objective);
}

static void
test_batch (AssayJob *job)
{
  enum
  {
    PROBLEMS = 100
  };
  g_autofree Trial *trials = g_new (Trial, PROBLEMS);
  RegressionProblem problems[PROBLEMS];
  RegressionFit fits[PROBLEMS];

  for (guint64 seed = 0, p = 0; p < PROBLEMS; seed++)
    {
      problems[p] = make_problem (seed, &trials[p]);
      fits[p] = (RegressionFit){ .slopes = &trials[p].slope };
      p += can_be_fitted (&problems[p]);
    }
  fit (job, problems, fits, PROBLEMS);
  for (gsize p = 0; p < PROBLEMS; p++)
    assert_as_alone (&problems[p], &fits[p]);
}

/* Too large for brute force: the line must have its objective, and no slope near it a lower one. */
static void
test_large (AssayJob *job)
{
  const gsize n = 21000;
  g_autofree double *x = g_new (double, n), *y = g_new (double, n);

  for (Shape shape = 0; shape < N_SHAPES; shape++)
    {
      const RegressionProblem problem =
          make_shape (shape, 1, shape == SHAPE_SQUARE ? 3000 : n, x, y);
      double slope, other_slope;
      RegressionFit found = { .slopes = &slope };

      fit (job, &problem, &found, 1);
      assert_as_alone (&problem, &found);
      g_assert_cmpfloat_with_epsilon (measure_line (&problem, &found), sqrt (found.objective),
                                      1e-11);

      const RegressionFit other = { found.intercept, &other_slope };
      for (int power = -12; power < 0; power++)
        {
          other_slope = slope + pow (-10, power);
          g_assert_cmpfloat (measure_line (&problem, &other), >=, sqrt (found.objective) - 1e-9);
        }
      if (shape == SHAPE_LEVEL || shape == SHAPE_RATINGS)
        g_assert_cmpfloat (slope, ==, 0);
      if (shape == SHAPE_EXACT || shape == SHAPE_PARALLEL)
        g_assert_cmpfloat_with_epsilon (slope, 0.3, shape == SHAPE_EXACT ? 1e-15 : 1e-14);
    }
}

/* The best window lies in a clump of x so far from the others that it is bounded about its own
 * pivot. It must be the one that the clump gives alone. */
static void
test_far_clump (AssayJob *job)
{
  double x[1000], y[1000], slope, own_slope;
  const gsize clump = 400;
  RegressionFit found = { .slopes = &slope }, alone = { .slopes = &own_slope };

  for (gsize i = 0; i < G_N_ELEMENTS (x); i++)
    {
      x[i] = (double) (assay_random (1, i) % 100000) / 1024;
      y[i] = 2 * x[i] + assay_random_normal (2, i) * (i < clump ? 0.01 : 1);
    }
  fit (job, &(RegressionProblem){ clump, 1, x, y, 200 }, &alone, 1);
  for (gsize i = 0; i < clump; i++)
    x[i] += 0x1p24;
  fit (job, &(RegressionProblem){ G_N_ELEMENTS (x), 1, x, y, 200 }, &found, 1);
  g_assert_cmpfloat (slope, ==, own_slope);
  g_assert_cmpfloat_with_epsilon (sqrt (found.objective), sqrt (alone.objective), 1e-8);
}

/* Two exact lines of four rows each: the smaller slope wins, whatever rounding says. */
static void
test_rival_exact_fits (void)
{
  const double x[] = { -0.3, 0.1, 0.7, 1.1, -0.9, -0.2, 0.4, 1.3 };
  double y[G_N_ELEMENTS (x)], slope;
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  RegressionFit found = { .slopes = &slope };

  for (gsize i = 0; i < G_N_ELEMENTS (x); i++)
    y[i] = i < 4 ? 2 * x[i] : -0.7 * x[i] + 0.1;
  fit (job, &(RegressionProblem){ G_N_ELEMENTS (x), 1, x, y, 4 }, &found, 1);
  g_assert_cmpfloat_with_epsilon (slope, -0.7, 1e-14);
}

/* A noisy line, whose first rows have a fill value for y. */
static void
make_filled (gsize n, gsize filled, double *x, double *y)
{
  for (gsize i = 0; i < n; i++)
    {
      x[i] = assay_random_normal (1, i);
      y[i] = i < filled ? 1e37 : 2 * x[i] + assay_random_normal (2, i);
    }
}

/* With so small an h, the first bounds are as wide as the fill value is far. */
static void
test_fill_value_in_x (AssayJob *job)
{
  double x[60], y[60], slope, best_slope;
  const RegressionProblem problem = { G_N_ELEMENTS (x), 1, x, y, 6 };
  RegressionFit found = { .slopes = &slope }, best = { .slopes = &best_slope };

  make_filled (problem.n, 0, x, y);
  x[0] = 1e60;
  fit (job, &problem, &found, 1);
  regression_lms_reference (&problem, &best);
  g_assert_cmpfloat_with_epsilon (slope, best_slope, 1e-12);
  g_assert_cmpfloat_with_epsilon (found.objective, best.objective, 1e-12);
}

/* The first lines that are tried are as steep as the fill value is far. */
static void
test_fill_value_in_y (AssayJob *job)
{
  for (gsize n = 8; n <= 40; n++)
    {
      const gsize filled = n / 4;
      double x[40], y[40], slope, best_slope;
      RegressionFit found = { .slopes = &slope }, best = { .slopes = &best_slope };

      make_filled (n, filled, x, y);
      fit (job, &(RegressionProblem){ n, 1, x, y, n / 2 }, &found, 1);
      regression_lms_reference (
          &(RegressionProblem){ n - filled, 1, x + filled, y + filled, n / 2 }, &best);
      g_assert_cmpfloat_with_epsilon (slope, best_slope, 1e-10);
    }
}

/* The window must reach the fill value, whose rounding hides all else. */
static void
test_fill_value_covered (AssayJob *job)
{
  double x[1000], y[1000], slope;
  RegressionFit found = { .slopes = &slope };

  make_filled (G_N_ELEMENTS (x), 20, x, y);
  fit (job, &(RegressionProblem){ G_N_ELEMENTS (x), 1, x, y, 990 }, &found, 1);
  g_assert_cmpfloat_with_epsilon (sqrt (found.objective), 0.5e37, 1e28);
}

/* So many rows are the fill value in both columns that the best line goes through it. */
static void
test_fill_value_in_both (AssayJob *job)
{
  const gsize n = 60000, filled = 27000;
  g_autofree double *x = g_new (double, n), *y = g_new (double, n);
  const RegressionProblem problem = { n, 1, x, y, n / 2 };
  double slope;
  RegressionFit found = { .slopes = &slope };

  make_filled (n, filled, x, y);
  for (gsize i = 0; i < filled; i++)
    x[i] = y[i];
  fit (job, &problem, &found, 1);
  g_assert_cmpfloat (slope, ==, 1);
  g_assert_cmpfloat_with_epsilon (measure_line (&problem, &found), sqrt (found.objective), 1e-11);
}

static gpointer
cancel_once_bounded (gpointer progress)
{
  while (!g_str_has_prefix (assay_progress_get_state (progress).stage, "Objective between"))
    g_usleep (1000);
  assay_progress_cancel (progress);
  return NULL;
}

static void
test_flat_objective_can_be_cancelled (void)
{
  const gsize n = 500000;
  g_autofree double *x = g_new (double, n), *y = g_new (double, n);
  const RegressionProblem problem = make_shape (SHAPE_SQUARE, 1, n, x, y);
  g_autoptr (AssayProgress) progress = assay_progress_new (NULL);
  g_autoptr (AssayJob) job = assay_job_new (0, progress);
  g_autoptr (GError) error = NULL;
  GThread *watcher = g_thread_new ("watcher", cancel_once_bounded, progress);
  double slope;

  regression_lms (job, &(RegressionBatch){ &problem, &(RegressionFit){ .slopes = &slope }, 1 },
                  &error);
  g_thread_join (watcher);
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/lms/brute-force", test_matches_brute_force);
  g_test_add_func ("/lms/rival-exact-fits", test_rival_exact_fits);
  g_test_add_func ("/lms/cancel", test_flat_objective_can_be_cancelled);
  add_backend_tests ("/lms/fill-value/in-x", test_fill_value_in_x);
  add_backend_tests ("/lms/fill-value/in-y", test_fill_value_in_y);
  add_backend_tests ("/lms/fill-value/covered", test_fill_value_covered);
  add_backend_tests ("/lms/fill-value/in-both", test_fill_value_in_both);
  add_backend_tests ("/lms/far-clump", test_far_clump);
  add_backend_tests ("/lms/batch", test_batch);
  add_backend_tests ("/lms/large", test_large);
  return g_test_run ();
}
