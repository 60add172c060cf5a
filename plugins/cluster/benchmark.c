/* Twenty clusters that overlap, so that no fit ends early. */
#include <glib/gi18n-lib.h>

#include "base/random.h"
#include "study.h"

static double
make_cell (guint column, gsize row)
{
  return assay_random_uniform (100 + column, assay_random (99, row) % 20)
         + 3 * assay_random_uniform (column, row);
}

const AssayBenchmark benchmark = {
  N_ ("k-means of 16 columns, 20 clusters, 20 iterations"),
  (const char *const[]){ "k", "20", "restarts", "1", "max-iterations", "20", "tolerance", "0",
                         "silhouette-rows", "100", NULL },
  (const char *const[]){ "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o",
                         "p", NULL },
  make_cell,
};
