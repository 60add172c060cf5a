/* For arithmetic that the CPU and the GPU share through a header, so that both get the same bits.
 */
#pragma once

#include <stddef.h>

/* A body is always inlined, so that it is compiled once more inside each ASSAY_AVX2 caller. */
#ifdef __CUDACC__
#define ASSAY_SHARED __host__ __device__ static inline
#define ASSAY_SHARED_BODY ASSAY_SHARED
#else
#define ASSAY_SHARED static inline
#define ASSAY_SHARED_BODY static inline __attribute__ ((always_inline))
#endif

/* How many parts of `size` it takes to hold `total`. */
ASSAY_SHARED_BODY size_t
assay_divide_up (size_t total, size_t size)
{
  return (total + size - 1) / size;
}

ASSAY_SHARED_BODY size_t
assay_round_up (size_t total, size_t size)
{
  return assay_divide_up (total, size) * size;
}
