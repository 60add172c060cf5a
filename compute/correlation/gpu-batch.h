/* What gpu.c hands to the kernels. */
#pragma once

#include "correlation/task.h"

/* A box and a group with floats for their distances from the centre of the box or tile. Those in
 * redshift are in widths of a bin. */
typedef struct __attribute__ ((aligned (16)))
{
  double centre[CORRELATION_AXES];
  float half[CORRELATION_AXES];
  CorrelationWeight weight;
  float radius;
  uint32_t n;
} CorrelationRoughBox;

typedef struct
{
  CorrelationRoughBox box, tiles[CORRELATION_TILE];
  float points[CORRELATION_GROUP][CORRELATION_AXES];
} CorrelationRoughGroup;

/* The pairs between two tiles. */
typedef struct __attribute__ ((aligned (8)))
{
  uint32_t bins;  /* A bit for each that has pairs. */
  uint16_t pairs; /* In them all. */
  bool whole;     /* All pairs are in one bin, and it has no layer. */
} CorrelationLink;

/* A link's pairs in one bin: for each point at its start a mask of those at its end, and back. */
typedef struct
{
  uint32_t rows[CORRELATION_TILE], columns[CORRELATION_TILE];
} CorrelationLayer;

/* A tile's weights, as tile.h and gpu-digits.h take them. */
typedef struct __attribute__ ((aligned (16)))
{
  CorrelationWeight choices[CORRELATION_SCALES];
  uint32_t digits[4][8][2];
} CorrelationScales;

/* Every pointer, also in the task, is to device memory. */
typedef struct
{
  CorrelationTask task;
  const CorrelationRoughGroup *rough_first, *rough_last;
  double dz_scale;
  const CorrelationUnit *units;
  uint32_t n_units;
  char *partials;

  /* For triangles, a warp has one tile of a unit's first group, and of the second so many. */
  uint32_t strip;

  /* For triangles, one cube of each unit at a time. */
  uint32_t cube_side;
  CorrelationLink *links;    /* [units][3][side][side] */
  CorrelationLayer *layers;  /* [units][3][side][side][bins] */
  CorrelationScales *scales; /* With weights, [units][3][side]. */
} CorrelationBatch;

ASSAY_SHARED_BODY uint32_t
correlation_warps_per_unit (uint32_t strip)
{
  return CORRELATION_GROUP / strip;
}

#ifdef __cplusplus
extern "C"
{
#endif

  /* Each gives a cudaError_t. `dz_scale` is 0 without redshifts. */
  int correlation_launch_roughen (const CorrelationGroups *groups, uint32_t n, double dz_scale,
                                  CorrelationRoughGroup *rough, void *stream);

  /* They fill in the partials. All is whole numbers, so the order of the atomics changes nothing.
   */
  int correlation_launch_pairs (const CorrelationBatch *batch, void *stream);
  int correlation_launch_triangles (const CorrelationBatch *batch, void *stream);

#ifdef __cplusplus
}
#endif
