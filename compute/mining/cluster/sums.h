/* Exact sums on the host: grids that suit the rows, and the way back from digits to doubles. */
#pragma once

#include "mining/cluster/definition.h"
#include "mining/rows.h"

typedef struct
{
  ClusterGrid cells;    /* Holds any working value exactly. */
  ClusterGrid weighted; /* For a group's weighted sums, and its weights. */
  ClusterGrid measures; /* Holds any D exactly, its root, and a warp's total. */
} ClusterGrids;

/* `centres`, `k` of them, are those that may lie outside the rows' bounds. Fails if D could
 * overflow. */
gboolean cluster_grids_init (ClusterGrids *self, const MiningRows *rows, const double *centres,
                             gsize k, GError **error);

/* The limbs of a sum lie `stride` apart. */
static inline void
cluster_sum_add (ClusterGrid grid, gint64 *sum, gsize stride, double x)
{
  for (guint limb = 0; x != 0 && limb < grid.limbs; limb++)
    sum[limb * stride] += cluster_take_digit (&x, cluster_grid_rounder (grid, limb));
}

/* Adds CLUSTER_WARP values, which it overwrites. */
ASSAY_SHARED_BODY void
cluster_sum_add_warp (ClusterGrid grid, gint64 *sum, double *values)
{
#pragma GCC unroll 5
  for (guint half = CLUSTER_WARP / 2; half > 0; half /= 2)
    for (guint i = 0; i < half; i++)
      values[i] += values[i + half];
  cluster_sum_add (grid, sum, 1, values[0]);
}

/* The sum over `divisor`, rounded once but for 2^-100 of the terms. So equal values have that very
 * value for their mean. */
double cluster_sum_divide (ClusterGrid grid, const gint64 *sum, gsize stride, double divisor);

static inline double
cluster_sum_get (ClusterGrid grid, const gint64 *sum)
{
  return cluster_sum_divide (grid, sum, 1, 1);
}

/* A fuzzy centre's sums are d weighted columns and then the weight, limb after limb, all multiplied
 * by a gain. This raises the gain if the weight is too faint for the grid, and the sums must then
 * be made again. */
gboolean cluster_sum_raise_gain (ClusterGrid grid, const gint64 *sums, gsize d, double *gain);

/* Moves a fuzzy centre to its weighted mean, if it has any weight. */
void cluster_sum_move_fuzzy (ClusterGrid grid, const gint64 *sums, const MiningRows *rows,
                             double *centre);
