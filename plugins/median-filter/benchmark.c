/* Colour ramps, with one pixel in ten spoiled. */
#include <glib/gi18n-lib.h>

#include "base/random.h"
#include "study.h"

static double
make_cell (guint column, gsize row)
{
  return assay_random_uniform (99, row) < 0.1 ? 255 * assay_random_uniform (column, row)
                                              : (double) (row / (column + 2) % 256);
}

const AssayBenchmark benchmark = {
  N_ ("Vector median of 5 × 5 colour pixels"),
  (const char *const[]){ "method", "vector", "radius", "2", NULL },
  NULL,
  make_cell,
};
