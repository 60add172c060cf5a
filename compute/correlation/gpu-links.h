/* The links of one cube of each unit, and the kernel that makes them. For gpu-triangles.cu. */
#pragma once

#include "correlation/gpu-digits.h"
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

  __device__ const CorrelationRoughGroup *
  get_rough_group (uint32_t corner) const
  {
    return (corner == 2 ? batch.rough_last : batch.rough_first) + batch.units[unit].groups[corner];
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

  __device__ CorrelationScales *
  get_scales (uint32_t corner, uint32_t index) const
  {
    return batch.scales + (unit * 3 + corner) * part.side + index;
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
      const uint32_t other = __shfl_xor_sync (ALL_LANES, bits, side);

      bits = get_lane () & side ? (bits & ~low) | (other >> side & low)
                                : (bits & low) | (other << side & ~low);
    }
  return bits;
}

constexpr uint32_t MOST_TRIANGLE_EDGES = TILE + 1;

/* A warp's shared memory. */
struct LinkRoom
{
  Frame frame;
  float4 rows[TILE];
  float widths[TILE], edges[MOST_TRIANGLE_EDGES];
};

/* Sorts the pairs between a tile, whose points the lanes have in sight, and the frame. */
__device__ static inline CorrelationLink
make_layers (const CorrelationRuler &ruler, const Sorter &sorter, LinkRoom *room,
             const CorrelationTile &frame, const CorrelationTile &tile, const Sight &sight,
             bool same, CorrelationLayer *layers)
{
  const uint32_t lane = get_lane (), all = tile.box->n * frame.box->n;
  const CorrelationSlots own = sight.reach.separation;
  uint32_t left = correlation_get_partners (tile.box, lane, frame.box, same);
  CorrelationLink link = {};

  /* The bins that any point reaches. */
  const uint32_t reached = own.high == 0 || left == 0
                               ? 0
                               : correlation_first_bits (min (own.high, ruler.n))
                                     & ~correlation_first_bits (max (own.low, 1U) - 1);
  const uint32_t bins = join_lanes (reached);

  if (bins == 0)
    return link;
  for (uint32_t slot = __ffs (bins) - 1, first = slot; slot <= 32 - __clz (bins); slot++)
    {
      uint32_t mask = slot >= own.high ? left : 0;

      if (__any_sync (ALL_LANES, left != 0 && slot >= own.low && slot < own.high))
        {
          room->rows[lane] = make_row (sight, room->edges[slot]);
          room->widths[lane] = 2 * sight.band;
          __syncwarp ();
          mask =
              left & sorter.find_closer (room->rows, room->widths, tile.box->n, [&] (uint32_t row) {
                return correlation_separation (&frame, lane, &tile, row) < ruler.edges[slot];
              });
          __syncwarp ();
        }
      left ^= mask;

      const uint32_t pairs = slot > first ? add_lanes ((uint32_t) __popc (mask)) : 0;
      if (pairs == 0)
        continue;
      link.bins |= 1U << (slot - 1);
      link.pairs += pairs;
      link.whole = pairs == all;
      if (link.whole)
        break;
      layers[slot - 1].rows[lane] = mask;
      layers[slot - 1].columns[lane] = transpose (mask);
    }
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
        cube.get_scales (side, end)->choices[i] = correlation_make_scale (&tile, i);
      make_digits (tile, cube.get_scales (side, end));
    }

  LinkRoom *room = get_room<LinkRoom> (room_size);
  const CorrelationRoughGroup *starts = cube.get_rough_group (from),
                              *ends = cube.get_rough_group (to);
  View view = {};
  Sight tiles = {};

  for (uint32_t i = lane; i <= task.separation.n; i += TILE)
    room->edges[i] = get_rough_edge (task.separation, i);
  __syncwarp ();
  if (cube.has_tile (to, end))
    {
      view = get_view (ends->tiles[part.first[to] + end]);
      if (cube.has_tile (from, lane) && (int) lane <= own)
        tiles =
            look_at_box<false> (batch, room->edges, view, starts->tiles[part.first[from] + lane],
                                { 0, task.separation.n + 1 });
    }

  const CorrelationReach &reach = tiles.reach;
  const bool near = !correlation_is_empty (&task, reach);
  const bool whole = near && lane != own && correlation_is_uniform (reach);
  CorrelationLink link = { whole ? 1U << (reach.separation.low - 1) : 0, 0, whole };
  uint32_t mixed = __ballot_sync (ALL_LANES, near && !whole);

  if (mixed != 0)
    {
      room->frame.fill (get_point (ends, part.first[to] + end));
      for (const Sorter sorter (room->frame); mixed != 0;)
        {
          const uint32_t start = correlation_take_bit (&mixed);
          const Sight sight = look_at_point<false> (task, room->edges, view, tiles, start,
                                                    get_point (starts, part.first[from] + start));
          const CorrelationLink made = make_layers (
              task.separation, sorter, room, cube.get_tile (to, end), cube.get_tile (from, start),
              sight, start == own, cube.get_layers (side, start, end));

          link = lane == start ? made : link;
        }
    }
  if (lane < part.side)
    cube.get_link (side, lane, end) = link;
}
