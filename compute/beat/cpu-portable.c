#include "beat/cpu-work.h"

typedef double BeatReal __attribute__ ((vector_size (BEAT_PORTABLE_LANES * sizeof (double))));
typedef gint64 Mask __attribute__ ((vector_size (sizeof (BeatReal))));

#define GATHER(arrays, k) ((BeatReal){ (arrays)[0][k], (arrays)[1][k] })

static inline void
raise_to (BeatReal *highest, const BeatReal *power)
{
  const Mask higher = *power > *highest;

  *highest = (BeatReal) (((Mask) *power & higher) | ((Mask) *highest & ~higher));
}

#include "beat/cpu-lanes.h"

gboolean
beat_transform_portable (BeatWork *work, GError **error)
{
  return beat_transform_lanes (work, error);
}
