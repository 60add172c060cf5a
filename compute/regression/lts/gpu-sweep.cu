/* A block sorts each slab's points, and then a thread sweeps it. */
#include <cuda_runtime.h>

#include <algorithm>

#include "regression/lts/gpu-kernels.h"

namespace
{

constexpr uint32_t SORTERS = 256;

/* Sweeps in one warp wait for each other's branches, so they share warps only beyond this many. */
constexpr uint32_t LONE_SWEEPS = 1024;

/* A bitonic network, on points padded to a power of two with keys that come last. */
__global__ void
sort_points (LtsSweepParcel parcel)
{
  __shared__ LtsWide keys[LTS_PLACES];
  __shared__ uint16_t indices[LTS_PLACES];
  const LtsSlab slab = parcel.slabs[blockIdx.x];
  const uint32_t size = lts_count_leaves (slab.n);

  for (uint32_t i = threadIdx.x; i < size; i += SORTERS)
    {
      keys[i] = i < slab.n ? lts_get_sort_key (&slab, i) : lts_wide_from (INFINITY);
      indices[i] = i;
    }
  __syncthreads ();

  for (uint32_t run = 2; run <= size; run *= 2)
    for (uint32_t gap = run / 2; gap > 0; gap /= 2)
      {
        for (uint32_t pair = threadIdx.x; pair < size / 2; pair += SORTERS)
          {
            const uint32_t a = 2 * pair - (pair & (gap - 1)), b = a + gap;
            const LtsWide key_a = keys[a], key_b = keys[b];
            const uint16_t index_a = indices[a], index_b = indices[b];

            if (lts_sorts_before (key_a, index_a, key_b, index_b) != ((a & run) == 0))
              {
                keys[a] = key_b;
                keys[b] = key_a;
                indices[a] = index_b;
                indices[b] = index_a;
              }
          }
        __syncthreads ();
      }

  uint16_t *order = reinterpret_cast<uint16_t *> (parcel.spaces + blockIdx.x * parcel.space);
  for (uint32_t i = threadIdx.x; i < slab.n; i += SORTERS)
    order[i] = indices[i];
}

__global__ void
sweep (LtsSweepParcel parcel)
{
  const uint32_t s = blockIdx.x * blockDim.x + threadIdx.x;

  if (s < parcel.n_slabs)
    parcel.lines[s] = lts_sweep (&parcel.slabs[s], parcel.spaces + s * parcel.space);
}

}

int
lts_launch_sweeps (const LtsSweepParcel *parcel, void *opaque_stream)
{
  const cudaStream_t stream = static_cast<cudaStream_t> (opaque_stream);
  const uint32_t threads = std::min ((parcel->n_slabs - 1) / LONE_SWEEPS + 1, 32U);

  sort_points<<<parcel->n_slabs, SORTERS, 0, stream>>> (*parcel);
  sweep<<<(parcel->n_slabs - 1) / threads + 1, threads, 0, stream>>> (*parcel);
  return cudaGetLastError ();
}
