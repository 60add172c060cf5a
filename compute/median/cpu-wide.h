/* Lanes of doubles, which hold whole numbers. Before including this, define VECTOR_BYTES,
 * LANES_FUNC and ROOTS (floats). */
#pragma once

#include "median/cpu-tile.h"

typedef double RealItem;
typedef double SumItem;
typedef gint64 MaskItem;
typedef gint16 Sample; /* For the marginal median. */

#include "median/cpu-vectors.h"

#define ABOVE_ANY_SUM G_MAXDOUBLE
#define MOST_SPREAD G_MAXUINT64

typedef float Floats __attribute__ ((vector_size (LANES * sizeof (float))));

/* At 2^52 a double's last place is 1, so the addition does the rounding. */
LANES_FUNC Sum
to_distance (Real squares)
{
  const Floats roots = ROOTS (__builtin_convertvector(squares, Floats)) * MEDIAN_UNIT;

  return __builtin_convertvector(roots, Sum) + 0x1p52 - 0x1p52;
}

LANES_FUNC Sum
add_sums (Sum a, Sum b)
{
  return a + b;
}

LANES_FUNC Sum
to_sum (Real real)
{
  return real;
}

LANES_FUNC Real
to_real (Sum sum)
{
  return sum;
}
