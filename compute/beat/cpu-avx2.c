#include <immintrin.h>

#include "beat/cpu-work.h"

#define AVX2 __attribute__ ((target ("avx2")))

typedef double BeatReal __attribute__ ((vector_size (BEAT_MAX_LANES * sizeof (double))));

#define GATHER(arrays, k)                                                                          \
  ((BeatReal){ (arrays)[0][k], (arrays)[1][k], (arrays)[2][k], (arrays)[3][k] })

AVX2 static inline void
raise_to (BeatReal *highest, const BeatReal *power)
{
  *highest = _mm256_max_pd (*highest, *power);
}

#include "beat/cpu-lanes.h"

AVX2 gboolean
beat_transform_avx2 (BeatWork *work, GError **error)
{
  return beat_transform_lanes (work, error);
}
