/* What the kernels share. Each warp works alone, with its own part of the block's shared memory;
 * warps share a block only so that they share its cache. */
#pragma once

#include <cuda_runtime.h>

#include "correlation/gpu-batch.h"

constexpr uint32_t ALL = 0xFFFFFFFF;
constexpr uint32_t TILE = CORRELATION_TILE;
constexpr uint32_t TOGETHER = 8; /* Steps that a lane has under way at once, to hide their waits. */
constexpr uint32_t MOST_WARPS = 4;
constexpr size_t MOST_SHARED = 64 << 10; /* What every GPU gives a block that asks. */

__device__ static inline uint32_t
get_lane ()
{
  return threadIdx.x;
}

/* Through a shuffle, from which the compiler can tell that all lanes agree. */
__device__ static inline uint32_t
get_place_in_block ()
{
  return __shfl_sync (ALL, threadIdx.y, 0);
}

__device__ static inline uint32_t
get_warp ()
{
  return blockIdx.x * blockDim.y + get_place_in_block ();
}

template <typename Room>
__device__ static inline Room *
get_room (uint32_t bytes)
{
  extern __shared__ float4 shared_memory[];

  return reinterpret_cast<Room *> (shared_memory
                                   + get_place_in_block () * (bytes / sizeof (float4)));
}

/* `warps` is a multiple of MOST_WARPS. The kernel's last argument is the size of a warp's room. */
template <typename Kernel, typename... Arguments>
static cudaError_t
launch_warps (Kernel kernel, uint32_t warps, size_t room, void *stream, Arguments... arguments)
{
  const uint32_t bytes = (room + sizeof (float4) - 1) / sizeof (float4) * sizeof (float4);
  const uint32_t together = bytes * MOST_WARPS <= MOST_SHARED / 2 ? MOST_WARPS : 1;

  if (bytes * together > MOST_SHARED / 2)
    {
      const cudaError_t status =
          cudaFuncSetAttribute (kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, MOST_SHARED);

      if (status != cudaSuccess)
        return status;
    }
  kernel<<<warps / together, dim3 (TILE, together), bytes * together,
           static_cast<cudaStream_t> (stream)>>> (arguments..., bytes);
  return cudaGetLastError ();
}

/* Over all lanes, in a fixed order. */
template <typename Number>
__device__ static inline Number
add_lanes (Number value)
{
  for (uint32_t step = TILE / 2; step > 0; step /= 2)
    value += __shfl_xor_sync (ALL, value, step);
  return value;
}

#if __CUDA_ARCH__ >= 800
__device__ static inline uint32_t
add_lanes (uint32_t value)
{
  return __reduce_add_sync (ALL, value);
}
#endif

__device__ static inline unsigned long long *
get_counts (const CorrelationBatch &batch, uint32_t unit)
{
  return reinterpret_cast<unsigned long long *> (batch.partials
                                                 + unit * correlation_partial_size (&batch.task));
}

__device__ static inline double *
get_warp_sums (const CorrelationBatch &batch, uint32_t unit, uint32_t warp)
{
  return batch.warp_sums
         + ((size_t) unit * correlation_warps_per_unit (batch.strip) + warp) * batch.task.cells;
}

template <typename Number>
__device__ static inline void
clear (Number *tally, uint32_t n)
{
  for (uint32_t i = get_lane (); i < n; i += TILE)
    tally[i] = 0;
  __syncwarp ();
}

/* Moves a warp's tally to device memory. */
template <typename Number, typename Total>
__device__ static inline void
flush (Number *tally, uint32_t n, Total *totals)
{
  __syncwarp ();
  for (uint32_t first = get_lane (); first < n; first += TOGETHER * TILE)
    {
      Number values[TOGETHER];

#pragma unroll
      for (uint32_t k = 0; k < TOGETHER; k++)
        values[k] = first + k * TILE < n ? tally[first + k * TILE] : 0;
#pragma unroll
      for (uint32_t k = 0; k < TOGETHER; k++)
        if (values[k] != 0)
          {
            atomicAdd (&totals[first + k * TILE], (Total) values[k]);
            tally[first + k * TILE] = 0;
          }
    }
  __syncwarp ();
}

__device__ static inline CorrelationSlots
get_from_lane (CorrelationSlots slots, uint32_t lane)
{
  const uint32_t both = __shfl_sync (ALL, slots.low << 16 | slots.high, lane);

  return { both >> 16, both & 0xFFFF };
}
