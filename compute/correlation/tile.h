/* What the CPU and the GPU share. A sorted catalogue is groups of tiles of neighbouring points.
 * The boxes around two tiles bound the separations between them, which settles most pairs at once.
 * A tile has a point for each bit of a mask, and for each lane of a warp. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "correlation/sum.h"

#define CORRELATION_TILE ((size_t) 32) /* Points in a tile, and tiles in a group. */
#define CORRELATION_GROUP (CORRELATION_TILE * CORRELATION_TILE)

#define CORRELATION_REDSHIFT 3 /* The axis after x, y and z. */
#define CORRELATION_AXES 4
#define CORRELATION_MANY_PATCHES UINT16_MAX
#define CORRELATION_MANY_GRADES INT16_MAX

typedef struct
{
  double low[CORRELATION_AXES], high[CORRELATION_AXES];
  CorrelationWeight weight; /* Of all the points of a tile or a group. */
  uint32_t n;               /* Points. They fill the tiles of a group from the start. */
  uint16_t patch;           /* Tiles and groups lie in one. */
  int16_t exponent;         /* Of its grade of weights, likewise. */
} CorrelationBox;

/* Its tiles follow it in memory. Each is x, y, z, and perhaps redshifts and weights, a column at a
 * time. Spare places repeat the tile's first point. */
typedef struct
{
  CorrelationBox box, tiles[CORRELATION_TILE];
  char to_whole_cache_lines[48];
} CorrelationGroup;

typedef struct
{
  char *data;
  uint32_t columns;
  bool weighted; /* Weights are the last column. */
} CorrelationGroups;

typedef struct
{
  const CorrelationBox *box;
  const double *points;
  const CorrelationWeight *weights; /* NULL for weights of 1. */
} CorrelationTile;

ASSAY_SHARED_BODY size_t
correlation_group_size (const CorrelationGroups *groups)
{
  return sizeof (CorrelationGroup) + groups->columns * CORRELATION_GROUP * sizeof (double);
}

ASSAY_SHARED_BODY CorrelationGroup *
correlation_get_group (const CorrelationGroups *groups, size_t index)
{
  return (CorrelationGroup *) (groups->data + index * correlation_group_size (groups));
}

ASSAY_SHARED_BODY uint32_t
correlation_count_tiles (const CorrelationGroup *group)
{
  return (group->box.n + CORRELATION_TILE - 1) / CORRELATION_TILE;
}

ASSAY_SHARED_BODY CorrelationTile
correlation_get_tile (const CorrelationGroups *groups, const CorrelationGroup *group,
                      uint32_t index)
{
  const double *points = (const double *) (group + 1) + CORRELATION_TILE * groups->columns * index;
  const CorrelationTile tile = { &group->tiles[index], points,
                                 groups->weighted ? (const CorrelationWeight *) points
                                                        + CORRELATION_TILE * (groups->columns - 1)
                                                  : NULL };

  return tile;
}

ASSAY_SHARED_BODY double
correlation_get_coordinate (const CorrelationTile *tile, uint32_t axis, size_t i)
{
  return tile->points[axis * CORRELATION_TILE + i];
}

ASSAY_SHARED_BODY CorrelationWeight
correlation_get_weight (const CorrelationTile *tile, size_t i)
{
  return tile->weights != NULL ? tile->weights[i] : 1;
}

/* The definition's d², between point `i` of `a` and point `j` of `b`. */
ASSAY_SHARED_BODY double
correlation_separation (const CorrelationTile *a, size_t i, const CorrelationTile *b, size_t j)
{
  const double dx = correlation_get_coordinate (a, 0, i) - correlation_get_coordinate (b, 0, j);
  const double dy = correlation_get_coordinate (a, 1, i) - correlation_get_coordinate (b, 1, j);
  const double dz = correlation_get_coordinate (a, 2, i) - correlation_get_coordinate (b, 2, j);

  return (dx * dx + dy * dy) + dz * dz;
}

ASSAY_SHARED_BODY double
correlation_redshift_gap (const CorrelationTile *a, size_t i, const CorrelationTile *b, size_t j)
{
  return fabs (correlation_get_coordinate (a, CORRELATION_REDSHIFT, i)
               - correlation_get_coordinate (b, CORRELATION_REDSHIFT, j));
}

/* The float filter. Points a and b are taken from the centre of a's tile and rounded to floats, and
 * d² − t is formed as |a|² + (|b|² − t) − 2a·b, or with t taken off last. With u = 2⁻²⁴ and
 * R ≥ |a| + |b|, rounding the points costs 2uR², the squares 3uR², and t and five sums 6uR² more
 * (a t above R² adds less than it adds to the distance from 0). So a result farther from 0 than
 * this band, 16uR², has the sign that the definition gives. The last term covers underflow. */
ASSAY_SHARED_BODY float
correlation_band (float frame_squared, float b_squared)
{
  /* With A ≥ |a|, R² = 17A² + 17|b|²/16 will do. It needs no root, and is tight for a far b. */
  return 0x1.1p-20F * b_squared + (0x1.1p-16F * frame_squared + 0x1p-120F);
}

ASSAY_SHARED_BODY double
correlation_greater (double a, double b)
{
  return a > b ? a : b;
}

ASSAY_SHARED_BODY double
correlation_centre (const CorrelationBox *box, uint32_t axis)
{
  return box->low[axis] / 2 + box->high[axis] / 2;
}

/* From the centre as it was rounded. */
ASSAY_SHARED_BODY double
correlation_half_width (const CorrelationBox *box, uint32_t axis)
{
  const double centre = correlation_centre (box, axis);

  return correlation_greater (box->high[axis] - centre, centre - box->low[axis]);
}

/* Of the sphere around a box on the sky. */
ASSAY_SHARED_BODY double
correlation_squared_radius (const CorrelationBox *box)
{
  double squared = 0;

  for (uint32_t axis = 0; axis < 3; axis++)
    squared += correlation_half_width (box, axis) * correlation_half_width (box, axis);
  return squared;
}

/* Masks. */

ASSAY_SHARED_BODY uint32_t
correlation_first_bits (uint32_t n)
{
  return n >= CORRELATION_TILE ? UINT32_MAX : (1U << n) - 1;
}

/* Clears the lowest bit that is set, and gives its place. */
ASSAY_SHARED_BODY uint32_t
correlation_take_bit (uint32_t *bits)
{
#ifdef __CUDA_ARCH__
  const uint32_t place = __ffs (*bits) - 1;
#else
  const uint32_t place = __builtin_ctz (*bits);
#endif

  *bits &= *bits - 1;
  return place;
}

/* The points of `columns` that pair with point `row` of `rows`. In one tile, only later ones do. */
ASSAY_SHARED_BODY uint32_t
correlation_get_partners (const CorrelationBox *rows, uint32_t row, const CorrelationBox *columns,
                          bool same)
{
  const uint32_t all = correlation_first_bits (columns->n) & -(uint32_t) (row < rows->n);

  return same ? all & (UINT32_MAX - 1) << row : all;
}

/* A tile's scales hold the weight of every choice from each four of its points. */
#define CORRELATION_SCALES ((size_t) 128)

ASSAY_SHARED_BODY CorrelationWeight
correlation_make_scale (const CorrelationTile *tile, uint32_t index)
{
  CorrelationWeight sum = 0;

  for (uint32_t bit = 0; bit < 4; bit++)
    if (index >> bit & 1)
      sum += correlation_get_weight (tile, index / 16 * 4 + bit);
  return sum;
}

/* The weight of the points in a mask. */
ASSAY_SHARED_BODY CorrelationWeight
correlation_weigh (const CorrelationWeight *scales, uint32_t mask)
{
  return scales[mask & 15] + scales[16 + (mask >> 4 & 15)] + scales[32 + (mask >> 8 & 15)]
         + scales[48 + (mask >> 12 & 15)] + scales[64 + (mask >> 16 & 15)]
         + scales[80 + (mask >> 20 & 15)] + scales[96 + (mask >> 24 & 15)]
         + scales[112 + (mask >> 28)];
}
