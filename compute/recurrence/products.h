/* The Euclidean filter for tensor cores, which takes d² as |v|² + |w|² - 2 v·w. Here v is a vector
 * of the x side and w one of the y side, both less the centres and in a unit that keeps them within
 * length 1. Every factor is split into two halves of 16 bits, so that a cell is one sum of
 * n = 3K + 4 products for K components. It stands for s (d² - m), where m is the middle of the
 * test's interval and s a scale that each v has for itself.
 *
 * Why that is exact. The terms add up in size to at most s ((|v| + |w|)² + m), which is at most
 * s (5|v|² + 5d² + m). Splitting loses under 2^-21 of that. A sum in single precision loses under
 * 2^-22 of it for each term, in any order and however it rounds. Together that is the `error`
 * below, with room for the rounding of the definition's doubles.
 *
 * A half below 2^-14 may be taken as 0. With the gains of gpu-products.cu, that loses at most
 * s (2^-25 K |v| + 2^-26) + 0.27.
 *
 * So with s at most 1.7 over the margin, the sum is above -2 if d² is at least the interval's lower
 * end, and below 2 if it is at most its upper end. */
#pragma once

#include "recurrence/tile.h"

/* A step is 16 products. With more, a thread's factors no longer fit its registers. */
#define RECURRENCE_MOST_STEPS 10

/* For 0, the filter does not apply. Few counts are used, since each needs its own kernel. */
ASSAY_SHARED uint32_t
recurrence_product_steps (const RecurrenceEmbedding *embedding)
{
  const uint32_t components = recurrence_components (embedding);
  const uint32_t steps = (3 * components + 4 + 15) / 16;

  if (embedding->norm != RECURRENCE_EUCLIDEAN || components < 2 || steps > RECURRENCE_MOST_STEPS)
    return 0;
  return steps > 4 ? steps + steps % 2 : steps;
}

/* No two vectors are as far apart as 3, so a longer distance need not be told from that. */
ASSAY_SHARED double
recurrence_in_product_units (const RecurrenceTest *test, double measure)
{
  return fmin (fmax (measure, 0.0) * test->unit * test->unit, 9.0);
}

ASSAY_SHARED double
recurrence_product_middle (const RecurrenceTest *test)
{
  return (recurrence_in_product_units (test, test->low)
          + recurrence_in_product_units (test, test->high))
         / 2;
}

/* |v|² or |w|² */
ASSAY_SHARED double
recurrence_product_square (const RecurrenceEmbedding *embedding, const RecurrenceTest *test,
                           const RecurrenceSide *side, uint32_t vector)
{
  double square = 0;

  for (uint32_t m = 0; m < embedding->dimension; m++)
    for (uint32_t c = 0; c < embedding->columns; c++)
      {
        const double v =
            recurrence_test_deviation (embedding, test, side, vector, m, c) * test->unit;

        square += v * v;
      }
  return square;
}

/* How far from the middle d² must be to be certain, if |v|² is `square`. */
ASSAY_SHARED double
recurrence_product_margin (const RecurrenceEmbedding *embedding, const RecurrenceTest *test,
                           double square)
{
  const double k = recurrence_components (embedding), error = 0x1p-22 * (3 * k + 4 + 3);
  const double high = recurrence_in_product_units (test, test->high);

  return high - recurrence_product_middle (test) + error * (5 * square + 6 * high)
         + 0x1p-25 * k * sqrt (square) + 0x1p-26;
}
