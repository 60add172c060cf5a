/* Makes the floats of gpu-rough.h from the groups: a block for each, and a warp for each tile. */
#include "correlation/gpu-warp.h"

/* Extents must hold their points in spite of rounding. */
constexpr float GENEROUS = 1 + 0x1p-20F;

/* This lane's point of the tile, from the centre of a box. Its square goes into `most`, whose bits
 * rise with it. */
__device__ static float4
get_from_centre (const CorrelationTile &tile, const CorrelationBox &box, double dz_scale,
                 uint32_t *most)
{
  const auto get = [&] (uint32_t axis) {
    return correlation_get_coordinate (&tile, axis, get_lane ()) - correlation_centre (&box, axis);
  };
  const float4 point = make_float4 (get (0), get (1), get (2),
                                    dz_scale > 0 ? get (CORRELATION_REDSHIFT) * dz_scale : 0);

  atomicMax (most, __float_as_uint (point.x * point.x + point.y * point.y + point.z * point.z));
  return point;
}

__device__ static void
roughen_box (const CorrelationBox &box, double dz_scale, uint32_t most, CorrelationRoughBox *rough)
{
  const uint32_t axis = get_lane ();

  rough->centre[axis] = correlation_centre (&box, axis);
  rough->half[axis] = correlation_half_width (&box, axis)
                      * (axis == CORRELATION_REDSHIFT ? dz_scale : 1) * GENEROUS;
  if (axis > 0)
    return;
  rough->weight = box.weight;
  rough->radius = sqrtf (__uint_as_float (most)) * GENEROUS;
  rough->n = box.n;
}

__global__ static void
__launch_bounds__ (CORRELATION_GROUP)
    roughen (const CorrelationGroups groups, double dz_scale, CorrelationRoughGroup *all)
{
  __shared__ uint32_t most[TILE + 1]; /* Of each tile, and of the group. */
  const CorrelationGroup *group = correlation_get_group (&groups, blockIdx.x);
  CorrelationRoughGroup *rough = &all[blockIdx.x];
  const uint32_t index = threadIdx.y;
  const bool has_tile = index < correlation_count_tiles (group);

  if (index == 0)
    clear (most, TILE + 1);
  __syncthreads ();
  if (has_tile)
    {
      const CorrelationTile tile = correlation_get_tile (&groups, group, index);

      *reinterpret_cast<float4 *> (rough->points[index * TILE + get_lane ()]) =
          get_from_centre (tile, *tile.box, dz_scale, &most[index]);
      get_from_centre (tile, group->box, 0, &most[TILE]);
    }
  __syncthreads ();
  if (has_tile && get_lane () < CORRELATION_AXES)
    roughen_box (group->tiles[index], dz_scale, most[index], &rough->tiles[index]);
  if (index == 0 && get_lane () < CORRELATION_AXES)
    roughen_box (group->box, dz_scale, most[TILE], &rough->box);
}

int
correlation_launch_roughen (const CorrelationGroups *groups, uint32_t n, double dz_scale,
                            CorrelationRoughGroup *rough, void *stream)
{
  roughen<<<n, dim3 (TILE, TILE), 0, static_cast<cudaStream_t> (stream)>>> (*groups, dz_scale,
                                                                            rough);
  return cudaGetLastError ();
}
