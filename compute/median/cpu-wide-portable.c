#include <math.h>

#include "base/simd.h"

#define VECTOR_BYTES 16
#define LANES_FUNC ASSAY_BODY
#define ROOTS(v) ((Floats){ sqrtf ((v)[0]), sqrtf ((v)[1]) })

#include "median/cpu-wide.h"

#include "median/cpu-methods.h"

gboolean
median_wide_portable (MedianTile *tile, GError **error)
{
  return filter_tile (tile, error);
}
