/* Columns of uniform numbers. */
#include <glib/gi18n-lib.h>

#include "base/random.h"
#include "study.h"

static double
make_cell (guint column, gsize row)
{
  return assay_random_uniform (column, row);
}

const AssayBenchmark benchmark = {
  N_ ("Statistics of four columns"),
  (const char *const[]){ NULL },
  (const char *const[]){ "a", "b", "c", "d", NULL },
  make_cell,
};
