#include <immintrin.h>

#include "base/simd.h"
#include "beat/cpu-work.h"

typedef double BeatReal __attribute__ ((vector_size (BEAT_MAX_LANES * sizeof (double))));

#define GATHER(arrays, k)                                                                          \
  ((BeatReal){ (arrays)[0][k], (arrays)[1][k], (arrays)[2][k], (arrays)[3][k] })

ASSAY_AVX2 static inline void
raise_to (BeatReal *highest, const BeatReal *power)
{
  *highest = _mm256_max_pd (*highest, *power);
}

#include "beat/cpu-lanes.h"

ASSAY_AVX2 gboolean
beat_transform_avx2 (BeatWork *work, GError **error)
{
  return beat_transform_lanes (work, error);
}
