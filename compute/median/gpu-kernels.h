/* One pass over a rectangle on the GPU. */
#pragma once

#include "median/plan.h"

#ifdef __cplusplus
extern "C"
{
#endif

  /* A part of the image in device memory, in packed rows. */
  typedef struct
  {
    void *samples;
    MedianRect rect;
  } MedianPatch;

  typedef struct
  {
    MedianPatch source; /* Holds all of the image within R of the target. */
    MedianPatch target;
    MedianPatch original; /* Changes are counted against it, if it has samples. */
    MedianRect own;       /* Impulses outside it are another tile's to count. */

    /* The target's rectangle with a margin of R: a pixel of four samples each, the spare ones 0. */
    void *padded;

    /* For each of the target's windows, the least of (sum << MEDIAN_RANK_BITS | rank). The centre
     * has rank 0, and the others follow in raster order. */
    unsigned long long *keys;

    unsigned long long *counts; /* Changed pixels, then impulses. They are added to. */
  } MedianPass;

#define MEDIAN_RANK_BITS 10

  /* Gives a cudaError_t. */
  int median_launch_pass (const MedianPlan *plan, const MedianPass *pass, int clear_counts,
                          void *stream);

#ifdef __cplusplus
}
#endif
