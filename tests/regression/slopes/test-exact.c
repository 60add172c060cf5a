/* The arithmetic that the references and the fast paths both rest on. */
#include "base/random.h"
#include "regression/slopes/step.h"
#include "shapes.h"

#define POINTS 120

typedef void (*PairCheck) (SlopesPoint left, SlopesPoint right);

static void
check_pairs (Shape shape, PairCheck check)
{
  g_autoptr (Problems) problems = problems_new (1);

  problems_set (problems, 0, shape, POINTS, shape);

  const SlopesColumns columns = { problems->problems->x, problems->problems->y };
  for (guint32 i = 0; i < POINTS; i++)
    for (guint32 j = 0; j < POINTS; j++)
      if (columns.x[i] < columns.x[j])
        check (slopes_get_point (columns, i), slopes_get_point (columns, j));
}

static void
check_quick_slope (SlopesPoint left, SlopesPoint right)
{
  g_assert_cmpfloat (slopes_get_slope (left, right), ==, slopes_round_slowly (left, right));
  g_assert_cmpfloat (slopes_get_slope (right, left), ==, slopes_round_slowly (left, right));
}

static void
test_quick_slope (void)
{
  for (Shape shape = 0; shape < N_SHAPES; shape++)
    check_pairs (shape, check_quick_slope);
}

/* The two cuts nearest to a slope are where its points' keys are closest. */
static void
check_keys (SlopesPoint left, SlopesPoint right)
{
  const SlopesCode code = slopes_encode (slopes_round_slowly (left, right));
  const double x[] = { left.x, right.x }, y[] = { left.y, right.y };

  for (int above = 0; above <= 1; above++)
    {
      const SlopesCut cut = slopes_make_cut (code + above);
      const SlopesItem earlier = { slopes_get_key (&cut, left), 0 };
      const SlopesItem later = { slopes_get_key (&cut, right), 1 };

      g_assert_cmpint (slopes_overtakes (&cut, &(SlopesColumns){ x, y }, &later, &earlier), ==,
                       above);
    }
}

static void
test_keys (void)
{
  for (Shape shape = 0; shape < N_SHAPES; shape++)
    check_pairs (shape, check_keys);
}

/* Integers of up to 60 bits, whose differences a double cannot hold but an integer can. */
static double
make_integer (guint64 n)
{
  const gint64 magnitude = (gint64) (assay_random (1, n) >> (4 + assay_random (2, n) % 12));

  return (double) (assay_random (3, n) % 2 == 0 ? magnitude : -magnitude);
}

static void
test_rounds_once (void)
{
  guint unlike_plain = 0;

  for (guint64 k = 0; k < 40000; k += 4)
    {
      const SlopesPoint p = { make_integer (k), make_integer (k + 1) };
      const SlopesPoint q = { make_integer (k + 2), make_integer (k + 3) };
      const double slope = slopes_round_slowly (p, q);
      const int shift = 52 - ilogb (slope);
      const __int128 run = (gint64) q.x - (gint64) p.x, rise = (gint64) q.y - (gint64) p.y;

      if (shift < 0 || shift > 64)
        continue;

      /* In units of the slope's last place, times the run. */
      const __int128 miss = rise * ((__int128) 1 << shift) - (gint64) ldexp (slope, shift) * run;
      g_assert_true (2 * ABS (miss) <= ABS (run));
      unlike_plain += slope != (q.y - p.y) / (q.x - p.x);
    }
  g_assert_cmpuint (unlike_plain, >, 100);
}

static void
test_extremes (void)
{
  static const struct
  {
    SlopesPoint p, q;
    double slope;
  } cases[] = {
    { { 0, 0 }, { 10, 1 }, 0.1 },
    { { 0, -0x1p-53 }, { 1, 1 }, 1 + 0x1p-52 },
    { { -DBL_TRUE_MIN, -0x1p-53 }, { 1, 1 }, 1 },
    { { -DBL_MAX, DBL_MAX }, { DBL_MAX, -DBL_MAX }, -1 },
    { { 0, 0 }, { 1e-300, 1e300 }, DBL_MAX },
    { { 0, 0 }, { 1e-300, -1e300 }, -DBL_MAX },
    { { 0, 0 }, { 1e300, -1e-300 }, 0 },
    { { 0, 0 }, { 2, DBL_TRUE_MIN }, DBL_TRUE_MIN },
  };

  for (gsize k = 0; k < G_N_ELEMENTS (cases); k++)
    g_assert_cmpfloat (slopes_get_slope (cases[k].p, cases[k].q), ==, cases[k].slope);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/slopes/exact/quick-slope", test_quick_slope);
  g_test_add_func ("/slopes/exact/keys", test_keys);
  g_test_add_func ("/slopes/exact/rounds-once", test_rounds_once);
  g_test_add_func ("/slopes/exact/extremes", test_extremes);
  return g_test_run ();
}
