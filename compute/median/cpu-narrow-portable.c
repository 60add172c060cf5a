#include <math.h>

#include "base/simd.h"

#define VECTOR_BYTES 16
#define LANES_FUNC ASSAY_BODY
#define ROOTS(v) ((Real){ sqrtf ((v)[0]), sqrtf ((v)[1]), sqrtf ((v)[2]), sqrtf ((v)[3]) })

#include "median/cpu-narrow.h"

#include "median/cpu-methods.h"

gboolean
median_narrow_portable (MedianTile *tile, GError **error)
{
  return filter_tile (tile, error);
}
