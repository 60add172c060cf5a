/* One window for each lane of a vector, and the memory to transform them in. */
#pragma once

#include "beat/cpu.h"

#define BEAT_PORTABLE_LANES 2

typedef struct
{
  const BeatTransform *transform;
  const AssayWorker *worker;
  const double *i[BEAT_MAX_LANES], *q[BEAT_MAX_LANES];
  gpointer samples; /* [W] complex vectors. */
  gpointer values;  /* [L] complex vectors. */
  double *powers;   /* [F][lanes] */
  double *highest;  /* [slices][lanes] */
  gsize unchecked;
} BeatWork;

/* These fill `powers` and `highest`, and fail only if the job is cancelled. The second has
 * BEAT_MAX_LANES lanes, and exists on x86-64. */
gboolean beat_transform_portable (BeatWork *work, GError **error);
gboolean beat_transform_avx2 (BeatWork *work, GError **error);
