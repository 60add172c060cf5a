/* Bounds from floats alone, since most GPUs are slow at doubles. Only the step from one box's
 * centre to another's is taken in double, once for a whole tile. With u = 2⁻²⁴, a point reached by
 * that step and then by its own, the detour, is off by under 2u times its distance plus its detour.
 */
#pragma once

#include <float.h>

#include "correlation/gpu-warp.h"

/* How far some points lie from their centre. Redshifts are in widths of a bin throughout. */
struct Extent
{
  float4 half;
  float radius;
};

/* A box, as the place from which others are seen. */
struct View
{
  const double *centre;
  uint32_t stride; /* From one axis of the centre to the next. */
  Extent extent;
  uint32_t n;
  CorrelationWeight weight;
};

/* A point or a box, seen from a view. */
struct Sight
{
  float4 place;
  float squared, band; /* |b|², and what tile.h's filter needs for it. */
  float dz_reach;
  CorrelationReach reach;
};

__device__ static inline View
get_view (const CorrelationRoughBox &box)
{
  return {
    box.centre, 1, { *reinterpret_cast<const float4 *> (box.half), box.radius }, box.n, box.weight
  };
}

__device__ static inline View
get_view (const CorrelationTile &tile, uint32_t i)
{
  return { tile.points + i, TILE, {}, 1, correlation_get_weight (&tile, i) };
}

__device__ static inline float4
get_point (const CorrelationRoughGroup *group, uint32_t tile)
{
  return *reinterpret_cast<const float4 *> (group->points[tile * TILE + get_lane ()]);
}

/* No edge above 0 may become 0. */
__device__ static inline float
get_rough_edge (const CorrelationRuler &ruler, uint32_t i)
{
  return i > ruler.n ? INFINITY : ruler.edges[i] > 0 ? fmaxf (ruler.edges[i], FLT_MIN) : 0;
}

/* To within 4u, of a normal number. */
__device__ static inline float
get_inverse_root (float value)
{
  float root;

  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(value));
  return root;
}

/* Gives the slots that two sets of points can reach, whose extents add up to `both` and whose
 * centres are `step` and `detour` apart. */
template <bool WITH_DZ>
__device__ static inline Sight
look (const CorrelationTask &task, const float *edges, const Extent &both, float4 step,
      float4 detour, CorrelationSlots within)
{
  const float4 b = { step.x + detour.x, step.y + detour.y, step.z + detour.z, step.w + detour.w };
  const float aside = fabsf (detour.x) + fabsf (detour.y) + fabsf (detour.z);
  const float squared = fmaf (b.x, b.x, fmaf (b.y, b.y, fmaf (b.z, b.z, 0x1p-124F)));
  const float inverse = get_inverse_root (squared), length = squared * inverse;

  /* The extent along b. The slack of 32u covers b's error, 20u for these steps, and the edges'. */
  const float along =
      inverse
      * fmaf (both.half.x, fabsf (b.x), fmaf (both.half.y, fabsf (b.y), both.half.z * fabsf (b.z)));
  const float outer = length + both.radius, slack = fmaf (0x1p-19F, outer + aside, 0x1p-60F);
  const float spread = fminf (along, both.radius) + slack;
  const float least = fmaxf (length - spread, 0), most = length + spread;
  const float nearest = least * least, farthest = fmaf (most, most, both.radius * both.radius);

  /* Here b's error adds 2uR² + 4uR·detour to the filter's. */
  const float r = outer + slack, band = fmaf (r, fmaf (0x1.4p-20F, r, 0x1p-21F * aside), 0x1p-120F);
  Sight sight = { b, squared, band, 0, { { within.low, within.low }, { 1, 1 } } };
  CorrelationSlots &slots = sight.reach.separation;

#pragma unroll 1
  for (uint32_t left = correlation_edges_in (within) + 1; left > 1; left -= left / 2)
    {
      const float *ahead = edges + (left / 2 - 1);

      slots.low += ahead[slots.low] <= nearest ? left / 2 : 0;
      slots.high += ahead[slots.high] <= farthest ? left / 2 : 0;
    }

  /* After an overflow these are not numbers, and give all slots. */
  if (WITH_DZ)
    {
      sight.dz_reach = fabsf (b.w) + both.half.w + fabsf (detour.w);

      const float dz_spread = fmaf (0x1p-21F, sight.dz_reach + 1, both.half.w), last = task.dz.n;
      sight.reach.dz.low += (uint32_t) fminf (fmaxf (fabsf (b.w) - dz_spread, 0), last);
      sight.reach.dz.high += (uint32_t) fminf (fabsf (b.w) + dz_spread, last);
    }
  return sight;
}

template <bool WITH_DZ>
__device__ static inline Sight
look_at_box (const CorrelationBatch &batch, const float *edges, const View &view,
             const CorrelationRoughBox &box, CorrelationSlots within)
{
  const Extent &a = view.extent, b = get_view (box).extent;
  const Extent both = { { a.half.x + b.half.x, a.half.y + b.half.y, a.half.z + b.half.z,
                          a.half.w + b.half.w },
                        a.radius + b.radius };
  const auto get_step = [&] (uint32_t axis) {
    return box.centre[axis] - view.centre[axis * view.stride];
  };
  const float4 step = make_float4 (get_step (0), get_step (1), get_step (2),
                                   WITH_DZ ? get_step (CORRELATION_REDSHIFT) * batch.dz_scale : 0);

  return look<WITH_DZ> (batch.task, edges, both, step, {}, within);
}

/* Each lane looks at a point of the tile that one of them has seen. */
template <bool WITH_DZ>
__device__ static inline Sight
look_at_point (const CorrelationTask &task, const float *edges, const View &view,
               const Sight &tiles, uint32_t lane, float4 point)
{
  const float4 step = { __shfl_sync (ALL_LANES, tiles.place.x, lane),
                        __shfl_sync (ALL_LANES, tiles.place.y, lane),
                        __shfl_sync (ALL_LANES, tiles.place.z, lane),
                        WITH_DZ ? __shfl_sync (ALL_LANES, tiles.place.w, lane) : 0 };

  return look<WITH_DZ> (task, edges, view.extent, step, point,
                        get_from_lane (tiles.reach.separation, lane));
}

/* The filter for redshifts, which are taken from a tile's centre, in widths of a bin. If two are
 * together at most `reach` from it, their difference is off by under 4u(reach + 1). The margin
 * leaves 8u(reach + 1) at either end of a bin. */
__device__ static inline float
get_dz_margin (float reach)
{
  return 0.5F - 0x1p-21F * (reach + 1);
}

/* Gives how far the difference is from the middle of that slot. The guess is sure if this is below
 * the margin, which it never is after an overflow. Slots go on past the last bin. */
__device__ static inline float
guess_dz_slot (float difference, uint32_t *slot)
{
  /* Adding this rounds to a whole number, and leaves that in the last bits. */
  const float rounder = 0x1.8p23F;
  const float bins = fmaxf (fabsf (difference) - 0.5F, 0), rounded = bins + rounder;

  *slot = __float_as_uint (rounded) - __float_as_uint (rounder) + 1;
  return fabsf (bins - (rounded - rounder));
}

/* The slot of a gap in redshift whose rough `difference` has a margin above 0: only the nearest
 * edge is then in doubt. Rounded redshifts put many gaps all but on an edge. */
__device__ static inline uint32_t
settle_dz_slot (const CorrelationRuler *ruler, float difference, double gap)
{
  const float bins = fabsf (difference) + 0.5F, last = (float) ruler->n;
  const int32_t nearest = (int32_t) (bins < last ? bins : last);

  return nearest + (gap >= ruler->edges[nearest]);
}
