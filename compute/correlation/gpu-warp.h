/* What the kernels share. Each warp works alone, with its own part of the block's shared memory. */
#pragma once

#include <cuda_runtime.h>

#include "correlation/gpu-batch.h"
#include "engine/gpu-kernel.h"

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
  return __shfl_sync (ALL_LANES, threadIdx.y, 0);
}

__device__ static inline uint32_t
get_warp ()
{
  return blockIdx.x * blockDim.y + get_place_in_block ();
}

template <typename Room>
__device__ static inline Room *
get_shared ()
{
  extern __shared__ float4 shared_memory[];

  return reinterpret_cast<Room *> (shared_memory);
}

template <typename Room>
__device__ static inline Room *
get_room (uint32_t bytes)
{
  return reinterpret_cast<Room *> (get_shared<char> () + get_place_in_block () * bytes);
}

/* So many warps are `together` in a block, which has `bytes` of shared memory. */
template <typename Kernel, typename... Arguments>
static cudaError_t
launch_blocks (Kernel kernel, uint32_t warps, uint32_t together, size_t bytes, void *stream,
               Arguments... arguments)
{
  if (bytes > MOST_SHARED / 2)
    {
      const cudaError_t status =
          cudaFuncSetAttribute (kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, MOST_SHARED);

      if (status != cudaSuccess)
        return status;
    }
  kernel<<<warps / together, dim3 (TILE, together), bytes, static_cast<cudaStream_t> (stream)>>> (
      arguments...);
  return cudaGetLastError ();
}

/* `warps` is a multiple of MOST_WARPS. The kernel's last argument is the size of a warp's room. */
template <typename Kernel, typename... Arguments>
static cudaError_t
launch_warps (Kernel kernel, uint32_t warps, size_t room, void *stream, Arguments... arguments)
{
  const uint32_t bytes = (room + sizeof (float4) - 1) / sizeof (float4) * sizeof (float4);
  const uint32_t together = bytes * MOST_WARPS <= MOST_SHARED / 2 ? MOST_WARPS : 1;

  return launch_blocks (kernel, warps, together, bytes * together, stream, arguments..., bytes);
}

static inline cudaError_t
clear_partials (const CorrelationBatch &batch, void *stream)
{
  return cudaMemsetAsync (batch.partials, 0, batch.n_units * correlation_partial_size (&batch.task),
                          static_cast<cudaStream_t> (stream));
}

__device__ static inline uint32_t
join_lanes (uint32_t bits)
{
#if __CUDA_ARCH__ >= 800
  return __reduce_or_sync (ALL_LANES, bits);
#else
  for (uint32_t step = TILE / 2; step > 0; step /= 2)
    bits |= __shfl_xor_sync (ALL_LANES, bits, step);
  return bits;
#endif
}

/* Out of adding a word and a carry to what was there before. Whoever makes a word wrap passes that
 * on, so a long number comes out right in any order. */
template <typename Word>
__device__ static inline Word
get_carry (Word before, Word word, Word carry)
{
  const Word term = word + carry;

  return (term < carry) | (before > ~term);
}

/* Adds N sums to the totals of their cells, those whose bit is `wanted`. Each word waits for the
 * carry of the one before it, so the sums go side by side. */
template <uint32_t N>
__device__ static inline void
add_atomically (CorrelationSum *totals, const uint32_t *cells, const CorrelationSum *sums,
                uint32_t wanted)
{
  using Word = unsigned long long;
  Word carries[N] = {}, before[N] = {};

#pragma unroll
  for (uint32_t i = 0; i < CORRELATION_SUM_WORDS; i++)
    {
#pragma unroll
      for (uint32_t k = 0; k < N; k++)
        if (wanted >> k & 1)
          before[k] = atomicAdd (reinterpret_cast<Word *> (&totals[cells[k]].words[i]),
                                 sums[k].words[i] + carries[k]);
#pragma unroll
      for (uint32_t k = 0; k < N; k++)
        carries[k] = get_carry<Word> (before[k], sums[k].words[i], carries[k]);
    }
}

__device__ static inline void
add_atomically (CorrelationSum *totals, uint32_t cell, const CorrelationSum &sum)
{
  add_atomically<1> (totals, &cell, &sum, 1);
}

__device__ static inline unsigned long long *
get_counts (const CorrelationBatch &batch, uint32_t unit)
{
  return reinterpret_cast<unsigned long long *> (batch.partials
                                                 + unit * correlation_partial_size (&batch.task));
}

__device__ static inline CorrelationSum *
get_sums (const CorrelationBatch &batch, uint32_t unit)
{
  return reinterpret_cast<CorrelationSum *> (get_counts (batch, unit) + batch.task.cells);
}

__device__ static inline void
clear (uint32_t *tally, uint32_t n)
{
  for (uint32_t i = get_lane (); i < n; i += TILE)
    tally[i] = 0;
  __syncwarp ();
}

__device__ static inline CorrelationSlots
get_from_lane (CorrelationSlots slots, uint32_t lane)
{
  const uint32_t both = __shfl_sync (ALL_LANES, slots.low << 16 | slots.high, lane);

  return { both >> 16, both & 0xFFFF };
}
