/* Points spread evenly over an eighth of the sky. */
#include <glib/gi18n-lib.h>

#include "base/random.h"
#include "study.h"

static double
make_cell (guint column, gsize row)
{
  const double draw = assay_random_uniform (column, row);

  return column == 0 ? 90 * draw : asin (draw) * 180 / G_PI;
}

const AssayBenchmark benchmark = {
  N_ ("Pairs up to 10° apart, in 20 bins"),
  (const char *const[]){ "min", "0.01", "max", "10", "bins", "20", NULL },
  (const char *const[]){ "ra", "dec", NULL },
  make_cell,
};
