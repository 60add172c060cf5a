/* The weight of the points r that a point p and a point q share is a product of matrices: p's
 * masks, by q's with the weights in place of their bits. Tensor cores do that exactly, on the
 * weights' digits in base 256. Of the four lanes that hold a mask, lane t has the points 8j + t and
 * 8j + t + 4, in the bytes j of two words. For gpu-triangles.cu. */
#pragma once

#include "correlation/gpu-warp.h"

constexpr uint32_t DIGITS = CORRELATION_WEIGHT_BITS / 8 + 1;
constexpr uint32_t COLUMNS = 8, ROWS = 16; /* Of one product. */

/* Each lane makes those of one place in one lane's two words. Digits run from −128 to 127. */
__device__ static inline void
make_digits (const CorrelationTile &tile, CorrelationScales *scales)
{
  const uint64_t middle = 0x8080808080808080;
  const uint32_t t = get_lane () / 8, place = get_lane () % 8;

  for (uint32_t half = 0; half < 2; half++)
    {
      uint32_t word = 0;

      for (uint32_t j = 0; j < 4; j++)
        word |=
            (((correlation_get_weight (&tile, 8 * j + t + 4 * half) + middle) ^ middle) >> 8 * place
             & 0xFF)
            << 8 * j;
      scales->digits[t][place][half] = word;
    }
}

__device__ static inline uint2
spread_bits (uint32_t mask)
{
  return { mask >> get_lane () % 4 & 0x01010101, mask >> (get_lane () % 4 + 4) & 0x01010101 };
}

/* Lanes 4g to 4g + 3 give rows g and g + 8, and column g. Lane 4g + t gets columns 2t and 2t + 1 of
 * the two rows. */
__device__ static inline void
add_product (int (&sums)[4], uint2 row, uint2 later_row, uint2 column)
{
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
      : "r"(row.x), "r"(later_row.x), "r"(row.y), "r"(later_row.y), "r"(column.x), "r"(column.y));
#else
  const uint32_t rows[] = { row.x, row.y, later_row.x, later_row.y };

#pragma unroll
  for (uint32_t i = 0; i < 4; i++)
    asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0,%1}, {%2}, {%3}, {%0,%1};"
        : "+r"(sums[i / 2 * 2]), "+r"(sums[i / 2 * 2 + 1])
        : "r"(rows[i]), "r"(i % 2 == 0 ? column.x : column.y));
#endif
}

/* The shared weight, between all points p and COLUMNS points q from `first`. */
struct SharedWeights
{
  uint32_t first;
  int sums[DIGITS][TILE / ROWS][4];

  /* Of one tile R, from the masks of its points for each p and for each q. */
  __device__ void
  add (const uint32_t *of_p, const uint32_t *of_q, const CorrelationScales &scales)
  {
    const uint32_t g = get_lane () / 4;
    const uint2 column = spread_bits (of_q[first + g]);
    uint2 rows[TILE / COLUMNS];

#pragma unroll
    for (uint32_t i = 0; i < TILE / COLUMNS; i++)
      rows[i] = spread_bits (of_p[COLUMNS * i + g]);
#pragma unroll
    for (uint32_t place = 0; place < DIGITS; place++)
      {
        const uint2 digits =
            reinterpret_cast<const uint2 *> (scales.digits[get_lane () % 4])[place];
        const uint2 weighted = { digits.x & column.x * 0xFF, digits.y & column.y * 0xFF };

#pragma unroll
        for (uint32_t i = 0; i < TILE / ROWS; i++)
          add_product (sums[place][i], rows[2 * i], rows[2 * i + 1], weighted);
      }
  }

  /* As [q][p]. A group's digits add up to 2¹⁷ at most, so two places fit an int. */
  __device__ void
  store (CorrelationWeight (*weights)[TILE]) const
  {
#pragma unroll
    for (uint32_t i = 0; i < TILE / ROWS; i++)
#pragma unroll
      for (uint32_t k = 0; k < 4; k++)
        {
          CorrelationWeight weight = sums[DIGITS - 1][i][k];

#pragma unroll
          for (int place = DIGITS - 3; place >= 0; place -= 2)
            weight = weight * 65536 + (sums[place + 1][i][k] * 256 + sums[place][i][k]);
          weights[first + get_lane () % 4 * 2 + k % 2][ROWS * i + k / 2 * 8 + get_lane () / 4] =
              weight;
        }
  }
};
