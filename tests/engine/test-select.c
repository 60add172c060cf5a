/* Holds selection and sorting to the C library's sort. */
#include <glib.h>
#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "base/select.h"

enum
{
  RANDOM,
  FEW_VALUES,
  INFINITIES,
  FALLING,
  VALLEY,
  PERIODIC,
  N_ORDERS
};

static double
make_value (int order, gsize i, gsize n)
{
  static const double extremes[] = { -INFINITY, -G_MAXDOUBLE, -0.0, 0, G_MAXDOUBLE, INFINITY };
  const guint64 random = assay_random (n, i);
  const double values[N_ORDERS] = {
    [RANDOM] = assay_random_normal (n, i),
    [FEW_VALUES] = random % 3,
    [INFINITIES] = extremes[random % G_N_ELEMENTS (extremes)],
    [FALLING] = n - i,
    [VALLEY] = fabs (i - n / 2.0),
    [PERIODIC] = fabs (fmod (4.0 * i + n / 2.0, n) - n / 2.0),
  };

  return values[order];
}

static int
compare (const void *a, const void *b)
{
  const double first = *(const double *) a, second = *(const double *) b;

  return (first > second) - (first < second);
}

static void
check_order (int order, gsize n)
{
  g_autofree double *values = g_new (double, n), *sorted = g_new (double, n);

  for (gsize i = 0; i < n; i++)
    sorted[i] = make_value (order, i, n);
  qsort (sorted, n, sizeof *sorted, compare);

  for (gsize rank = 0; rank < n; rank += n / 20 + 1)
    {
      for (gsize i = 0; i < n; i++)
        values[i] = make_value (order, i, n);
      g_assert_cmpfloat (assay_select (values, n, rank), ==, sorted[rank]);
      for (gsize i = 0; i < n; i++)
        g_assert_true (i < rank ? values[i] <= values[rank] : values[i] >= values[rank]);
      g_assert_cmpfloat (values[rank], ==, sorted[rank]);

      assay_sort (values, n);
      for (gsize i = 0; i < n; i++)
        g_assert_cmpfloat (values[i], ==, sorted[i]);
    }
}

static void
test_orders (void)
{
  for (int order = 0; order < N_ORDERS; order++)
    for (gsize n = 1; n < 5000; n += n / 4 + 1)
      check_order (order, n);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/select/orders", test_orders);
  return g_test_run ();
}
