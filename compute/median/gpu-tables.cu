/* Sums of distances for any window. A team of 4R + 2 threads walks along a row of pixels. For each
 * pixel a thread first adds up a column of its table of distances, and then slides along half a row
 * of the windows that hold it. The window is the same when turned, so boxes serve as columns here.
 */
#include <type_traits>

#include "median/gpu-pixels.h"

namespace
{

constexpr size_t MOST_SHARED_BYTES = 48 << 10;
constexpr int MOST_THREADS = 128;
constexpr int BANK_BYTES = 128; /* Of all banks together. */
constexpr int WALK = 32;        /* Pixels for each team. */
constexpr uint64_t NO_KEY = UINT64_MAX;
constexpr int64_t KEY_UNIT = 1 << MEDIAN_RANK_BITS;

/* A thread's N windows, each one further to the right: the first's sum, and what each next adds. */
template <typename Sum, int N> struct Slide
{
  uint64_t first = 0;
  Sum gains[N - 1] = {};

  /* The sum of the box's column i is below[i] − above[i]. */
  __device__ void
  add_box (const Sum *above, const Sum *below, int width)
  {
#pragma unroll 4
    for (int i = 0; i < width; i++)
      first += below[i] - above[i];
#pragma unroll
    for (int i = 0; i < N - 1; i++)
      gains[i] += (below[i + width] - above[i + width]) - (below[i] - above[i]);
  }
};

/* Entry (k, m) adds the distances to the pixels at dx = m − 2R whose dy is below k − 2R. Rows
 * beyond the padded rectangle are left as they are: they reach only windows beyond the target. */
template <typename Pixel, bool EUCLIDEAN, typename Sum>
__device__ void
fill_column (const MedianPass &pass, int radius, int x, int y, Sum *table, int pitch)
{
  const int width = pass.target.rect.width + 2 * radius;
  const int height = pass.target.rect.height + 2 * radius;
  const int top = max (y - 2 * radius, 0), bottom = min (y + 2 * radius, height - 1);
  const auto *padded = (const typename Pixel::Word *) pass.padded;
  const auto own = padded[y * width + x];
  const auto *column = padded + median_clamp (x + (int) threadIdx.x - 2 * radius, width);
  Sum *entry = table + (top - y + 2 * radius) * pitch + threadIdx.x;
  Sum running = *entry = 0;

#pragma unroll 8
  for (int row = top; row <= bottom; row++)
    {
      running += median_measure_for_sums<Pixel, EUCLIDEAN> (own, __ldg (&column[row * width]));
      *(entry += pitch) = running;
    }
}

/* `centre` is the table's entry just above the first window's centre. Most boxes of a disc are so
 * narrow that a column enters and leaves among the same windows. With the width a constant, it is
 * read once for both. */
template <typename Sum, int N>
__device__ void
slide_windows (const MedianPlan &plan, const Sum *centre, int pitch, Slide<Sum, N> &slide)
{
  for (int b = 0; b < plan.n_boxes; b++)
    {
      const MedianBox box = plan.boxes[b];
      const Sum *above = centre - box.reach * pitch + box.top;
      const Sum *below = centre + (box.reach + 1) * pitch + box.top;
      const int width = box.bottom - box.top + 1;

      if (width == 1)
        slide.add_box (above, below, 1);
      else if (width == 2)
        slide.add_box (above, below, 2);
      else
        slide.add_box (above, below, width);
    }
}

__device__ void
offer (const MedianPass &pass, int x, int y, uint64_t key)
{
  const MedianRect &rect = pass.target.rect;

  if (key != NO_KEY && x >= 0 && x < rect.width && y >= 0 && y < rect.height)
    atomicMin (&pass.keys[x * rect.height + y], key);
}

/* How many windows of a row belong to the thread on the left: half, and an odd number. */
__host__ __device__ int
count_left_windows (int radius)
{
  return radius | 1;
}

/* With this pitch, each thread's first window is as many banks of shared memory from that of the
 * thread before, also between halves and between teams. That number is odd, so none collide. */
template <typename Sum>
int
choose_pitch (int radius)
{
  const int banks = BANK_BYTES / sizeof (Sum), span = 2 * radius + 1;
  int pitch = 2 * span;

  while (span * pitch % banks != count_left_windows (radius) % banks)
    pitch++;
  return pitch;
}

/* A box's sum need not fit 32 bits here, so a square is one. */
MedianPlan
join_boxes (MedianPlan plan)
{
  if (!plan.disc)
    {
      plan.n_boxes = 1;
      plan.boxes[0].bottom = plan.radius;
    }
  return plan;
}

/* A step to the right moves each window one place to the left. So a thread keeps the least keys of
 * its windows, and offers only that of the one that leaves. */
template <typename Pixel, bool EUCLIDEAN, typename Sum, int MOST_RADIUS>
__global__ void
__launch_bounds__ (MOST_THREADS, 4)
    sum_in_tables (const __grid_constant__ MedianPlan plan, const MedianPass pass, int pitch)
{
  constexpr int N = MOST_RADIUS + 1;
  extern __shared__ uint64_t tables[];
  const int radius = plan.radius, span = 2 * radius + 1;
  const int start = blockIdx.x * WALK, end = min (start + WALK, pass.target.rect.width + span - 1);
  const int y = min (blockIdx.y * blockDim.y + threadIdx.y, pass.target.rect.height + span - 2);
  Sum *table = (Sum *) tables + threadIdx.y * 2 * span * pitch;

  /* Its first window's centre is at (cx, cy) from the pixel. */
  const bool right = threadIdx.x >= span;
  const int split = count_left_windows (radius) - radius;
  const int cx = right ? split : -radius, cy = threadIdx.x - right * span - radius;
  const int reach = median_reach (radius, plan.disc, cy), last = right ? reach : split - 1;
  const Sum *centre = table + (2 * radius + cy) * pitch + 2 * radius + cx;
  uint64_t least[N];

#pragma unroll
  for (int i = 0; i < N; i++)
    least[i] = NO_KEY;

  for (int x = start; x < end; x++)
    {
      Slide<Sum, N> slide;

      fill_column<Pixel, EUCLIDEAN> (pass, radius, x, y, table, pitch);
      __syncthreads ();
      slide_windows (plan, centre, pitch, slide);

      uint64_t sum = slide.first * KEY_UNIT;
#pragma unroll
      for (int i = 0; i < N; i++)
        {
          uint64_t key = sum | median_rank (radius, -cx - i, -cy);

          if (plan.extra > 0)
            key += (uint64_t) (centre[pitch + i] - centre[i]) * (uint32_t) (plan.extra * KEY_UNIT);
          least[i] = i + 1 < N ? least[i + 1] : NO_KEY;
          if (cx + i >= -reach && cx + i <= last && key < least[i])
            least[i] = key;
          if (i + 1 < N)
            sum += (std::make_signed_t<Sum>) slide.gains[i] * KEY_UNIT;
        }
      offer (pass, x + cx - radius, y + cy - radius, least[0]);
      __syncthreads ();
    }

#pragma unroll
  for (int i = 1; i < N; i++)
    offer (pass, end - 1 + cx + i - radius, y + cy - radius, least[i]);
}

template <typename Pixel, bool EUCLIDEAN, int MOST_RADIUS>
void
launch_up_to (const MedianPlan &plan, const MedianPass &pass, cudaStream_t stream)
{
  using Sum = std::conditional_t<EUCLIDEAN, typename Pixel::Sum, uint32_t>;
  const int side = 4 * plan.radius + 2, pitch = choose_pitch<Sum> (plan.radius);
  const size_t table_bytes = sizeof (Sum) * side * pitch;
  const size_t spare_bytes = sizeof (Sum) * MOST_RADIUS; /* For windows beyond the radius. */
  const int teams =
      min ((int) ((MOST_SHARED_BYTES - spare_bytes) / table_bytes), MOST_THREADS / side);
  const dim3 grid (divide_up (pass.target.rect.width + 2 * plan.radius, WALK),
                   divide_up (pass.target.rect.height + 2 * plan.radius, teams));

  sum_in_tables<Pixel, EUCLIDEAN, Sum, MOST_RADIUS>
      <<<grid, dim3 (side, teams), teams * table_bytes + spare_bytes, stream>>> (join_boxes (plan),
                                                                                 pass, pitch);
}

template <typename Pixel, bool EUCLIDEAN>
void
launch (const MedianPlan &plan, const MedianPass &pass, cudaStream_t stream)
{
  (plan.radius <= 2    ? launch_up_to<Pixel, EUCLIDEAN, 2>
   : plan.radius <= 4  ? launch_up_to<Pixel, EUCLIDEAN, 4>
   : plan.radius <= 7  ? launch_up_to<Pixel, EUCLIDEAN, 7>
   : plan.radius <= 11 ? launch_up_to<Pixel, EUCLIDEAN, 11>
                       : launch_up_to<Pixel, EUCLIDEAN, MEDIAN_MAX_RADIUS>) (plan, pass, stream);
}

}

void
median_sum_in_tables (const MedianPlan &plan, const MedianPass &pass, cudaStream_t stream)
{
  const bool euclidean = plan.norm == MEDIAN_EUCLIDEAN;

  if (plan.shape.depth == 8)
    (euclidean ? launch<Pixel8, true> : launch<Pixel8, false>) (plan, pass, stream);
  else
    (euclidean ? launch<Pixel16, true> : launch<Pixel16, false>) (plan, pass, stream);
}
