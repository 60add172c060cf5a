/* Sorts the pairs between two tiles into bins, as masks: each lane has a point of one tile, and a
 * bit for each point of the other, the frame. */
#pragma once

#include "correlation/gpu-warp.h"

constexpr int QUAD = 4, QUARTER = TILE / QUAD;

/* In shared memory, from the frame's centre. */
struct Points
{
  float4 frame[QUAD][QUARTER + 1]; /* −2a and |a|². The spare puts quarters in different banks. */
  float4 rows[TILE];               /* b and |b|². */
};

struct Frame
{
  CorrelationTile tile;
  Points *points;
  double centre[3];
  float radius_squared;
};

/* This lane's point of a tile. */
__device__ static inline float4
get_row (const Frame &frame, const CorrelationTile &tile)
{
  const float x = correlation_get_coordinate (&tile, 0, get_lane ()) - frame.centre[0];
  const float y = correlation_get_coordinate (&tile, 1, get_lane ()) - frame.centre[1];
  const float z = correlation_get_coordinate (&tile, 2, get_lane ()) - frame.centre[2];

  return make_float4 (x, y, z, fmaf (x, x, fmaf (y, y, z * z)));
}

__device__ static inline Frame
make_frame (const CorrelationTile &tile, Points *points)
{
  Frame frame = { tile, points };
  double squared = 0;

  for (uint32_t axis = 0; axis < 3; axis++)
    {
      const double half = correlation_half_width (tile.box, axis);

      frame.centre[axis] = correlation_centre (tile.box, axis);
      squared += half * half;
    }
  frame.radius_squared = squared;

  const float4 own = get_row (frame, tile);
  points->frame[get_lane () / QUARTER][get_lane () % QUARTER] =
      make_float4 (-2 * own.x, -2 * own.y, -2 * own.z, own.w);
  __syncwarp ();
  return frame;
}

/* |a|² − 2a·b + offset. */
__device__ static inline float
get_rough (float4 a, float4 b, float offset)
{
  return fmaf (a.x, b.x, fmaf (a.y, b.y, fmaf (a.z, b.z, a.w + offset)));
}

/* Shared memory cannot hand every lane every point as fast as they are used. So four lanes pool
 * their rows, each holds a quarter of the frame in registers, and then they trade their bits. */
struct Sorter
{

  const Frame &frame;
  float4 quarter[QUARTER];

  __device__
  Sorter (const Frame &frame)
      : frame (frame)
  {
#pragma unroll
    for (int i = 0; i < QUARTER; i++)
      quarter[i] = frame.points->frame[get_lane () % QUAD][i];
  }

  /* Transposes the square of bytes that a quad holds. */
  __device__ static uint32_t
  trade (uint32_t bytes)
  {
    bytes = __byte_perm (bytes, __shfl_xor_sync (ALL, bytes, 1), get_lane () & 1 ? 0x3715 : 0x6240);
    return __byte_perm (bytes, __shfl_xor_sync (ALL, bytes, 2), get_lane () & 2 ? 0x3276 : 0x5410);
  }

  /* The whole warp does the rows of the unsure lanes' quads again. */
  __device__ uint32_t
  recheck (const CorrelationTile &tile, double edge, uint32_t lanes, uint32_t mask) const
  {
    lanes |= lanes >> 1;
    for (uint32_t rows = ((lanes | lanes >> 2) & 0x11111111) * 15; rows != 0;)
      {
        const uint32_t row = correlation_take_bit (&rows);
        const uint32_t exact = __ballot_sync (
            ALL, correlation_separation (&frame.tile, get_lane (), &tile, row) < edge);

        mask = row == get_lane () ? exact : mask;
      }
    return mask;
  }

  /* The frame's points that are closer than `edge` to this lane's point of `tile`. */
  __device__ uint32_t
  find_closer (const CorrelationTile &tile, double edge) const
  {
    const float rough = edge, band = correlation_band_at_edge (frame.radius_squared, rough);
    uint32_t bits = 0, least = ALL;

    /* With the band added, the unsure values are the smallest when read as unsigned integers. */
#pragma unroll
    for (int k = QUAD - 1; k >= 0; k--)
      {
        const float4 row = frame.points->rows[get_lane () / QUAD * QUAD + k];
        const float offset = row.w - (rough - band);

#pragma unroll
        for (int i = QUARTER - 1; i > 0; i -= 2)
          {
            const uint32_t upper = __float_as_uint (get_rough (quarter[i], row, offset));
            const uint32_t lower = __float_as_uint (get_rough (quarter[i - 1], row, offset));

            bits = __funnelshift_l (lower, __funnelshift_l (upper, bits, 1), 1);
            least = __vimin3_u32 (least, upper, lower);
          }
      }

    const uint32_t unsure = __ballot_sync (ALL, least <= __float_as_uint (2 * band));
    const uint32_t mask = trade (bits);

    return unsure == 0 ? mask : recheck (tile, edge, unsure, mask);
  }

  /* Calls `take (slot, mask)` for each bin among the slots, with this lane's partners in it. */
  template <typename Take>
  __device__ void
  sort (const CorrelationRuler &ruler, CorrelationSlots slots, const CorrelationTile &tile,
        bool same, Take take) const
  {
    const float4 row = get_row (frame, tile);
    uint32_t left = correlation_get_partners (tile.box, get_lane (), frame.tile.box, same);

    __syncwarp ();
    frame.points->rows[get_lane ()] = row;
    __syncwarp ();
    for (uint32_t slot = slots.low; slot < slots.high; slot++)
      {
        const uint32_t mask = left & find_closer (tile, ruler.edges[slot]);

        left ^= mask;
        if (slot > 0)
          take (slot, mask);
      }
    if (slots.high <= ruler.n)
      take (slots.high, left);
  }
};
