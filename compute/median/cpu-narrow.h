/* Lanes of 32 bits, for 8-bit images. Before including this, define VECTOR_BYTES, LANES_FUNC and
 * ROOTS (floats). */
#pragma once

#include "median/cpu-tile.h"

typedef float RealItem; /* Samples, their differences and the sums of their squares are exact. */
typedef guint32 SumItem;
typedef gint32 MaskItem;
typedef gint8 Sample; /* For the marginal median. */

#include "median/cpu-vectors.h"

#define ABOVE_ANY_SUM G_MAXUINT32
#define MOST_SPREAD 0x80000000u /* Above 64 times any distance. */

/* At 512 a float's last place is the unit of distance, so the addition does the rounding. */
LANES_FUNC Sum
to_distance (Real squares)
{
  return (Sum) (ROOTS (squares) + 512.0f) - 0x44000000;
}

/* A sum that does not fit stays at ABOVE_ANY_SUM. */
LANES_FUNC Sum
add_sums (Sum a, Sum b)
{
  return (a + b) | (Sum) (a + b < a);
}

/* Both for whole numbers below 2^31. */
LANES_FUNC Sum
to_sum (Real real)
{
  return (Sum) __builtin_convertvector(real, Mask);
}

LANES_FUNC Real
to_real (Sum sum)
{
  return __builtin_convertvector((Mask) sum, Real);
}
