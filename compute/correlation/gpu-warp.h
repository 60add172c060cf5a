/* What the kernels share. Each warp works alone, with its own part of the block's shared memory;
 * warps share a block only so that they share its cache. */
#pragma once

#include <cuda_runtime.h>

#include "correlation/gpu-batch.h"

constexpr uint32_t ALL = 0xFFFFFFFF;
constexpr uint32_t TILE = CORRELATION_TILE;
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

  return reinterpret_cast<Room *> (shared_memory + get_place_in_block () * (bytes / sizeof (float4)));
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
         + ((size_t) unit * correlation_warps_per_unit (&batch.task) + warp) * batch.task.cells;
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
  for (uint32_t i = get_lane (); i < n; i += TILE)
    if (tally[i] != 0)
      {
        atomicAdd (&totals[i], (Total) tally[i]);
        tally[i] = 0;
      }
  __syncwarp ();
}

/* A tile whose points all lanes go through together. */
struct Frame
{
  CorrelationTile tile;
  const float4 *points; /* In shared memory: −2a and |a|², for each point a from the centre. */
  double centre[3];
  float radius_squared;
};

/* A lane's own point b of another tile, from the centre of a frame. */
struct Row
{
  float x, y, z, squared, band;
};

__device__ static inline Row
get_row (const Frame &frame, const CorrelationTile &tile)
{
  const float x = correlation_get_coordinate (&tile, 0, get_lane ()) - frame.centre[0];
  const float y = correlation_get_coordinate (&tile, 1, get_lane ()) - frame.centre[1];
  const float z = correlation_get_coordinate (&tile, 2, get_lane ()) - frame.centre[2];
  const float squared = fmaf (x, x, fmaf (y, y, z * z));

  return { x, y, z, squared, correlation_band (frame.radius_squared, squared) };
}

__device__ static inline Frame
make_frame (const CorrelationTile &tile, float4 *points)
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

  const Row own = get_row (frame, tile);
  points[get_lane ()] = make_float4 (-2 * own.x, -2 * own.y, -2 * own.z, own.squared);
  __syncwarp ();
  return frame;
}

/* |a|² − 2a·b + offset. */
__device__ static inline float
get_rough (float4 a, const Row &b, float offset)
{
  return fmaf (a.x, b.x, fmaf (a.y, b.y, fmaf (a.z, b.z, a.w + offset)));
}

/* The frame's points that are closer than `edge` to this lane's point of `tile`. */
__device__ static inline uint32_t
find_closer (const Frame &frame, const CorrelationTile &tile, const Row &row, double edge)
{
  /* With the band added, the unsure values are the smallest when read as unsigned integers. */
  const float offset = row.squared - (float) edge + row.band;
  uint32_t mask = 0, least = ALL;

#pragma unroll
  for (int i = TILE - 1; i > 0; i -= 2)
    {
      const uint32_t upper = __float_as_uint (get_rough (frame.points[i], row, offset));
      const uint32_t lower = __float_as_uint (get_rough (frame.points[i - 1], row, offset));

      mask = __funnelshift_l (lower, __funnelshift_l (upper, mask, 1), 1);
      least = __vimin3_u32 (least, upper, lower);
    }

  /* The whole warp does an unsure lane's row again. */
  for (uint32_t unsure = __ballot_sync (ALL, least <= __float_as_uint (2 * row.band)); unsure != 0;)
    {
      const uint32_t lane = correlation_take_bit (&unsure);
      const uint32_t exact = __ballot_sync (
          ALL, correlation_separation (&frame.tile, get_lane (), &tile, lane) < edge);

      mask = lane == get_lane () ? exact : mask;
    }
  return mask;
}

/* Calls `take (slot, mask)` for each bin among the slots, with this lane's partners in it. */
template <typename Take>
__device__ static inline void
sort_pairs (const CorrelationRuler &ruler, CorrelationSlots slots, const Frame &frame,
            const CorrelationTile &tile, bool same, Take take)
{
  const Row row = get_row (frame, tile);
  uint32_t left = correlation_get_partners (tile.box, get_lane (), frame.tile.box, same);

  for (uint32_t slot = slots.low; slot <= min (slots.high, ruler.n); slot++)
    {
      const uint32_t mask =
          slot < slots.high ? left & find_closer (frame, tile, row, ruler.edges[slot]) : left;

      left ^= mask;
      if (slot > 0)
        take (slot, mask);
    }
}

__device__ static inline CorrelationSlots
get_from_lane (CorrelationSlots slots, uint32_t lane)
{
  const uint32_t both = __shfl_sync (ALL, slots.low << 16 | slots.high, lane);

  return { both >> 16, both & 0xFFFF };
}
