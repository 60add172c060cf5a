/* A line, with three rows in ten astray. */
#include <glib/gi18n-lib.h>

#include "base/random.h"
#include "study.h"

static double
make_cell (guint column, gsize row)
{
  const double x = assay_random_uniform (0, row), noise = assay_random_uniform (1, row);

  if (column == 0)
    return x;
  return assay_random_uniform (2, row) < 0.3 ? 5 * noise : 1 + 2 * x + 0.1 * noise;
}

const AssayBenchmark benchmark = {
  /* xgettext:no-c-format */
  N_ ("Exact least median of squares, 30% outliers"),
  (const char *const[]){ "x", "x", "y", "y", "method", "lms", NULL },
  (const char *const[]){ "x", "y", NULL },
  make_cell,
};
