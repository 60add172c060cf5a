#include "mining/pca/gpu-kernels.h"

#include "base/shared.h"
#include "mining/pca/sums.h"

namespace
{

/* A block has SIDE × SIDE sums, of which each thread has EACH × EACH. */
constexpr int SIDE = 64, EACH = 4, LANES = SIDE / EACH, THREADS = LANES * LANES;
constexpr int STEP = 16, LOADS = STEP * SIDE / THREADS;

static_assert (PCA_CHAIN % STEP == 0 && PCA_SLAB % PCA_CHAIN == 0);

using Stage = double[STEP][SIDE + 1];

/* Where a thread's n-th load lies in a step, so that a warp reads along the lines. */
__device__ int2
place_load (bool across, int n)
{
  const int cell = n * THREADS + threadIdx.x;

  return across ? make_int2 (cell / SIDE, cell % SIDE) : make_int2 (cell % STEP, cell / STEP);
}

/* Zeros stand beyond the edges, and leave every sum as it is. */
__device__ void
fetch (const PcaDeviceOperand &operand, size_t depth, size_t first_t, size_t first_i,
       double (&cells)[LOADS])
{
#pragma unroll
  for (int n = 0; n < LOADS; n++)
    {
      const int2 place = place_load (operand.across, n);
      const size_t t = first_t + place.x, i = first_i + place.y;

      cells[n] = t < depth && i < operand.width
                     ? operand.cells[operand.across ? t * operand.width + i : i * depth + t]
                     : 0;
    }
}

__device__ void
share (bool across, const double (&cells)[LOADS], Stage &stage)
{
#pragma unroll
  for (int n = 0; n < LOADS; n++)
    {
      const int2 place = place_load (across, n);

      stage[place.x][place.y] = cells[n];
    }
}

/* Null for a sum that nobody wants. */
__device__ double *
locate_sum (const PcaDeviceProduct &product, size_t i, size_t j)
{
  if (i >= product.a.width || j >= product.b.width || (product.in_units && j > i))
    return nullptr;
  if (!product.in_units)
    return product.sums + i * product.stride + j;

  const unsigned tile = product.stride, tiles = (unsigned (product.a.width) + tile - 1) / tile;
  const unsigned row = unsigned (i) / tile, column = unsigned (j) / tile;
  const size_t unit =
      size_t (blockIdx.z) * (tiles * (tiles + 1) / 2) + row * (row + 1) / 2 + column;

  return product.sums + (unit * tile + (i - row * tile)) * tile + (j - column * tile);
}

template <typename Visit>
__device__ void
visit_sums (const PcaDeviceProduct &product, size_t first_i, size_t first_j, Visit visit)
{
#pragma unroll
  for (int i = 0; i < EACH; i++)
#pragma unroll
    for (int j = 0; j < EACH; j++)
      if (double *sum = locate_sum (product, first_i + i, first_j + j * LANES))
        visit (i, j, sum);
}

/* For the first `GROUPS` of a thread's columns. */
template <int GROUPS>
__device__ void
add_step (const Stage &a, const Stage &b, int own_i, int own_j, double (&chains)[EACH][EACH])
{
#pragma unroll
  for (int s = 0; s < STEP; s++)
#pragma unroll
    for (int i = 0; i < EACH; i++)
#pragma unroll
      for (int j = 0; j < GROUPS; j++)
        chains[i][j] = fma (a[s][own_i + i], b[s][own_j + j * LANES], chains[i][j]);
}

/* The next step is fetched into registers while this one is multiplied. */
__global__ void
__launch_bounds__ (THREADS) multiply (const PcaDeviceProduct product)
{
  __shared__ Stage a, b;
  const size_t first_i = size_t (blockIdx.y) * SIDE, first_j = size_t (blockIdx.x) * SIDE;
  const int own_i = threadIdx.x / LANES * EACH, own_j = threadIdx.x % LANES;
  const size_t first_t = size_t (blockIdx.z) * PCA_SLAB;
  const size_t end_t = product.in_units ? min (first_t + PCA_SLAB, product.depth) : product.depth;
  double chains[EACH][EACH] = {}, sums[EACH][EACH] = {}, next_a[LOADS], next_b[LOADS];

  if (product.in_units && first_j > first_i)
    return;

  /* Alike in a warp. Where doubles are slow, those beyond the diagonal would set the pace. */
  const int groups = product.in_units && first_i == first_j ? own_i / LANES + 1 : EACH;

  visit_sums (product, first_i + own_i, first_j + own_j,
              [&] (int i, int j, const double *sum) { sums[i][j] = *sum; });
  fetch (product.a, product.depth, first_t, first_i, next_a);
  fetch (product.b, product.depth, first_t, first_j, next_b);
  for (size_t t = first_t + STEP; t - STEP < end_t; t += STEP)
    {
      __syncthreads ();
      share (product.a.across, next_a, a);
      share (product.b.across, next_b, b);
      __syncthreads ();
      fetch (product.a, product.depth, t, first_i, next_a);
      fetch (product.b, product.depth, t, first_j, next_b);
      if (first_i + own_i >= product.a.width)
        continue;

      if (groups == 1)
        add_step<1> (a, b, own_i, own_j, chains);
      else if (groups == 2)
        add_step<2> (a, b, own_i, own_j, chains);
      else
        add_step<EACH> (a, b, own_i, own_j, chains);
      if (t % PCA_CHAIN != 0 && t < end_t)
        continue;

#pragma unroll
      for (int i = 0; i < EACH; i++)
#pragma unroll
        for (int j = 0; j < EACH; j++)
          {
            sums[i][j] += chains[i][j];
            chains[i][j] = 0;
          }
    }
  visit_sums (product, first_i + own_i, first_j + own_j,
              [&] (int i, int j, double *sum) { *sum = sums[i][j]; });
}

}

int
pca_launch_product (const PcaDeviceProduct *product, void *stream)
{
  const cudaStream_t on = static_cast<cudaStream_t> (stream);
  const dim3 grid (assay_divide_up (product->b.width, SIDE),
                   assay_divide_up (product->a.width, SIDE),
                   product->in_units ? assay_divide_up (product->depth, PCA_SLAB) : 1);
  const cudaError_t status = cudaMemsetAsync (product->sums, 0, product->cleared_bytes, on);

  if (status != cudaSuccess)
    return status;
  multiply<<<grid, THREADS, 0, on>>> (*product);
  return cudaGetLastError ();
}
