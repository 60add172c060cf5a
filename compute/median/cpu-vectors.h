/* The vectors of cpu-narrow.h or cpu-wide.h. A lane is a pixel, and lanes lie along a row. */
#pragma once

#define LANES ((int) (VECTOR_BYTES / sizeof (RealItem)))

/* Any may be loaded from anywhere in an array of its items. */
#define VECTOR_OF(Item) Item __attribute__ ((vector_size (VECTOR_BYTES), aligned (1), may_alias))

typedef VECTOR_OF (RealItem) Real;
typedef VECTOR_OF (SumItem) Sum;
typedef VECTOR_OF (MaskItem) Mask;
typedef VECTOR_OF (Sample) Samples;
typedef gint32 Whole __attribute__ ((vector_size (LANES * sizeof (gint32))));

LANES_FUNC Real
magnitude (Real real)
{
  return (Real) ((Mask) real & ~(Mask) - (Real){ 0 });
}
