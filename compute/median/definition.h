/* What the reference, the CPU path and the kernels share. */
#pragma once

#define ASSAY_MEDIAN_MAX_RADIUS 15

/* Distances are whole numbers, of which this many make one level. */
#define ASSAY_MEDIAN_UNIT 16384

typedef enum
{
  ASSAY_MEDIAN_VECTOR,
  ASSAY_MEDIAN_MARGINAL,
  ASSAY_MEDIAN_WEIGHTED,
  ASSAY_MEDIAN_FUZZY,
  ASSAY_MEDIAN_SWITCHING,
} AssayMedianMethod;

typedef enum
{
  ASSAY_MEDIAN_EUCLIDEAN,
  ASSAY_MEDIAN_MANHATTAN,
} AssayMedianNorm;

typedef enum
{
  ASSAY_BORDER_NEAREST, /* aaa|abcd */
  ASSAY_BORDER_REFLECT, /* cba|abcd */
  ASSAY_BORDER_MIRROR,  /* dcb|abcd */
} AssayMedianBorder;
