/* What the reference, the CPU path and the kernels share. */
#pragma once

#define MEDIAN_MAX_RADIUS 15

/* Distances are whole numbers, of which this many make one level. */
#define MEDIAN_UNIT 16384

typedef enum
{
  MEDIAN_VECTOR,
  MEDIAN_MARGINAL,
  MEDIAN_WEIGHTED,
  MEDIAN_FUZZY,
  MEDIAN_SWITCHING,
} MedianMethod;

typedef enum
{
  MEDIAN_EUCLIDEAN,
  MEDIAN_MANHATTAN,
} MedianNorm;

typedef enum
{
  ASSAY_BORDER_NEAREST, /* aaa|abcd */
  ASSAY_BORDER_REFLECT, /* cba|abcd */
  ASSAY_BORDER_MIRROR,  /* dcb|abcd */
} MedianBorder;
