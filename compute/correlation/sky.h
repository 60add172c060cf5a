/* Catalogues of points on the sky, and the bins in which their separations are counted. */
#pragma once

#include "engine/job.h"

#define CORRELATION_MAX_ROWS ((gsize) 1 << 30)
#define CORRELATION_MAX_BINS 1024        /* Of separation. */
#define CORRELATION_MAX_DZ_BINS 1024     /* Of redshift difference. */
#define CORRELATION_MAX_PAIR_CELLS 4096  /* The product of the two. */
#define CORRELATION_MAX_TRIANGLE_BINS 32 /* On a side. */
#define CORRELATION_MAX_PATCHES 4096

/* It owns none of its arrays. Every value is finite. */
typedef struct
{
  gsize n;
  const double *x, *y, *z; /* Unit vectors. */
  const double *redshifts; /* Needed if the bins have `dz_edges`. */
  const double *weights;   /* NULL for weights of 1. */
  const guint32 *patches;  /* Needed if the bins have `n_patches`, and each below that. */
} CorrelationCatalogue;

/* It owns none of its arrays. Edges never fall; equal ones make an empty bin. */
typedef struct
{
  guint n;
  const double *edges; /* n + 1 squared chords, from correlation_squared_chord(). */

  guint n_dz;             /* 0 if redshifts play no part. Only for pairs. */
  const double *dz_edges; /* n_dz + 1, evenly spaced from 0. */

  guint n_patches; /* 0 without a jackknife. Only for pairs. */
} CorrelationBins;

/* (2 sin (angle / 2))², of an angle in radians. The last edge of bins that reach 180° is to be
 * INFINITY instead. */
double correlation_squared_chord (double angle);

/* Fills in the unit vectors of `n` positions, on the job's threads. `ra_unit` and `dec_unit` are
 * the radians in a unit of each. `x` may be the array `ra`, and `y` the array `dec`. */
gboolean correlation_make_vectors (AssayJob *job, gsize n, const double *ra, double ra_unit,
                                   const double *dec, double dec_unit, double *x, double *y,
                                   double *z, GError **error);

/* Pairs in separation bin k and redshift bin m are in cell k·n_dz + m. */
gsize correlation_pair_cells (const CorrelationBins *bins);

/* Triangles have a cell for each bin1 ≤ bin2 ≤ bin3, in lexicographic order. */
gsize correlation_triangle_cells (guint n_bins);

/* The cell of three sides' bins, given in any order. */
gsize correlation_triangle_cell (guint n_bins, guint a, guint b, guint c);
