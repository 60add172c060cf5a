/* The float filter of tile.h. Each lane has a row, which is a point and an edge, and gets a bit for
 * each point of a tile, the frame, that is closer than that. */
#pragma once

#include "correlation/gpu-rough.h"

constexpr int QUAD = 4, QUARTER = TILE / QUAD;

/* In shared memory: −2a and |a|². The spare puts the quarters in different banks. */
struct Frame
{
  float4 quarters[QUAD][QUARTER + 1];

  __device__ void
  fill (float4 a)
  {
    quarters[get_lane () / QUARTER][get_lane () % QUARTER] =
        make_float4 (-2 * a.x, -2 * a.y, -2 * a.z, fmaf (a.x, a.x, fmaf (a.y, a.y, a.z * a.z)));
    __syncwarp ();
  }
};

/* |a|² − 2a·b + offset. */
__device__ static inline float
get_rough (float4 a, float4 b, float offset)
{
  return fmaf (a.x, b.x, fmaf (a.y, b.y, fmaf (a.z, b.z, a.w + offset)));
}

/* With the band added, the unsure values are the smallest when read as unsigned integers. */
__device__ static inline float4
make_row (const Sight &sight, float edge)
{
  return make_float4 (sight.place.x, sight.place.y, sight.place.z,
                      (sight.squared + sight.band) - edge);
}

/* Shared memory cannot hand every lane every point as fast as they are used. So four lanes pool
 * their rows, each holds a quarter of the frame in registers, and then they trade their bits. */
struct Sorter
{
  float4 quarter[QUARTER];

  __device__
  Sorter (const Frame &frame)
  {
#pragma unroll
    for (int i = 0; i < QUARTER; i++)
      quarter[i] = frame.quarters[get_lane () % QUAD][i];
  }

  /* Transposes the square of bytes that a quad holds. */
  __device__ static uint32_t
  trade (uint32_t bytes)
  {
    bytes = __byte_perm (bytes, __shfl_xor_sync (ALL_LANES, bytes, 1),
                         get_lane () & 1 ? 0x3715 : 0x6240);
    return __byte_perm (bytes, __shfl_xor_sync (ALL_LANES, bytes, 2),
                        get_lane () & 2 ? 0x3276 : 0x5410);
  }

  /* A tile's worth of `rows`, and twice their bands, are in shared memory; the first `n` are in
   * use. `is_closer (row)` decides in double for this lane's point of the frame. */
  template <typename IsCloser>
  __device__ uint32_t
  find_closer (const float4 *rows, const float *widths, uint32_t n, IsCloser is_closer) const
  {
    const uint32_t first = get_lane () / QUAD * QUAD;
    const uint4 four = *reinterpret_cast<const uint4 *> (widths + first);
    const uint32_t limits[QUAD] = { four.x, four.y, four.z, four.w };
    uint32_t bits = 0, least[QUAD];
    bool unsure = false;

#pragma unroll
    for (int k = QUAD - 1; k >= 0; k--)
      {
        const float4 row = rows[first + k];

        least[k] = ALL_LANES;
#pragma unroll
        for (int i = QUARTER - 1; i > 0; i -= 2)
          {
            const uint32_t upper = __float_as_uint (get_rough (quarter[i], row, row.w));
            const uint32_t lower = __float_as_uint (get_rough (quarter[i - 1], row, row.w));

            bits = __funnelshift_l (lower, __funnelshift_l (upper, bits, 1), 1);
            least[k] = __vimin3_u32 (least[k], upper, lower);
          }
        unsure |= least[k] <= limits[k];
      }

    uint32_t mask = trade (bits), doubts = 0;
    if (!__any_sync (ALL_LANES, unsure))
      return mask;

#pragma unroll
    for (int k = 0; k < QUAD; k++)
      doubts |= (uint32_t) (least[k] <= limits[k]) << (first + k);
    for (doubts = join_lanes (doubts) & correlation_first_bits (n); doubts != 0;)
      {
        const uint32_t row = correlation_take_bit (&doubts);
        const uint32_t exact = __ballot_sync (ALL_LANES, is_closer (row));

        mask = row == get_lane () ? exact : mask;
      }
    return mask;
  }
};
