/* A tone in noise, of any length. */
#include <glib/gi18n-lib.h>

#include "base/random.h"
#include "study.h"

static double
make_cell (guint column, gsize row)
{
  return sin (0.7 * (double) (row % 4096) + (column == 0 ? G_PI_2 : 0))
         + assay_random_uniform (column, row);
}

const AssayBenchmark benchmark = {
  N_ ("Windows of 256 samples, 32 apart"),
  (const char *const[]){ "i", "I", "q", "Q", "window", "256", "step", "32", NULL },
  (const char *const[]){ "I", "Q", NULL },
  make_cell,
};
