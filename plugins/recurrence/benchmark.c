/* Two rhythms in noise, of any length. */
#include <glib/gi18n-lib.h>

#include "base/random.h"
#include "study.h"

static double
make_cell (guint column, gsize row)
{
  return sin (0.26 * (double) row) + 0.5 * sin (0.017 * (double) row)
         + 0.3 * assay_random_uniform (column, row);
}

const AssayBenchmark benchmark = {
  N_ ("Every measure of a series in three dimensions"),
  (const char *const[]){ "column", "x", "dimension", "3", "delay", "6", "threshold", "0.5", NULL },
  (const char *const[]){ "x", NULL },
  make_cell,
};
