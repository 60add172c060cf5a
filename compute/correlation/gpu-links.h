/* The links of one cube of each unit, and the kernel that makes them. For gpu-triangles.cu. */
#pragma once

#include "correlation/gpu-masks.h"

/* One unit's part of the batch. Tiles are numbered from the cube's first. */
struct Cube
{
  const CorrelationBatch &batch;
  const CorrelationCube &part;
  uint32_t unit;

  __device__ const CorrelationGroup *
  get_group (uint32_t corner) const
  {
    return correlation_get_group (correlation_get_corner (&batch.task, corner),
                                  batch.units[unit].groups[corner]);
  }

  __device__ bool
  has_tile (uint32_t corner, uint32_t index) const
  {
    return index < part.side
           && part.first[corner] + index < correlation_count_tiles (get_group (corner));
  }

  __device__ CorrelationTile
  get_tile (uint32_t corner, uint32_t index) const
  {
    return correlation_get_tile (correlation_get_corner (&batch.task, corner), get_group (corner),
                                 part.first[corner] + index);
  }

  __device__ uint32_t
  get_place (uint32_t side, uint32_t start, uint32_t end) const
  {
    return ((unit * 3 + side) * part.side + start) * part.side + end;
  }

  __device__ CorrelationLink &
  get_link (uint32_t side, uint32_t start, uint32_t end) const
  {
    return batch.links[get_place (side, start, end)];
  }

  /* Indexed by bin. Those of the next tile at the end follow. */
  __device__ CorrelationLayer *
  get_layers (uint32_t side, uint32_t start, uint32_t end) const
  {
    return batch.layers + get_place (side, start, end) * batch.task.separation.n;
  }

  __device__ double *
  get_scales (uint32_t corner, uint32_t index) const
  {
    return batch.scales + ((unit * 3 + corner) * part.side + index) * CORRELATION_SCALES;
  }
};

/* Of the square of bits that the lanes hold. It swaps the corners of ever smaller squares. */
__device__ static inline uint32_t
transpose (uint32_t bits)
{
  uint32_t low = 0x0000FFFF;

#pragma unroll
  for (uint32_t side = TILE / 2; side > 0; side /= 2, low ^= low << side)
    {
      const uint32_t other = __shfl_xor_sync (ALL, bits, side);

      bits = get_lane () & side ? (bits & ~low) | (other >> side & low)
                                : (bits & low) | (other << side & ~low);
    }
  return bits;
}

__device__ static inline CorrelationLink
make_layers (const CorrelationRuler &ruler, CorrelationSlots slots, const Sorter &sorter,
             const CorrelationTile &tile, bool same, CorrelationLayer *layers)
{
  CorrelationLink link = {};

  sorter.sort (ruler, slots, tile, same, [&] (uint32_t slot, uint32_t mask) {
    const uint32_t pairs = add_lanes ((uint32_t) __popc (mask));

    if (pairs == 0)
      return;
    link.bins |= 1U << (slot - 1);
    link.pairs += pairs;
    link.whole = pairs == tile.box->n * sorter.frame.tile.box->n;
    if (link.whole)
      return;
    layers[slot - 1].rows[get_lane ()] = mask;
    layers[slot - 1].columns[get_lane ()] = transpose (mask);
  });
  return link;
}

/* A warp makes the links to one tile at the end of a side, and the scales of one tile. */
__global__ static void
__launch_bounds__ (TILE *MOST_WARPS, 5)
    make_links (const __grid_constant__ CorrelationBatch batch,
                const __grid_constant__ CorrelationCube part, uint32_t room_size)
{
  const CorrelationTask &task = batch.task;
  const Cube cube = { batch, part, get_warp () / part.side / 3 };
  const uint32_t side = get_warp () / part.side % 3, end = get_warp () % part.side;
  const uint32_t from = correlation_side_start (side), to = correlation_side_end (side);
  const uint32_t lane = get_lane ();
  const bool within_group = correlation_side_is_within_group (&batch.units[cube.unit], side);
  const int own = within_group ? part.first[to] + end - part.first[from] : TILE;

  if (task.weighted && cube.has_tile (side, end))
    {
      const CorrelationTile tile = cube.get_tile (side, end);

      for (uint32_t i = lane; i < CORRELATION_SCALES; i += TILE)
        cube.get_scales (side, end)[i] = correlation_make_scale (&tile, i);
    }

  CorrelationReach reach = {};
  if (cube.has_tile (to, end) && cube.has_tile (from, lane) && (int) lane <= own)
    reach = correlation_get_reach (&task, correlation_get_full_reach (&task),
                                   cube.get_tile (from, lane).box, cube.get_tile (to, end).box);

  const bool near = !correlation_is_empty (&task, reach);
  const bool whole = near && lane != own && correlation_is_uniform (reach);
  CorrelationLink link = { whole ? 1U << (reach.separation.low - 1) : 0, 0, whole };
  uint32_t mixed = __ballot_sync (ALL, near && !whole);

  if (mixed != 0)
    {
      const Frame frame = make_frame (cube.get_tile (to, end), get_room<Points> (room_size));

      for (const Sorter sorter (frame); mixed != 0;)
        {
          const uint32_t start = correlation_take_bit (&mixed);
          const CorrelationLink made = make_layers (
              task.separation, get_from_lane (reach.separation, start), sorter,
              cube.get_tile (from, start), start == own, cube.get_layers (side, start, end));

          link = lane == start ? made : link;
        }
    }
  if (lane < part.side)
    cube.get_link (side, lane, end) = link;
}
