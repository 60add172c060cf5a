/* Weights are whole numbers on a binary scale (grades.h), and their products are added without
 * rounding. So no sum depends on the order of its terms, or on the way to them. */
#pragma once

#include <stdint.h>

#include "base/shared.h"

/* A weight is at most 2 to this power, so that of a whole group fits too. */
#define CORRELATION_WEIGHT_BITS 52

typedef int64_t CorrelationWeight;
typedef __int128 CorrelationProduct;

/* In two's complement, the lowest word first. It holds the triangles between any three groups. */
#define CORRELATION_SUM_WORDS 3
typedef struct
{
  uint64_t words[CORRELATION_SUM_WORDS];
} CorrelationSum;

ASSAY_SHARED_BODY CorrelationSum
correlation_make_sum (CorrelationProduct upper, uint64_t lowest)
{
  const CorrelationSum sum = { { lowest, (uint64_t) upper, (uint64_t) (upper >> 64) } };

  return sum;
}

ASSAY_SHARED_BODY CorrelationSum
correlation_widen (CorrelationProduct product)
{
  return correlation_make_sum (product >> 64, (uint64_t) product);
}

ASSAY_SHARED_BODY CorrelationProduct
correlation_multiply (CorrelationWeight a, CorrelationWeight b)
{
  return (CorrelationProduct) a * b;
}

ASSAY_SHARED_BODY CorrelationSum
correlation_multiply_again (CorrelationProduct product, CorrelationWeight weight)
{
  /* With a lower word of either sign, both steps are single multiplications. */
  const int64_t low = (int64_t) product, high = (int64_t) (product >> 64) + (low < 0);
  const CorrelationProduct lower = correlation_multiply (low, weight);

  return correlation_make_sum (correlation_multiply (high, weight) + (lower >> 64),
                               (uint64_t) lower);
}

ASSAY_SHARED_BODY CorrelationSum
correlation_add (CorrelationSum a, CorrelationSum b)
{
  const unsigned __int128 of_b = (unsigned __int128) b.words[1] << 64 | b.words[0];
  const unsigned __int128 lower = ((unsigned __int128) a.words[1] << 64 | a.words[0]) + of_b;
  const CorrelationSum sum = { { (uint64_t) lower, (uint64_t) (lower >> 64),
                                 a.words[2] + b.words[2] + (lower < of_b) } };

  return sum;
}
