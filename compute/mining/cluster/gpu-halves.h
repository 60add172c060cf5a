/* Rows and centres as the tensor cores take them. Each is divided by a power of two that suits its
 * norm, and each value is then the sum of a high and a low float16.
 *
 * Lane 4g + t of a warp holds columns 2t and 2t + 1 of every step of 8: of rows 4g to 4g + 3, and
 * of centre g in every panel. */
#pragma once

#include "mining/cluster/gpu-block.h"

/* The power of two for a vector with this sum of squares. It leaves a length below 2^14. */
__device__ inline float
get_unit (float norm)
{
  const int exponent = (__float_as_int (fminf (fmaxf (norm, 0x1p-100f), 0x1p102f)) >> 23) - 127;

  return __int_as_float (((exponent >> 1) - 13 + 127) << 23);
}

/* A lane's halves of a chunk, as the tensor cores take them. Each vector has two rows in the first
 * step, and then in the second. */
struct Chunk
{
  uint4 parts[4]; /* The high halves of two pairs of rows, and then the low ones. */
};

/* A warp's rows: their norms and then their chunks, part after part. A last chunk with only one
 * step has shorter vectors. */
class RowHalves
{
  char *start;
  uint32_t d;

  __device__ char *
  get_chunk (uint32_t index) const
  {
    return start + (sizeof (float) + index * sizeof (Chunk)) * CLUSTER_WARP;
  }

  __device__ bool
  is_short (uint32_t index) const
  {
    return index * CLUSTER_CHUNK + CLUSTER_STEP >= d;
  }

public:
  __device__
  RowHalves (const ClusterLaunch &launch, const Row &row)
      : start (launch.row_halves
               + (row.index - get_lane ()) * cluster_row_halves_size (launch.frame.d)),
        d (launch.frame.d)
  {
  }

  __device__ float *
  norms () const
  {
    return reinterpret_cast<float *> (start);
  }

  /* Of the lane's own row, for columns `column` and the next. */
  __device__ uint32_t &
  word (uint32_t column, bool low) const
  {
    const uint32_t lane = get_lane (), index = column / CLUSTER_CHUNK,
                   part = 2 * low + lane % QUAD / 2;
    const uint32_t vector = part * CLUSTER_WARP + lane / QUAD * QUAD + column % CLUSTER_STEP / 2;
    const uint32_t within = column % CLUSTER_CHUNK / CLUSTER_STEP * 2 + lane % 2;

    return reinterpret_cast<uint32_t *> (
        get_chunk (index))[vector * (is_short (index) ? 2 : 4) + within];
  }

  __device__ Chunk
  fetch (uint32_t index) const
  {
    Chunk chunk;

    if (is_short (index))
      for (uint32_t i = 0; i < 4; i++)
        {
          const uint2 step = __ldg (reinterpret_cast<uint2 *> (get_chunk (index)) + get_lane ()
                                    + i * CLUSTER_WARP);

          chunk.parts[i] = { step.x, step.y, 0, 0 };
        }
    else
      for (uint32_t i = 0; i < 4; i++)
        chunk.parts[i] =
            __ldg (reinterpret_cast<uint4 *> (get_chunk (index)) + get_lane () + i * CLUSTER_WARP);
    return chunk;
  }

  /* Asks the cache for about two chunks, a line for each lane. */
  __device__ void
  prefetch (uint32_t index) const
  {
    const uint32_t line = index * CLUSTER_CHUNK + get_lane ();

    if (line < cluster_row_halves_size (d) / sizeof (float))
      asm volatile("prefetch.global.L2 [%0];" ::"l"(norms () + line * CLUSTER_WARP));
  }
};

/* A task's centres, or in turn 0 those of the pass before. */
struct CentreHalves
{
  ClusterModel model;
  uint32_t panels; /* With padding. */
  float2 *terms;   /* Each centre's unit and bias. */

  CentreHalves () = default;

  __device__
  CentreHalves (const ClusterLaunch &launch, const ClusterTask &task, uint32_t turn)
      : model (cluster_get_model (launch.inputs + (turn == 0 ? task.other : task.centres),
                                  task.k + task.trials, launch.frame.d)),
        panels (cluster_pad_panels (launch.most_k)),
        terms (reinterpret_cast<float2 *> (
            launch.centre_halves
            + (2 * blockIdx.x + turn) * cluster_centre_halves_size (launch.most_k, launch.frame.d)))
  {
  }

  /* For each lane the high halves of the chunk's two steps, and then the low ones. */
  __device__ uint4 *
  chunk (uint32_t index, uint32_t panel) const
  {
    return reinterpret_cast<uint4 *> (terms + panels * CLUSTER_PANEL)
           + (size_t (index) * panels + panel) * CLUSTER_WARP;
  }
};

/* The block's centres for each turn, where they take no registers. Call it before the tally is
 * made, whose barrier completes them. */
__device__ inline const CentreHalves *
share_centres (const ClusterLaunch &launch)
{
  __shared__ CentreHalves turns[2];

  if (threadIdx.x < 2)
    turns[threadIdx.x] = CentreHalves (launch, get_task (launch), threadIdx.x);
  return turns;
}
