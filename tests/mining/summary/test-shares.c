/* Column statistics on ranks, with shares of any size, have the bits of one device. */
#include <math.h>

#include "base/random.h"
#include "shares.h"

#define COLUMNS 9

/* The first column cancels so far that its sum depends on the order. Ties and the outlier take
 * further sweeps, and some columns have no values in some shares. */
static AssayInput *
make_table (gsize n)
{
  g_autofree double *x = g_new (double, n *COLUMNS);

  for (gsize i = 0; i < n; i++)
    {
      const gsize mirrored = MIN (i, n - 1 - i);
      const double u = assay_random_uniform (1, i), z = assay_random_normal (2, i);
      const double size = ldexp (assay_random_normal (3, mirrored), (int) (mirrored * 37 % 300));
      const double row[COLUMNS] = {
        i == mirrored ? size : -size,
        z,
        round (3 * z) / 10,
        i == n / 2 ? -1e300 : 5 + z / 1e6,
        1.7e9 + (double) i,
        i < n - n / 5 ? NAN : z,
        u < 0.6 ? 0 * z : z,
        0.1,
        NAN,
      };

      for (gsize j = 0; j < COLUMNS; j++)
        x[j * n + i] = row[j];
    }
  return make_input (n, "cancelling", x, "normal", x + n, "ties", x + 2 * n, "outlier", x + 3 * n,
                     "rising", x + 4 * n, "late", x + 5 * n, "zeros", x + 6 * n, "constant",
                     x + 7 * n, "empty", x + 8 * n, NULL);
}

static void
test_results (void)
{
  static const gsize sizes[] = { 1, 3, 700, 1500, 4096, 20011, 150000 };
  static const char *const settings[] = {
    "device=cpu",
    "device=cpu quantiles=0,0.001,0.3,0.30001,0.999,1 bins=3000 range=-1,0.5 plot=normal",
    "device=cpu columns=empty",
    "device=cpu columns=outlier,cancelling",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      g_autoptr (AssayInput) input = make_table (sizes[i]);

      for (gsize s = 0; s < G_N_ELEMENTS (settings); s++)
        {
          gsize cuts[RANKS + 1];

          draw_cuts (10 * i + s, sizes[i], cuts);
          assay_result_unref (assert_same_on_ranks ("summary", input, cuts, settings[s]));
        }
    }
}

static void
test_pieces_change_nothing (void)
{
  g_autoptr (AssayInput) input = make_table (70000);
  g_autoptr (AssayResult) usual = must_run ("summary", input, "device=cpu");

  g_setenv ("ASSAY_TINY_PIECES", "1", TRUE);
  g_autoptr (AssayResult) tiny = assert_same_on_ranks (
      "summary", input, (gsize[]){ 0, 4095, 4097, 50000, 70000 }, "device=cpu");
  g_unsetenv ("ASSAY_TINY_PIECES");

  g_assert_cmpfloat (get_cell (tiny, "columns", "sum", 0), ==,
                     get_cell (usual, "columns", "sum", 0));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/summary/shares/results", test_results);
  g_test_add_func ("/summary/shares/tiny-pieces", test_pieces_change_nothing);
  return g_test_run ();
}
