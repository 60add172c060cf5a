/* Pixels in the kernels: four samples in one word. */
#pragma once

#include <cuda_runtime.h>

#include "engine/gpu-kernel.h"
#include "median/gpu-kernels.h"

/* The correctly rounded root, by the steps that __fsqrt_rn() takes for ordinary numbers. Its
 * branch for zero, which is common here, is replaced by a number whose root rounds to no distance.
 */
__device__ static inline float
median_root (float squares)
{
  const float square = fmaxf (squares, 0x1p-40f);
  float inverse;

  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(square));

  const float guess = square * inverse;
  return fmaf (fmaf (-guess, guess, square), 0.5f * inverse, guess);
}

struct Pixel8
{
  using Sample = uint8_t;
  using Word = uint32_t;
  using Sum = uint32_t; /* Of the euclidean distances in a box. */

  /* The squares are added into the last places of the float 2^23. At 512 a float's last place is
   * the unit of distance, so that addition does the rounding. */
  __device__ static uint32_t
  euclidean (Word a, Word b)
  {
    const Word differences = __vabsdiffu4 (a, b);
    const float squares =
        __uint_as_float (__dp4a (differences, differences, 0x4b000000u)) - 0x1p23f;

    return __float_as_uint (median_root (squares) + 512.0f) - 0x44000000u;
  }

  __device__ static uint32_t
  manhattan (Word a, Word b)
  {
    return __vsadu4 (a, b);
  }
};

struct Pixel16
{
  using Sample = uint16_t;
  using Word = uint64_t;
  using Sum = uint64_t;

  /* Converting 64 bits would take the slow unit for doubles. So the bits above and below 2^17 go
   * into the last places of two floats 2^23, and only the addition of those rounds. */
  __device__ static uint32_t
  euclidean (Word a, Word b)
  {
    uint64_t squares = 0x4b000000ull << 17;

    for (int shift = 0; shift < 64; shift += 16)
      {
        const int difference = (int) (Sample) (a >> shift) - (int) (Sample) (b >> shift);

        squares += (int64_t) difference * difference;
      }

    const float high = fmaf (__uint_as_float (squares >> 17), 0x1p17f, -0x1p40f - 0x1p23f);
    const float low = __uint_as_float (0x4b000000 | (squares & 0x1ffff));

    return __float2uint_rn (median_root (high + low) * MEDIAN_UNIT);
  }

  __device__ static uint32_t
  manhattan (Word a, Word b)
  {
    uint32_t total = 0;

    for (int shift = 0; shift < 64; shift += 16)
      total = __usad ((Sample) (a >> shift), (Sample) (b >> shift), total);
    return total;
  }
};

/* Sums compare the same without the unit, and manhattan ones then fit 32 bits. */
template <typename Pixel, bool EUCLIDEAN>
__device__ static inline uint32_t
median_measure_for_sums (typename Pixel::Word a, typename Pixel::Word b)
{
  return EUCLIDEAN ? Pixel::euclidean (a, b) : Pixel::manhattan (a, b);
}

__device__ static inline int
median_clamp (int position, int length)
{
  return min (max (position, 0), length - 1);
}

/* Of the pixel at (jx, jy) from the centre. */
__device__ static inline unsigned
median_rank (int radius, int jx, int jy)
{
  return jx == 0 && jy == 0 ? 0 : 1 + (jy + radius) * (2 * radius + 1) + jx + radius;
}

/* The middle step of a pass is one of these: from `padded` to `keys`. The sums are those that
 * plan.h describes, offered to the windows that hold the pixel. The least key wins, so their order
 * does not matter. The first stores the keys by rows, and the second by columns. The third leaves
 * each window's median in their place, as `padded` has its pixels. */
void median_sum_in_registers (const MedianPlan &plan, const MedianPass &pass, cudaStream_t stream);
void median_sum_in_tables (const MedianPlan &plan, const MedianPass &pass, cudaStream_t stream);
void median_select_by_channel (const MedianPlan &plan, const MedianPass &pass, cudaStream_t stream);
