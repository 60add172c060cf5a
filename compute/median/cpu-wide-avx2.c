#include <immintrin.h>

#include "base/simd.h"

#define VECTOR_BYTES 32
#define LANES_FUNC ASSAY_AVX2 ASSAY_BODY
#define ROOTS _mm_sqrt_ps

#include "median/cpu-wide.h"

#include "median/cpu-methods.h"

ASSAY_AVX2 gboolean
median_wide_avx2 (MedianTile *tile, GError **error)
{
  return filter_tile (tile, error);
}
