/* Tiles on the GPU. As on the CPU their cells become bits, off which the lines are then read; but a
 * word holds 32 rows, with the lowest j in the highest bit. */
#pragma once

#include "recurrence/tile.h"

#ifdef __cplusplus
extern "C"
{
#endif

  /* One piece. Every array is in device memory, and has its stated size for each tile. */
  typedef struct
  {
    RecurrenceTask task;
    uint32_t n_tiles;
    const RecurrenceTile *tiles;

    void *x, *y;       /* The vectors of each side, as the filter takes them. */
    uint32_t *present; /* [(width + height) / 32]: a bit for each column, then for each row. */
    uint32_t *wild;    /* Likewise. */
    uint32_t *bits;    /* [height / 32][width] */
    char *partials;

    bool by_products[2]; /* Which filter each test takes. */
  } RecurrenceBatch;

  /* These give a cudaError_t. The first clears the partials, and makes the bits or fills the bins.
   */
  int recurrence_launch_cells (const RecurrenceBatch *batch, void *stream);
  int recurrence_launch_lines (const RecurrenceBatch *batch, void *stream);

#ifdef __cplusplus
}
#endif

#ifdef __CUDACC__

#include "engine/gpu-kernel.h"

void recurrence_launch_products (const RecurrenceBatch &batch, uint32_t test, cudaStream_t stream);

/* The cells of a word from `first` up to `end`, either of which may lie outside it. */
__device__ static inline uint32_t
get_span (int first, int end)
{
  return __funnelshift_rc (ALL_LANES, 0, max (first, 0))
         & ~__funnelshift_rc (ALL_LANES, 0, max (end, 0));
}

/* The band in a word whose cell `on_diagonal` has lag 0. */
__device__ static inline uint32_t
get_band (int on_diagonal, int band)
{
  return get_span (on_diagonal - band + 1, on_diagonal + band);
}

__device__ static inline bool
touches_band (const RecurrenceTask &task, const RecurrenceTile &tile)
{
  const int band = task.band;

  return band > 0 && tile.lag - (int) tile.width < band && tile.lag + (int) tile.height > -band;
}

__device__ static inline size_t
get_mask_offset (const RecurrenceTask &task, uint32_t tile)
{
  return (size_t) tile * ((task.width + task.height) / 32);
}

__device__ static inline uint32_t *
get_bits (const RecurrenceBatch &batch, uint32_t tile)
{
  return batch.bits + (size_t) tile * batch.task.width * (batch.task.height / 32);
}

template <typename Part>
__device__ static inline Part *
get_part (const RecurrenceBatch &batch, uint32_t tile, size_t at)
{
  return reinterpret_cast<Part *> (batch.partials + tile * batch.task.partial_size + at);
}

#endif
