/* The first and last steps of a pass: padding the source, and each method's choice of pixel. */
#include "median/gpu-pixels.h"

namespace
{

constexpr int BLOCK_WIDTH = 64, BLOCK_HEIGHT = 4;

/* (x, y) is in the whole image. */
template <typename Pixel>
__device__ typename Pixel::Sample *
locate (const MedianPlan &plan, const MedianPatch &patch, int x, int y)
{
  return (typename Pixel::Sample *) patch.samples
         + ((y - patch.rect.y) * patch.rect.width + x - patch.rect.x) * plan.shape.channels;
}

template <typename Pixel>
__device__ typename Pixel::Word
place_sample (uint32_t sample, int channel)
{
  return (typename Pixel::Word) sample << (8 * sizeof (typename Pixel::Sample) * channel);
}

template <typename Pixel>
__device__ uint32_t
get_sample (typename Pixel::Word word, int channel)
{
  return (typename Pixel::Sample) (word >> (8 * sizeof (typename Pixel::Sample) * channel));
}

template <typename Pixel>
__global__ void
pad (const __grid_constant__ MedianPlan plan, const MedianPass pass)
{
  const MedianRect &rect = pass.target.rect;
  const int x = blockIdx.x * BLOCK_WIDTH + threadIdx.x, y = blockIdx.y * BLOCK_HEIGHT + threadIdx.y;
  const int width = rect.width + 2 * plan.radius;

  if (x >= width || y >= rect.height + 2 * plan.radius)
    return;

  const auto *samples = locate<Pixel> (
      plan, pass.source, median_fold (plan.border, rect.x - plan.radius + x, plan.shape.width),
      median_fold (plan.border, rect.y - plan.radius + y, plan.shape.height));
  typename Pixel::Word word = 0;

#pragma unroll
  for (int c = 0; c < 4; c++)
    if (c < plan.components)
      word |= place_sample<Pixel> (samples[c], c);
  ((typename Pixel::Word *) pass.padded)[y * width + x] = word;
  if (x < rect.width && y < rect.height)
    pass.keys[y * rect.width + x] = plan.by_channel ? 0 : ~0ull;
}

/* The padded pixels around one of the target's. */
template <typename Pixel> struct Window
{
  using Word = typename Pixel::Word;

  const MedianPlan &plan;
  const Word *centre;
  int pitch;

  __device__ Word
  at (int dx, int dy) const
  {
    return __ldg (&centre[dy * pitch + dx]);
  }

  __device__ uint32_t
  measure (Word a, Word b) const
  {
    return plan.norm == MEDIAN_EUCLIDEAN ? Pixel::euclidean (a, b)
                                         : Pixel::manhattan (a, b) * MEDIAN_UNIT;
  }

  /* (column, row) is the centre in the target. */
  __device__ Word
  get_median (const MedianPass &pass, int column, int row) const
  {
    const MedianRect &rect = pass.target.rect;

    if (plan.by_channel)
      return ((const Word *) pass.keys)[row * rect.width + column];

    const int index =
        median_fits_registers (&plan) ? row * rect.width + column : column * rect.height + row;
    const unsigned rank = pass.keys[index] % (1 << MEDIAN_RANK_BITS), span = 2 * plan.radius + 1;

    return rank == 0 ? at (0, 0)
                     : at ((rank - 1) % span - plan.radius, (rank - 1) / span - plan.radius);
  }

  __device__ Word
  blend (Word median, const uint16_t *weights) const
  {
    typename Pixel::Sum totals[4] = {}, total_weight = 0;
    Word mean = 0;

    for (int b = 0; b < plan.n_boxes; b++)
      for (int dy = plan.boxes[b].top; dy <= plan.boxes[b].bottom; dy++)
        for (int dx = -plan.boxes[b].reach; dx <= plan.boxes[b].reach; dx++)
          {
            const Word other = at (dx, dy);
            const uint32_t distance = measure (median, other);
            const uint32_t step = fminf (distance * plan.steps, MEDIAN_FUZZY_END);
            const uint32_t weight = weights[step + ((step + 1) * plan.spread <= 64ull * distance)];

            total_weight += weight;
            for (int c = 0; c < 4; c++)
              totals[c] += weight * get_sample<Pixel> (other, c);
          }
    for (int c = 0; c < 4; c++)
      mean |= place_sample<Pixel> ((2 * totals[c] + total_weight) / (2 * total_weight), c);
    return mean;
  }

  /* (x, y) is the centre in the whole image. */
  __device__ bool
  is_impulse (int x, int y) const
  {
    int peers = 0;

    for (int dy = -1; dy <= 1; dy++)
      for (int dx = -1; dx <= 1; dx++)
        if ((dx != 0 || dy != 0) && (unsigned) (x + dx) < plan.shape.width
            && (unsigned) (y + dy) < plan.shape.height)
          peers += measure (at (0, 0), at (dx, dy)) <= plan.peer_distance;
    return peers < plan.peers;
  }
};

/* Gives whether the pixel differs from the original. */
template <typename Pixel>
__device__ bool
store (const MedianPlan &plan, const MedianPass &pass, int x, int y, typename Pixel::Word word)
{
  auto *target = locate<Pixel> (plan, pass.target, x, y);
  bool changed = false;

#pragma unroll
  for (int c = 0; c < 4; c++)
    if (c < plan.components)
      {
        target[c] = get_sample<Pixel> (word, c);
        if (pass.original.samples != nullptr)
          changed |= get_sample<Pixel> (word, c) != locate<Pixel> (plan, pass.original, x, y)[c];
      }
  if (plan.components < (int) plan.shape.channels)
    target[plan.components] = locate<Pixel> (plan, pass.source, x, y)[plan.components];
  return changed;
}

__device__ void
add_count (unsigned long long *total, bool flag)
{
  const int count = __syncthreads_count (flag);

  if (count > 0 && threadIdx.x == 0 && threadIdx.y == 0)
    atomicAdd (total, count);
}

template <typename Pixel>
__global__ void
__launch_bounds__ (BLOCK_WIDTH *BLOCK_HEIGHT)
    choose (const __grid_constant__ MedianPlan plan, const MedianPass pass)
{
  __shared__ uint16_t weights[MEDIAN_FUZZY_END + 2];
  const MedianRect &rect = pass.target.rect, &own = pass.own;
  const int column = blockIdx.x * BLOCK_WIDTH + threadIdx.x, x = rect.x + column;
  const int row = blockIdx.y * BLOCK_HEIGHT + threadIdx.y, y = rect.y + row;
  const int pitch = rect.width + 2 * plan.radius;
  bool changed = false, impulse = false;

  if (plan.method == MEDIAN_FUZZY)
    {
      for (int i = threadIdx.y * BLOCK_WIDTH + threadIdx.x; i < MEDIAN_FUZZY_END + 2;
           i += BLOCK_WIDTH * BLOCK_HEIGHT)
        weights[i] = plan.weights[i];
      __syncthreads ();
    }

  if (column < rect.width && row < rect.height)
    {
      const auto *padded = (const typename Pixel::Word *) pass.padded;
      const Window<Pixel> window = { plan,
                                     padded + (row + plan.radius) * pitch + column + plan.radius,
                                     pitch };
      auto word = window.at (0, 0);

      impulse = plan.method == MEDIAN_SWITCHING && window.is_impulse (x, y);
      if (impulse || plan.method != MEDIAN_SWITCHING)
        word = window.get_median (pass, column, row);
      if (plan.method == MEDIAN_FUZZY)
        word = window.blend (word, weights);
      changed = store<Pixel> (plan, pass, x, y, word);
    }
  add_count (&pass.counts[0], changed);
  add_count (&pass.counts[1], impulse && x >= own.x && x - own.x < own.width && y >= own.y
                                  && y - own.y < own.height);
}

dim3
cover (const MedianRect &rect, int margin)
{
  return dim3 (divide_up (rect.width + 2 * margin, BLOCK_WIDTH),
               divide_up (rect.height + 2 * margin, BLOCK_HEIGHT));
}

template <typename Pixel>
int
launch (const MedianPlan &plan, const MedianPass &pass, cudaStream_t stream)
{
  const dim3 block (BLOCK_WIDTH, BLOCK_HEIGHT);

  pad<Pixel><<<cover (pass.target.rect, plan.radius), block, 0, stream>>> (plan, pass);
  if (plan.by_channel)
    median_select_by_channel (plan, pass, stream);
  else if (median_fits_registers (&plan))
    median_sum_in_registers (plan, pass, stream);
  else
    median_sum_in_tables (plan, pass, stream);
  choose<Pixel><<<cover (pass.target.rect, 0), block, 0, stream>>> (plan, pass);

  /* A launch that failed has left its error here. */
  return cudaGetLastError ();
}

}

int
median_launch_pass (const MedianPlan *plan, const MedianPass *pass, int clear_counts, void *stream)
{
  const int status = clear_counts ? cudaMemsetAsync (pass->counts, 0, 2 * sizeof *pass->counts,
                                                     (cudaStream_t) stream)
                                  : cudaSuccess;

  if (status != cudaSuccess)
    return status;
  return plan->shape.depth == 8 ? launch<Pixel8> (*plan, *pass, (cudaStream_t) stream)
                                : launch<Pixel16> (*plan, *pass, (cudaStream_t) stream);
}
