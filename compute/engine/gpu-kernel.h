/* What every family's kernels and launchers use. For nvcc alone. */
#pragma once

#include <stdint.h>

constexpr uint32_t WARP = 32;
constexpr uint32_t ALL_LANES = 0xFFFFFFFF;

/* In 32 bits, as a grid is, and as a GPU divides quickly. */
__host__ __device__ inline uint32_t
divide_up (uint32_t total, uint32_t size)
{
  return (total + size - 1) / size;
}

/* For launch bounds. A multiprocessor of compute capability 7.5 holds 1024 threads, and any later
 * one at least 1536. */
constexpr uint32_t
fit_blocks (uint32_t threads, uint32_t wanted)
{
#if __CUDA_ARCH__ >= 800
  constexpr uint32_t MOST = 1536;
#else
  constexpr uint32_t MOST = 1024;
#endif
  return threads * wanted <= MOST ? wanted : MOST / threads;
}

/* The sum over a whole warp, in a fixed order, for every lane. */
template <typename Number>
__device__ inline Number
add_lanes (Number value)
{
  for (uint32_t step = WARP / 2; step > 0; step /= 2)
    value += __shfl_xor_sync (ALL_LANES, value, step);
  return value;
}

#if __CUDA_ARCH__ >= 800
__device__ inline uint32_t
add_lanes (uint32_t value)
{
  return __reduce_add_sync (ALL_LANES, value);
}
#endif

/* The sum over this lane and those before it. */
template <typename Number>
__device__ inline Number
scan_warp (Number value)
{
  for (uint32_t reach = 1; reach < WARP; reach *= 2)
    {
      const Number before = __shfl_up_sync (ALL_LANES, value, reach);

      if (threadIdx.x % WARP >= reach)
        value += before;
    }
  return value;
}

/* Adds the product of a 16 × 16 and a 16 × 8 matrix of halves, on the tensor cores. Each lane has
 * the cells that PTX's m16n8k16 gives it. Compute capability 7.5 takes two steps of 8. */
__device__ inline void
multiply_halves (float (&sums)[4], uint4 left, uint2 right)
{
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
      " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
#else
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"
      " {%0, %1, %2, %3}, {%4, %5}, {%8}, {%0, %1, %2, %3};"
      "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"
      " {%0, %1, %2, %3}, {%6, %7}, {%9}, {%0, %1, %2, %3};"
#endif
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(left.x), "r"(left.y), "r"(left.z), "r"(left.w), "r"(right.x), "r"(right.y));
}
