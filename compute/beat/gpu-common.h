/* What all the kernels use. Define what butterfly.h needs before including this. */
#pragma once

#include <cuda_runtime.h>

#include "beat/butterfly.h"
#include "beat/gpu-kernels.h"
#include "engine/gpu-kernel.h"

namespace
{

constexpr uint32_t THREADS = 256;

/* Divides numbers below 2^31 by a multiplication (Granlund and Montgomery 1994). A division would
 * take longer than a butterfly. */
struct Divisor
{
  uint32_t value, shift, factor;

  Divisor () = default;
  explicit Divisor (uint32_t divisor) : value (divisor), shift (0)
  {
    while (1u << shift < value)
      shift++;
    factor = (((uint64_t) 1 << shift) - value) * 0x100000000 / value + 1;
  }

  __device__ uint32_t
  divide (uint32_t n) const
  {
    return (__umulhi (n, factor) + n) >> shift;
  }

  __device__ uint32_t
  reduce (uint32_t n) const
  {
    return n - divide (n) * value;
  }
};

BEAT_BODY BeatFactor
get_sample (const BeatPiece &piece, uint32_t window, uint32_t k)
{
  const BeatCentre &centre = piece.centres[window];
  const uint32_t at = piece.offsets[window] + k;

  return { piece.i[at] - centre.origin.re - centre.mean.re,
           piece.q[at] - centre.origin.im - centre.mean.im };
}

}
