/* The automatic choices of delay and dimension. */
#include <math.h>

#include "base/random.h"
#include "recurrence/neighbours.h"
#include "support/runs.h"

#define ROWS 1200

static gssize
find_nearest_plainly (const double *x, gsize n, guint dimension, gsize delay, gsize i, gsize apart,
                      double *least)
{
  gssize nearest = -1;

  *least = INFINITY;
  for (gsize j = 0; j < n; j++)
    {
      double squares = 0;

      for (guint m = 0; m < dimension; m++)
        squares += (x[i + m * delay] - x[j + m * delay]) * (x[i + m * delay] - x[j + m * delay]);
      if (squares > 0 && sqrt (squares) < *least && MAX (i, j) - MIN (i, j) >= apart)
        {
          *least = sqrt (squares);
          nearest = (gssize) j;
        }
    }
  return nearest;
}

static void
check_tree (const double *x, gsize apart)
{
  const gsize delay = 3;
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  guint32 starts[ROWS];

  for (gsize t = 0; t < ROWS; t++)
    starts[t] = t;

  for (guint dimension = 1; dimension <= RECURRENCE_MOST_NEIGHBOUR_DIMENSIONS; dimension += 3)
    {
      const gsize n = ROWS - dimension * delay;
      g_autoptr (RecurrenceTree) tree =
          recurrence_tree_new (x, starts, n, dimension, delay, job, NULL);

      for (gsize i = 0; i < n; i++)
        {
          double found, expected;

          g_assert_cmpint (recurrence_tree_find_nearest (tree, i, apart, &found), ==,
                           find_nearest_plainly (x, n, dimension, delay, i, apart, &expected));
          g_assert_cmpfloat (found, ==, expected);
        }
    }
}

/* Values on a grid give many duplicates and many ties. */
static void
test_tree_matches_brute_force (void)
{
  double x[ROWS];

  for (gsize t = 0; t < ROWS; t++)
    x[t] = round (3 * assay_random_normal (7, t)) / 10;
  check_tree (x, 5);
}

/* A sensor that sticks, twice at one value and once at the very next double. */
static void
test_tree_with_constant_stretches (void)
{
  const double stuck[] = { 0.1, nextafter (0.1, 1), 0.1, -0.7 };
  double x[ROWS];

  for (gsize t = 0; t < ROWS; t++)
    x[t] = t % (ROWS / 4) < 200 ? stuck[t / (ROWS / 4)] : assay_random_normal (7, t);
  check_tree (x, 1);
  check_tree (x, 250);
}

/* Some of these squares underflow to 0, and such points are no neighbours. */
static void
test_tree_with_tiny_values (void)
{
  double x[ROWS];

  for (gsize t = 0; t < ROWS; t++)
    x[t] = assay_random_normal (7, t) * (t < ROWS - 50 ? 0x1p-540 : 0x1p-536);
  check_tree (x, 1);
}

static void
test_autocorrelation_of_sine (void)
{
  double x[ROWS], products = 0, squares = 0;

  for (gsize t = 0; t < ROWS; t++)
    x[t] = sin (2 * G_PI * (double) t / 100);
  for (gsize t = 0; t < ROWS; t++)
    {
      squares += x[t] * x[t];
      products += t + 17 < ROWS ? x[t] * x[t + 17] : 0;
    }

  g_autoptr (AssayInput) input = make_input (ROWS, "x", x, NULL);
  g_autoptr (AssayResult) result = must_run ("recurrence", input, "delay=acf");
  const gsize delay = (gsize) get_value (result, "delay");

  g_assert_cmpuint (get_rows (result, "delay_scan"), ==, delay + 1);
  g_assert_cmpfloat (get_cell (result, "delay_scan", "value", delay), <, 1 / G_E);
  g_assert_cmpfloat (get_cell (result, "delay_scan", "value", delay - 1), >=, 1 / G_E);
  g_assert_cmpfloat_with_epsilon (get_cell (result, "delay_scan", "value", 17), products / squares,
                                  1e-12);
}

/* A square wave of period 8 holds one bit, and says nothing of itself two rows later. */
static void
test_information_of_square_wave (void)
{
  double x[ROWS];

  for (gsize t = 0; t < ROWS; t++)
    x[t] = t % 8 < 4;

  g_autoptr (AssayInput) input = make_input (ROWS, "x", x, NULL);
  g_autoptr (AssayResult) result = must_run ("recurrence", input, "delay=auto");

  g_assert_cmpfloat (get_value (result, "delay"), ==, 2);
  g_assert_cmpuint (get_rows (result, "delay_scan"), ==, 4);
  g_assert_cmpfloat_with_epsilon (get_cell (result, "delay_scan", "value", 0), G_LN2, 1e-12);
  g_assert_cmpfloat_with_epsilon (get_cell (result, "delay_scan", "value", 2), 0, 1e-5);
}

static void
test_dimension (void)
{
  double henon[ROWS] = { 0.1, 0.2 }, noise[ROWS];

  for (gsize t = 2; t < ROWS; t++)
    henon[t] = 1 - 1.4 * henon[t - 1] * henon[t - 1] + 0.3 * henon[t - 2];
  for (gsize t = 0; t < ROWS; t++)
    noise[t] = assay_random_normal (3, t);
  henon[600] = NAN;

  g_autoptr (AssayInput) input = make_input (ROWS, "henon", henon, "noise", noise, NULL);
  g_autoptr (AssayResult) map = must_run ("recurrence", input, "column=henon dimension=auto");
  g_autoptr (AssayResult) random = must_run ("recurrence", input, "column=noise dimension=auto");

  g_assert_cmpfloat (get_value (map, "dimension"), ==, 2);
  g_assert_cmpuint (get_rows (map, "dimension_scan"), ==, 2);
  g_assert_false (has_warning (map, "false neighbours"));
  g_assert_cmpuint (get_rows (random, "dimension_scan"), ==, 10);
  g_assert_true (has_warning (random, "false neighbours"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/recurrence/embedding/tree", test_tree_matches_brute_force);
  g_test_add_func ("/recurrence/embedding/constant-stretches", test_tree_with_constant_stretches);
  g_test_add_func ("/recurrence/embedding/autocorrelation", test_autocorrelation_of_sine);
  g_test_add_func ("/recurrence/embedding/information", test_information_of_square_wave);
  g_test_add_func ("/recurrence/embedding/dimension", test_dimension);
  g_test_add_func ("/recurrence/tree-with-tiny-values", test_tree_with_tiny_values);
  return g_test_run ();
}
