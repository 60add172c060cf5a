/* Column statistics against their reference, on values that are hard to add, bin and rank. */
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "data/column-private.h"
#include "mining/summary/reference.h"

typedef enum
{
  NORMAL,
  GAPS,
  EMPTY,
  CONSTANT,
  FEW_VALUES,
  TENTHS,
  MOSTLY_ZERO,
  OFFSET,
  NEIGHBOURS,
  OUTLIER,
  ANY_SIZE,
  LARGEST,
  SUBNORMAL,
  RISING,
  N_KINDS,
} Kind;

static double
make_value (Kind kind, gsize i)
{
  const double u = assay_random_uniform (kind, i), z = assay_random_normal (kind + N_KINDS, i);
  const double values[] = {
    [NORMAL] = z,
    [GAPS] = u < 0.4 ? NAN : z,
    [EMPTY] = NAN,
    [CONSTANT] = 0.1,
    [FEW_VALUES] = floor (3 * u),
    [TENTHS] = round (10 * z) / 10,
    [MOSTLY_ZERO] = u < 0.6 ? 0 * z : z / 1e9,
    [OFFSET] = 1.7e9 + z / 1000,
    [NEIGHBOURS] = 1 + floor (3 * u) * 0x1p-52,
    [OUTLIER] = i == 1 ? -1e300 : 5 + z / 1e6,
    [ANY_SIZE] = ldexp (z, (int) (1800 * u) - 900),
    [LARGEST] = G_MAXDOUBLE * (u < 0.3 ? -u : u),
    [SUBNORMAL] = floor (50 * z) * 0x1p-1074,
    [RISING] = (double) i,
  };

  return values[kind];
}

static gboolean
read_streamed (gpointer source, guint index, gsize first, gsize rows, double *values,
               GError **error)
{
  return assay_column_read (source, first, rows, values, error);
}

static AssayColumn *
make_column (Kind kind, gsize n)
{
  double *values = g_new (double, n);

  for (gsize i = 0; i < n; i++)
    values[i] = make_value (kind, i);
  return assay_column_new_numbers ("x", NULL, values, n);
}

static void
assert_close (double a, double b, double tolerance)
{
  if (a != b && !(isnan (a) && isnan (b)))
    g_assert_cmpfloat (fabs (a - b), <=, tolerance * fabs (b));
}

static void
assert_matches (const SummaryColumn *a, const SummaryColumn *b, gsize n_quantiles)
{
  g_assert_cmpuint (a->count, ==, b->count);
  assert_close (a->min, b->min, 0);
  assert_close (a->max, b->max, 0);
  assert_close (a->sum, b->sum, 0x1p-52);
  assert_close (a->mean, b->mean, 0x1p-52);
  assert_close (a->variance, b->variance, 1e-14);
  assert_close (a->sd, b->sd, 1e-14);
  for (gsize q = 0; q < n_quantiles; q++)
    assert_close (a->quantiles[q], b->quantiles[q], 0);
  g_assert_cmpuint (a->below, ==, b->below);
  g_assert_cmpuint (a->above, ==, b->above);
  g_assert_cmpmem (a->counts, a->bins * sizeof (guint64), b->counts, b->bins * sizeof (guint64));
}

static void
check (AssayJob *job, gsize n, const SummaryRequest *request, gboolean streamed)
{
  AssayColumn *stored[N_KINDS], *columns[N_KINDS];
  g_autoptr (GError) error = NULL;

  for (Kind kind = 0; kind < N_KINDS; kind++)
    {
      columns[kind] = stored[kind] = make_column (kind, n);
      if (streamed)
        columns[kind] =
            assay_column_new_streamed ("x", NULL, ASSAY_COLUMN_NUMBER, n, read_streamed,
                                       stored[kind], 0, (GDestroyNotify) assay_column_unref);
    }

  g_autoptr (Summary) summary =
      summary_compute (job, (const AssayColumn *const *) columns, N_KINDS, request, &error);

  g_assert_no_error (error);
  for (Kind kind = 0; kind < N_KINDS; kind++)
    {
      g_autoptr (Summary) expected =
          summary_reference (assay_column_peek (stored[kind]), n, request);

      assert_matches (&summary->columns[kind], expected->columns, request->n_probabilities);
      assay_column_unref (columns[kind]);
    }
}

/* `variable` is set to `value` meanwhile. */
static void
check_all (guint threads, const char *variable, const char *value)
{
  static const gsize sizes[] = { 1, 2, 5, 513, 1024, 1025, 7001, 70003 };
  static const double few[] = { 0.5, 0, 1, 0.25, 0.999, 0.5 };
  double many[301];
  const SummaryRequest requests[] = {
    { few, G_N_ELEMENTS (few), 0, NAN, NAN },
    { many, G_N_ELEMENTS (many), 30, -1.5, 1.5 },
    { few, 1, 10000, NAN, NAN },
    { few, 0, 5, 0, 0 },
  };
  g_autoptr (AssayJob) job = assay_job_new (threads, NULL);

  g_setenv (variable, value, TRUE);
  for (gsize q = 0; q < G_N_ELEMENTS (many); q++)
    many[q] = (double) q / 300;
  for (gsize s = 0; s < G_N_ELEMENTS (sizes); s++)
    for (gsize r = 0; r < G_N_ELEMENTS (requests); r++)
      check (job, sizes[s], &requests[r], (s + r + threads) % 2 == 1);
  g_unsetenv (variable);
}

static void
test_portable (void)
{
  check_all (1, "ASSAY_SIMD", "portable");
}

static void
test_tiny_pieces (void)
{
  check_all (4, "ASSAY_TINY_PIECES", "1");
}

static void
test_threads_change_nothing (void)
{
  const SummaryRequest request = { .low = NAN, .high = NAN };
  g_autoptr (AssayColumn) column = make_column (NORMAL, 600000);
  g_autoptr (AssayJob) alone = assay_job_new (1, NULL);
  g_autoptr (AssayJob) several = assay_job_new (3, NULL);
  g_autoptr (Summary) a =
      summary_compute (alone, (const AssayColumn *[]){ column }, 1, &request, NULL);
  g_autoptr (Summary) b =
      summary_compute (several, (const AssayColumn *[]){ column }, 1, &request, NULL);

  g_assert_cmpfloat (a->columns->variance, ==, b->columns->variance);
  g_assert_cmpfloat (a->columns->sum, ==, b->columns->sum);
  assert_matches (a->columns, b->columns, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/summary/reference/portable", test_portable);
  g_test_add_func ("/summary/reference/tiny-pieces", test_tiny_pieces);
  g_test_add_func ("/summary/threads", test_threads_change_nothing);
  return g_test_run ();
}
