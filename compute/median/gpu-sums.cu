/* Each pixel's sums of distances, as plan.h describes, offered to the windows that hold it. The
 * least key wins, so their order does not matter. Distances to pixels beyond the padded rectangle
 * reach only windows beyond the target, so any pixel may stand in for those. */
#include <type_traits>

#include "median/gpu-pixels.h"

namespace
{

constexpr int WARP = 32;
constexpr int SMALL_ROWS = 8; /* Of a block of sum_in_registers(). */
constexpr size_t MOST_SHARED_BYTES = 40 << 10;
constexpr int MOST_THREADS = 256;

__device__ int
clamp_to (int position, int length)
{
  return min (max (position, 0), length - 1);
}

/* Of the pixel at (jx, jy) from the centre. */
__device__ constexpr unsigned
rank_of (int radius, int jx, int jy)
{
  return jx == 0 && jy == 0 ? 0 : 1 + (jy + radius) * (2 * radius + 1) + jx + radius;
}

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

/* For small windows on 8 bits. A thread has one pixel. A warp settles each row of a window among
 * its lanes, so warps overlap by 2R. */
template <int R, bool DISC, bool EUCLIDEAN>
__global__ void
__launch_bounds__ (WARP *SMALL_ROWS) sum_in_registers (MedianPass pass, uint32_t extra)
{
  constexpr int PITCH = WARP + 4 * R, HEIGHT = SMALL_ROWS + 4 * R;
  __shared__ uint32_t tile[HEIGHT * PITCH];
  const int width = pass.target.rect.width + 2 * R, height = pass.target.rect.height + 2 * R;
  const int left = blockIdx.x * (WARP - 2 * R), top = blockIdx.y * SMALL_ROWS;
  const int lane = threadIdx.x, row = threadIdx.y;

  for (int i = row * WARP + lane; i < HEIGHT * PITCH; i += WARP * SMALL_ROWS)
    tile[i] = ((const uint32_t *) pass.padded)[clamp_to (top + i / PITCH - 2 * R, height) * width
                                               + clamp_to (left + i % PITCH - 2 * R, width)];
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
            const uint32_t sum = __shfl_down_sync (~0u, sums[jy + R][jx + R], jx + R);

            if (jx == 0 && jy == 0 ? sum <= least : sum < least)
              {
                least = sum;
                rank = rank_of (R, jx, jy);
              }
          }
      if (lane < WARP - 2 * R)
        offer (pass, left + lane, top + row - R - jy, least, rank);
    }
}

/* An odd pitch spreads a column over the banks of shared memory. */
__host__ __device__ int
get_pitch (int radius)
{
  return 4 * radius + 3;
}

/* `centre` is the table's entry just above and left of the window's centre. */
template <typename Sum>
__device__ Sum
sum_box (const Sum *centre, int pitch, MedianBox box)
{
  const Sum *above = centre + box.top * pitch, *below = centre + (box.bottom + 1) * pitch;

  return (below[box.reach + 1] - below[-box.reach]) - (above[box.reach + 1] - above[-box.reach]);
}

/* For any window. A team of 4R + 2 threads has one pixel, and a summed-area table with a first row
 * and column of zeros. Each thread sums a column of it, then a row, then half a column of windows.
 */
template <typename Pixel, bool EUCLIDEAN, typename Sum>
__global__ void
__launch_bounds__ (MOST_THREADS)
    sum_in_tables (const __grid_constant__ MedianPlan plan, const MedianPass pass)
{
  extern __shared__ uint64_t tables[];
  const int radius = plan.radius, side = 4 * radius + 2, pitch = get_pitch (radius);
  const int width = pass.target.rect.width + 2 * radius;
  const int height = pass.target.rect.height + 2 * radius;
  const int member = threadIdx.x, x = blockIdx.x * blockDim.y + threadIdx.y, y = blockIdx.y;
  const auto *padded = (const typename Pixel::Word *) pass.padded;
  const auto own = padded[y * width + clamp_to (x, width)];
  const auto *column = padded + clamp_to (x + member - 1 - 2 * radius, width);
  Sum *table = (Sum *) tables + threadIdx.y * side * pitch;
  Sum running = table[member] = 0;

#pragma unroll 4
  for (int row = 1; row < side; row++)
    {
      running += median_measure_for_sums<Pixel, EUCLIDEAN> (
          own, __ldg (&column[clamp_to (y + row - 1 - 2 * radius, height) * width]));
      table[row * pitch + member] = running;
    }
  __syncthreads ();

  running = table[member * pitch] = 0;
#pragma unroll 4
  for (int i = 1; i < side; i++)
    table[member * pitch + i] = running += table[member * pitch + i];
  __syncthreads ();

  const int half = member > 2 * radius, jx = radius - (member - half * (2 * radius + 1));
  const int reach = median_reach (radius, plan.disc, jx);

  for (int jy = half - reach; jy <= reach; jy += 2)
    {
      const Sum *centre = table + (2 * radius - jy) * pitch + 2 * radius - jx;
      uint64_t sum = plan.extra > 0 ? (uint64_t) plan.extra * sum_box (centre, pitch, {}) : 0;

      for (int b = 0; b < plan.n_boxes; b++)
        sum += sum_box (centre, pitch, plan.boxes[b]);
      offer (pass, x - radius - jx, y - radius - jy, sum, rank_of (radius, jx, jy));
    }
}

template <int R, bool DISC, bool EUCLIDEAN>
void
launch_in_registers (const MedianPlan &plan, const MedianPass &pass, cudaStream_t stream)
{
  const dim3 grid (median_count_blocks (pass.target.rect.width, WARP - 2 * R),
                   median_count_blocks (pass.target.rect.height + 2 * R, SMALL_ROWS));

  sum_in_registers<R, DISC, EUCLIDEAN>
      <<<grid, dim3 (WARP, SMALL_ROWS), 0, stream>>> (pass, plan.extra);
}

template <typename Pixel, bool EUCLIDEAN>
void
launch_in_tables (const MedianPlan &plan, const MedianPass &pass, cudaStream_t stream)
{
  using Sum = std::conditional_t<EUCLIDEAN, typename Pixel::Sum, uint32_t>;
  const int side = 4 * plan.radius + 2;
  const size_t table_bytes = sizeof (Sum) * side * get_pitch (plan.radius);
  const int teams = min ((int) (MOST_SHARED_BYTES / table_bytes), MOST_THREADS / side);
  const dim3 grid (median_count_blocks (pass.target.rect.width + 2 * plan.radius, teams),
                   pass.target.rect.height + 2 * plan.radius);

  sum_in_tables<Pixel, EUCLIDEAN, Sum>
      <<<grid, dim3 (side, teams), teams * table_bytes, stream>>> (plan, pass);
}

template <bool EUCLIDEAN>
void
launch (const MedianPlan &plan, const MedianPass &pass, cudaStream_t stream)
{
  if (plan.shape.depth == 16)
    launch_in_tables<Pixel16, EUCLIDEAN> (plan, pass, stream);
  else if (plan.radius == 1)
    launch_in_registers<1, false, EUCLIDEAN> (plan, pass, stream);
  else if (plan.radius == 2 && !plan.disc)
    launch_in_registers<2, false, EUCLIDEAN> (plan, pass, stream);
  else if (plan.radius == 2)
    launch_in_registers<2, true, EUCLIDEAN> (plan, pass, stream);
  else if (plan.radius == 3 && !plan.disc)
    launch_in_registers<3, false, EUCLIDEAN> (plan, pass, stream);
  else
    launch_in_tables<Pixel8, EUCLIDEAN> (plan, pass, stream);
}

}

int
median_launch_sums (const MedianPlan *plan, const MedianPass *pass, void *stream)
{
  if (plan->norm == ASSAY_MEDIAN_EUCLIDEAN)
    launch<true> (*plan, *pass, (cudaStream_t) stream);
  else
    launch<false> (*plan, *pass, (cudaStream_t) stream);
  return cudaGetLastError ();
}
