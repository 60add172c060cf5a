/* Spans on the GPU. A warp takes a tile of 32 lines, one for each lane. */
#pragma once

#include "regression/pairs/line.h"

#define PAIRS_TILE 32

#ifdef __cplusplus
extern "C"
{
#endif

  /* Every array is in device memory. */
  typedef struct
  {
    PairsSpan *spans;
    const uint32_t *first_tiles; /* Of each span. */
    uint32_t *contenders;        /* For each tile, a bit for each line that may tie. */
    uint32_t n_spans, n_tiles;
  } PairsParcel;

  /* Gives a cudaError_t. */
  int pairs_launch (const PairsParcel *parcel, void *stream);

#ifdef __cplusplus
}
#endif
