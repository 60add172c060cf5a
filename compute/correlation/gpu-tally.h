/* A block's counts and sums of pairs, in shared memory. It counts by slots, so that a pair out of
 * range needs no test: it goes to the rim. Copies keep the lanes out of each other's way. A block
 * meets at most 2²¹ pairs, so 32 bits hold its counts and 128 its sums. */
#pragma once

#include "correlation/gpu-warp.h"

constexpr uint32_t PRODUCT_WORDS = sizeof (CorrelationProduct) / sizeof (uint32_t);

struct TallyShape
{
  uint32_t counts, sums; /* In a copy. With no room for sums, they go straight to the partial. */
  uint32_t copies;

  __host__ __device__ uint32_t
  count_words () const
  {
    return copies * (counts + PRODUCT_WORDS * sums);
  }
};

/* Odd sizes put the copies of a cell in different banks. */
static inline TallyShape
shape_tally (const CorrelationTask &task, size_t most_bytes)
{
  const size_t useful_bytes = task.weighted ? 16 << 10 : 4 << 10;
  TallyShape shape = { (task.separation.n + 2) * (task.dz.n + 1) | 1,
                       task.weighted ? task.cells | 1 : 0, TILE };

  while (shape.copies > 1 && shape.count_words () * sizeof (uint32_t) > useful_bytes)
    shape.copies /= 2;
  if (shape.count_words () * sizeof (uint32_t) > most_bytes)
    shape.sums = 0;
  return shape;
}

template <bool WEIGHTED> struct Tally
{
  const CorrelationBatch &batch;
  const TallyShape &shape;
  uint32_t unit;
  uint32_t *words;

  __device__ uint32_t
  get_copy () const
  {
    return get_lane () & (shape.copies - 1);
  }

  __device__ uint32_t *
  get_count (uint32_t copy, uint32_t slot, uint32_t dz_slot) const
  {
    return &words[copy * shape.counts + (dz_slot - 1) * (batch.task.separation.n + 2) + slot];
  }

  __device__ uint32_t *
  get_sum_word (uint32_t copy, uint32_t cell, uint32_t word) const
  {
    return &words[shape.copies * (shape.counts + word * shape.sums) + copy * shape.sums + cell];
  }

  __device__ void
  add_weight (uint32_t slot, uint32_t dz_slot, CorrelationWeight a, CorrelationWeight b) const
  {
    if (!WEIGHTED || !correlation_is_bin (&batch.task.separation, slot)
        || dz_slot > batch.task.dz.n)
      return;

    const uint32_t cell = correlation_pair_cell (&batch.task, slot, dz_slot);
    const CorrelationProduct product = correlation_multiply (a, b);
    if (shape.sums == 0)
      {
        add_atomically (get_sums (batch, unit), cell, correlation_widen (product));
        return;
      }

    uint32_t carry = 0;
#pragma unroll
    for (uint32_t i = 0; i < PRODUCT_WORDS; i++)
      {
        const uint32_t word = product >> 32 * i;

        carry =
            get_carry (atomicAdd (get_sum_word (get_copy (), cell, i), word + carry), word, carry);
      }
  }

  /* `n` pairs, of weight a·b together. They may be fewer than none. */
  __device__ void
  add (uint32_t slot, uint32_t dz_slot, int n, CorrelationWeight a, CorrelationWeight b) const
  {
    atomicAdd (get_count (get_copy (), slot, dz_slot), n);
    add_weight (slot, dz_slot, a, b);
  }

  /* Lanes that add 1 to one word are served together, so they need no copies. */
  __device__ void
  add_one (uint32_t slot, uint32_t dz_slot, CorrelationWeight a, CorrelationWeight b) const
  {
    atomicAdd (get_count (0, slot, min (dz_slot, batch.task.dz.n + 1)), 1);
    add_weight (slot, dz_slot, a, b);
  }

  __device__ CorrelationProduct
  add_copies (uint32_t cell) const
  {
    unsigned __int128 sum = 0;

    for (uint32_t copy = 0; copy < shape.copies; copy++)
#pragma unroll
      for (uint32_t word = 0; word < PRODUCT_WORDS; word++)
        sum += (unsigned __int128) *get_sum_word (copy, cell, word) << 32 * word;
    return sum;
  }

  __device__ void
  hand_in (uint32_t cell) const
  {
    uint32_t n = 0;

    for (uint32_t copy = 0; copy < shape.copies; copy++)
      n += *get_count (copy, cell / batch.task.dz.n + 1, cell % batch.task.dz.n + 1);
    if (n == 0)
      return;
    atomicAdd (&get_counts (batch, unit)[cell], n);
    if (WEIGHTED && shape.sums > 0)
      add_atomically (get_sums (batch, unit), cell, correlation_widen (add_copies (cell)));
  }
};
