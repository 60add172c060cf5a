/* Sums of distances for small windows on 8 bits, where a thread holds all of a pixel's. Distances
 * to pixels beyond the padded rectangle reach only windows beyond the target, so any pixel may
 * stand in for those. */
#include "median/gpu-pixels.h"

namespace
{

constexpr int ROWS = 8; /* Of a block. */

/* (x, y) is the window's centre in the target. */
__device__ void
offer (const MedianPass &pass, int x, int y, uint64_t sum, unsigned rank)
{
  const MedianRect &rect = pass.target.rect;

  if (x >= 0 && x < rect.width && y >= 0 && y < rect.height)
    atomicMin (&pass.keys[y * rect.width + x], sum << MEDIAN_RANK_BITS | rank);
}

/* sums[jy + R][jx + R] is for the window in which `own` stands at (jx, jy). */
template <int R, bool DISC, bool EUCLIDEAN, int PITCH>
__device__ void
sum_windows (const uint32_t *own, uint32_t extra, uint32_t (&sums)[2 * R + 1][2 * R + 1])
{
#pragma unroll
  for (int dy = -2 * R; dy <= 2 * R; dy++)
    {
      uint32_t before[4 * R + 2] = { 0 };

#pragma unroll
      for (int dx = -2 * R; dx <= 2 * R; dx++)
        {
          const uint32_t distance =
              dx == 0 && dy == 0
                  ? 0
                  : median_measure_for_sums<Pixel8, EUCLIDEAN> (*own, own[dy * PITCH + dx]);

          before[dx + 2 * R + 1] = before[dx + 2 * R] + distance;
          if (abs (dx) <= R && abs (dy) <= R)
            sums[R - dy][R - dx] += extra * distance;
        }
#pragma unroll
      for (int jy = -R; jy <= R; jy++)
        if (abs (dy + jy) <= R)
          {
            const int reach = median_reach (R, DISC, dy + jy);

#pragma unroll
            for (int jx = -R; jx <= R; jx++)
              sums[jy + R][jx + R] += before[2 * R - jx + reach + 1] - before[2 * R - jx - reach];
          }
    }
}

/* A warp settles each row of a window among
 * its lanes, so warps overlap by 2R. */
template <int R, bool DISC, bool EUCLIDEAN>
__global__ void
__launch_bounds__ (WARP *ROWS) sum_in_registers (MedianPass pass, uint32_t extra)
{
  constexpr int PITCH = WARP + 4 * R, HEIGHT = ROWS + 4 * R;
  __shared__ uint32_t tile[HEIGHT * PITCH];
  const int width = pass.target.rect.width + 2 * R, height = pass.target.rect.height + 2 * R;
  const int left = blockIdx.x * (WARP - 2 * R), top = blockIdx.y * ROWS;
  const int lane = threadIdx.x, row = threadIdx.y;

  for (int i = row * WARP + lane; i < HEIGHT * PITCH; i += WARP * ROWS)
    tile[i] =
        ((const uint32_t *) pass.padded)[median_clamp (top + i / PITCH - 2 * R, height) * width
                                         + median_clamp (left + i % PITCH - 2 * R, width)];
  __syncthreads ();

  uint32_t sums[2 * R + 1][2 * R + 1] = {};
  sum_windows<R, DISC, EUCLIDEAN, PITCH> (&tile[(row + 2 * R) * PITCH + lane + 2 * R], extra, sums);

#pragma unroll
  for (int jy = -R; jy <= R; jy++)
    {
      const int reach = median_reach (R, DISC, jy);
      uint32_t least = UINT32_MAX;
      unsigned rank = 0;

#pragma unroll
      for (int jx = -R; jx <= R; jx++)
        if (abs (jx) <= reach)
          {
            const uint32_t sum = __shfl_down_sync (ALL_LANES, sums[jy + R][jx + R], jx + R);

            if (jx == 0 && jy == 0 ? sum <= least : sum < least)
              {
                least = sum;
                rank = median_rank (R, jx, jy);
              }
          }
      if (lane < WARP - 2 * R)
        offer (pass, left + lane, top + row - R - jy, least, rank);
    }
}

template <int R, bool DISC, bool EUCLIDEAN>
void
launch_for (const MedianPlan &plan, const MedianPass &pass, cudaStream_t stream)
{
  const dim3 grid (divide_up (pass.target.rect.width, WARP - 2 * R),
                   divide_up (pass.target.rect.height + 2 * R, ROWS));

  sum_in_registers<R, DISC, EUCLIDEAN><<<grid, dim3 (WARP, ROWS), 0, stream>>> (pass, plan.extra);
}

template <bool EUCLIDEAN>
void
launch (const MedianPlan &plan, const MedianPass &pass, cudaStream_t stream)
{
  if (plan.radius == 1)
    launch_for<1, false, EUCLIDEAN> (plan, pass, stream);
  else if (plan.radius == 2)
    (plan.disc ? launch_for<2, true, EUCLIDEAN> : launch_for<2, false, EUCLIDEAN>) (plan, pass,
                                                                                    stream);
  else
    launch_for<3, false, EUCLIDEAN> (plan, pass, stream);
}

}

void
median_sum_in_registers (const MedianPlan &plan, const MedianPass &pass, cudaStream_t stream)
{
  (plan.norm == MEDIAN_EUCLIDEAN ? launch<true> : launch<false>) (plan, pass, stream);
}
