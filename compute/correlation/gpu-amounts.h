/* What a pass over triangles adds up, counts or weights, and where a warp puts them. For
 * gpu-triangles.cu. */
#pragma once

#include "correlation/gpu-warp.h"

/* Counts stay in 32 bits, and weights widen with each factor. */
__device__ static inline uint32_t
times (uint32_t a, uint32_t b)
{
  return a * b;
}

__device__ static inline CorrelationProduct
times (CorrelationWeight a, CorrelationWeight b)
{
  return correlation_multiply (a, b);
}

__device__ static inline CorrelationSum
times (CorrelationProduct a, CorrelationWeight b)
{
  return correlation_multiply_again (a, b);
}

__device__ static inline CorrelationSum
operator+ (const CorrelationSum &a, const CorrelationSum &b)
{
  return correlation_add (a, b);
}

__device__ static inline CorrelationSum
add_lanes (CorrelationSum sum)
{
#pragma unroll 1
  for (uint32_t step = TILE / 2; step > 0; step /= 2)
    sum = sum
          + CorrelationSum{ { __shfl_xor_sync (ALL_LANES, sum.words[0], step),
                              __shfl_xor_sync (ALL_LANES, sum.words[1], step),
                              __shfl_xor_sync (ALL_LANES, sum.words[2], step) } };
  return sum;
}

/* In shared memory, with a spare cell, which is quicker to add to than to branch around. */
struct Counter
{
  uint32_t *counts, n_cells;
  unsigned long long *totals;

  __device__
  Counter (const CorrelationBatch &batch, uint32_t unit, void *room)
      : counts (static_cast<uint32_t *> (room)), n_cells (batch.task.cells),
        totals (get_counts (batch, unit))
  {
    clear (counts, n_cells);
  }

  /* All lanes give the same. */
  __device__ void
  add (uint32_t cell, uint32_t count) const
  {
    if (get_lane () == 0)
      counts[cell] += count;
  }

  /* Each lane gives TOGETHER triangles of its own, and a bit for those that are `wanted`. */
  __device__ void
  add_each (const uint32_t *cells, const uint32_t *, uint32_t wanted) const
  {
#pragma unroll
    for (uint32_t k = 0; k < TOGETHER; k++)
      atomicAdd (&counts[wanted >> k & 1 ? cells[k] : n_cells], 1);
  }

  __device__ void
  hand_in () const
  {
    __syncwarp ();
    for (uint32_t first = get_lane (); first < n_cells; first += TOGETHER * TILE)
      {
        uint32_t values[TOGETHER];

#pragma unroll
        for (uint32_t k = 0; k < TOGETHER; k++)
          values[k] = first + k * TILE < n_cells ? counts[first + k * TILE] : 0;
#pragma unroll
        for (uint32_t k = 0; k < TOGETHER; k++)
          if (values[k] != 0)
            atomicAdd (&totals[first + k * TILE], values[k]);
      }
  }
};

/* Sums are too large for shared memory. Each lane holds one back, so that they wait for device
 * memory together. */
struct Weigher
{
  CorrelationSum *totals, held = {};
  uint32_t held_cell = 0, n_held = 0;

  __device__
  Weigher (const CorrelationBatch &batch, uint32_t unit, void *)
      : totals (get_sums (batch, unit))
  {
  }

  __device__ void
  add (uint32_t cell, const CorrelationSum &sum)
  {
    if (get_lane () == n_held)
      {
        held = sum;
        held_cell = cell;
      }
    if (++n_held == TILE)
      hand_in ();
  }

  __device__ void
  add_each (const uint32_t *cells, const CorrelationSum *sums, uint32_t wanted) const
  {
    add_atomically<TOGETHER> (totals, cells, sums, wanted);
  }

  __device__ void
  hand_in ()
  {
    if (get_lane () < n_held)
      add_atomically (totals, held_cell, held);
    n_held = 0;
  }
};
