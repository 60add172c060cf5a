/* Spectra and their peaks on the GPU. */
#pragma once

#include "beat/transform.h"

/* The longest transform that a block keeps in shared memory. */
#define BEAT_GPU_TILE 2048

#ifdef __cplusplus
extern "C"
{
#endif

  /* Some windows. Every array, and every table of the transform, is in device memory. */
  typedef struct
  {
    BeatTransform transform;
    uint32_t windows;
    const double *i, *q;
    const uint32_t *offsets; /* [windows]: where each starts in `i` and `q`. */

    BeatFactor *means;  /* [windows], counted from the first sample. */
    BeatFactor *values; /* [windows][slices][L], or NULL to work in shared memory. */
    double *spectra;    /* [windows][F], by place. */

    double *beats, *powers; /* [windows] */
  } BeatBatch;

  /* Gives a cudaError_t. */
  int beat_launch (const BeatBatch *batch, void *stream);

#ifdef __cplusplus
}
#endif
