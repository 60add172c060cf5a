/* The launchers. Every array is in device memory, and each function gives a cudaError_t. */
#pragma once

#include "regression/lts/step.h"
#include "regression/lts/sweep.h"

/* Counters for a selection that the whole GPU shares: 256 for each byte of a key and a row. */
#define LTS_GPU_COUNTERS ((size_t) 12 * 256)

#ifdef __cplusplus
extern "C"
{
#endif

  typedef struct
  {
    const LtsSlab *slabs;
    uint32_t n_slabs;
    char *spaces; /* `space` bytes for each slab. */
    size_t space;
    LtsLine *lines;
  } LtsSweepParcel;

  int lts_launch_sweeps (const LtsSweepParcel *parcel, void *stream);

  typedef struct
  {
    LtsStage stage;
    double *spaces; /* `space` values for each team. */
    size_t space;
    uint32_t teams;     /* Blocks, each of which takes candidates of its own. */
    uint32_t *counters; /* If not NULL, the whole GPU is the one team. */
    uint32_t steps;     /* The most that a candidate takes in one launch. */
  } LtsStepParcel;

  int lts_launch_steps (const LtsStepParcel *parcel, void *stream);

#ifdef __cplusplus
}
#endif
