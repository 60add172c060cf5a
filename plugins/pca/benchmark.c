/* Columns that share one factor. */
#include <glib/gi18n-lib.h>

#include "base/random.h"
#include "study.h"

static double
make_cell (guint column, gsize row)
{
  return column * assay_random_uniform (99, row) + assay_random_uniform (column, row);
}

const AssayBenchmark benchmark = {
  N_ ("Four components of 16 columns"),
  (const char *const[]){ "components", "4", NULL },
  (const char *const[]){ "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o",
                         "p", NULL },
  make_cell,
};
