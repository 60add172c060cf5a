/* The median of each channel, bit by bit from the top. A block cuts its tile into planes of single
 * bits, where a row of a window is one word. Counting the zeros among the samples that still agree
 * with the median gives its next bit. So the work grows as R, and a disc is only another mask. */
#include "median/gpu-pixels.h"

namespace
{

constexpr int WARPS = 8;
constexpr int TILE_ROWS = 32;

static_assert (MEDIAN_MAX_SPAN <= WARP, "A row of a window is one word");

/* Bit i of a row stands for dx = i − R. */
struct Shape
{
  int radius, size;
  uint32_t rows[MEDIAN_MAX_SPAN];
};

/* A block has one channel of a tile that is a warp wide. */
template <typename Pixel, int MOST_SPAN>
__global__ void
__launch_bounds__ (WARP *WARPS)
    select_medians (const __grid_constant__ Shape shape, const MedianPass pass)
{
  using Sample = typename Pixel::Sample;
  constexpr int BITS = 8 * sizeof (Sample);
  __shared__ uint2 planes[BITS][TILE_ROWS + MOST_SPAN - 1];
  const MedianRect &rect = pass.target.rect;
  const int lane = threadIdx.x, x = blockIdx.x * WARP + lane, top = blockIdx.y * TILE_ROWS;
  const int width = rect.width + 2 * shape.radius, rows = min (TILE_ROWS, rect.height - top);

  for (int row = threadIdx.y; row < rows + 2 * shape.radius; row += WARPS)
    {
      const Sample *samples = (const Sample *) pass.padded + 4 * (top + row) * width + blockIdx.z;
      const uint32_t left = samples[4 * median_clamp (x, width)];
      const uint32_t right = samples[4 * median_clamp (x + WARP, width)];

#pragma unroll
      for (int bit = 0; bit < BITS; bit++)
        {
          const uint2 plane = { __ballot_sync (ALL_LANES, left >> bit & 1),
                                __ballot_sync (ALL_LANES, right >> bit & 1) };

          if (lane == 0)
            planes[bit][row] = plane;
        }
    }
  __syncthreads ();

  for (int row = threadIdx.y; row < rows && x < rect.width; row += WARPS)
    {
      uint32_t agree[MOST_SPAN], median = 0;
      int rank = shape.size / 2;

#pragma unroll
      for (int i = 0; i < MOST_SPAN; i++)
        agree[i] = shape.rows[i];

#pragma unroll 1
      for (int bit = BITS - 1; bit >= 0; bit--)
        {
          uint32_t ones[MOST_SPAN];
          int zeros = 0;

#pragma unroll
          for (int i = 0; i < MOST_SPAN; i++)
            {
              const uint2 plane = planes[bit][row + i];

              ones[i] = __funnelshift_r (plane.x, plane.y, lane);
              zeros += __popc (agree[i] & ~ones[i]);
            }

          const bool is_set = zeros <= rank;

          rank -= is_set ? zeros : 0;
          median = 2 * median + is_set;
#pragma unroll
          for (int i = 0; i < MOST_SPAN; i++)
            agree[i] &= ones[i] ^ (is_set ? 0 : ~0u);
        }
      ((Sample *) pass.keys)[4 * ((top + row) * rect.width + x) + blockIdx.z] = median;
    }
}

template <typename Pixel>
void
launch (const Shape &shape, const MedianPass &pass, int components, cudaStream_t stream)
{
  const dim3 grid (divide_up (pass.target.rect.width, WARP),
                   divide_up (pass.target.rect.height, TILE_ROWS), components);
  const auto kernel = shape.radius <= 1   ? select_medians<Pixel, 3>
                      : shape.radius <= 3 ? select_medians<Pixel, 7>
                      : shape.radius <= 7 ? select_medians<Pixel, 15>
                                          : select_medians<Pixel, MEDIAN_MAX_SPAN>;

  kernel<<<grid, dim3 (WARP, WARPS), 0, stream>>> (shape, pass);
}

}

void
median_select_by_channel (const MedianPlan &plan, const MedianPass &pass, cudaStream_t stream)
{
  Shape shape = { plan.radius, plan.size };

  for (int row = 0; row <= 2 * plan.radius; row++)
    {
      const int reach = median_reach (plan.radius, plan.disc, row - plan.radius);

      shape.rows[row] = ((2u << 2 * reach) - 1) << (plan.radius - reach);
    }
  (plan.shape.depth == 8 ? launch<Pixel8> : launch<Pixel16>) (shape, pass, plan.components, stream);
}
