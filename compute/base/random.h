/* Random numbers by position: the n-th of a seed is the same whoever asks, in whatever order. */
#pragma once

#include <math.h>
#include <stdint.h>

#include "base/shared.h"

/* Output n + 1 of SplitMix64 started at `seed`. */
ASSAY_SHARED uint64_t
assay_random (uint64_t seed, uint64_t n)
{
  uint64_t z = seed + (n + 1) * 0x9E3779B97F4A7C15U;

  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
  return z ^ (z >> 31);
}

/* In [0, 1). */
ASSAY_SHARED double
assay_random_uniform (uint64_t seed, uint64_t n)
{
  return (double) (assay_random (seed, n) >> 11) * 0x1p-53;
}

/* Standard normal, from uniforms 2n and 2n + 1. */
static inline double
assay_random_normal (uint64_t seed, uint64_t n)
{
  return sqrt (-2 * log (1 - assay_random_uniform (seed, 2 * n)))
         * cos (2 * M_PI * assay_random_uniform (seed, 2 * n + 1));
}
