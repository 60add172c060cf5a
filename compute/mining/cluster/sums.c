#include "mining/cluster/sums.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/error.h"

#define LEAST_EXPONENT (-1074)

/* Leaves room to add the squares of any table. */
#define GREATEST_VALUE 1e140

/* The weighted grid goes this much deeper than the cells, which leaves all the digits of a mean
 * whose weight is not faint. */
#define WEIGHTED_DEPTH 64
#define FAINT_WEIGHT 0x1p-30
#define GREATEST_GAIN 0x1p900

/* For `n` terms below 2^high, in units of 2^low. */
static ClusterGrid
make_grid (int low, int high, gsize n)
{
  const int width = MIN (50, 62 - (int) g_bit_storage (n));

  low = MAX (low, LEAST_EXPONENT);

  const int limbs = MAX ((high - low + width - 1) / width, 1);

  return (ClusterGrid){ low + (limbs - 1) * width, width, limbs };
}

/* Of the power of two above `x`. */
static int
get_exponent (double x)
{
  int exponent;

  frexp (x, &exponent);
  return exponent;
}

/* No working value of the column lies between this and 0. A difference from the shift is at least
 * half the spacing of the doubles there. */
static double
get_least (const MiningRows *rows, const MiningColumn *c)
{
  if (!rows->scaled)
    return c->least;
  if (c->unit == 0)
    return INFINITY;
  return MAX ((c->shift != 0 ? fabs (c->shift) : c->least) / c->unit * 0x1p-55, 0x1p-1074);
}

gboolean
cluster_grids_init (ClusterGrids *self, const MiningRows *rows, const double *centres, gsize k,
                    GError **error)
{
  double least = INFINITY, most = 0, reach = 1;

  for (gsize j = 0; j < rows->d; j++)
    {
      const MiningColumn *c = &rows->columns[j];

      least = MIN (least, get_least (rows, c));
      most = MAX (most, fabs (mining_rows_to_working (rows, j, c->min)));
      most = MAX (most, fabs (mining_rows_to_working (rows, j, c->max)));
      if (most > GREATEST_VALUE)
        return assay_fail (error, ASSAY_ERROR_INPUT,
                           _ ("Column “%s” has values beyond 1e140, whose squares cannot be added. "
                              "Use --scale or, if they stand for gaps, list them in --missing."),
                           assay_column_get_name (c->column));
    }
  for (gsize i = 0; i < k * rows->d; i++)
    {
      if (!(fabs (centres[i]) <= GREATEST_VALUE))
        return assay_fail (error, ASSAY_ERROR_INPUT,
                           _ ("Centre %zu has a value that is missing or beyond 1e140."),
                           i / rows->d + 1);
      reach = MAX (reach, fabs (centres[i]));
    }
  reach = 2 * MAX (reach, most);

  const int low = get_exponent (MIN (least, most)) - 53, high = get_exponent (most);

  self->cells = make_grid (low, high, rows->total);
  self->weighted =
      make_grid (MIN (low, -53) - WEIGHTED_DEPTH, MAX (high, 1) + get_exponent (CLUSTER_GROUP),
                 rows->total / CLUSTER_GROUP + 1);
  self->measures =
      make_grid (LEAST_EXPONENT, get_exponent (2 * CLUSTER_WARP * reach * reach * (double) rows->d),
                 rows->total);
  return TRUE;
}

static inline void
add_to_pair (double *high, double *low, double x)
{
  const double sum = *high + x, part = sum - *high;

  *low += (*high - (sum - part)) + (x - part);
  *high = sum;
}

double
cluster_sum_divide (ClusterGrid grid, const gint64 *sum, gsize stride, double divisor)
{
  double high = 0, low = 0;

  for (guint limb = 0; limb < grid.limbs; limb++)
    {
      const gint64 digits = sum[limb * stride];

      if (digits == 0)
        continue;

      const double rounder = cluster_grid_rounder (grid, limb);
      const double unit = cluster_from_bits (cluster_to_bits (rounder) + 1) - rounder;
      const double most = (double) digits;

      add_to_pair (&high, &low, most * unit);
      low += (double) (digits - (gint64) most) * unit;
    }

  const double quotient = (high + low) / divisor;

  return quotient + (fma (-quotient, divisor, high) + low) / divisor;
}

gboolean
cluster_sum_raise_gain (ClusterGrid grid, const gint64 *sums, gsize d, double *gain)
{
  const double weight = cluster_sum_divide (grid, sums + d, d + 1, 1);

  if (weight >= FAINT_WEIGHT || *gain >= GREATEST_GAIN)
    return FALSE;
  *gain *= weight > 0x1p-80 ? ldexp (1, -get_exponent (weight)) : 0x1p79;
  return TRUE;
}

void
cluster_sum_move_fuzzy (ClusterGrid grid, const gint64 *sums, const MiningRows *rows,
                        double *centre)
{
  const gsize d = rows->d;
  const double weight = cluster_sum_divide (grid, sums + d, d + 1, 1);

  for (gsize j = 0; j < d && weight > 0; j++)
    {
      const double mean = cluster_sum_divide (grid, sums + j, d + 1, weight);

      /* Rounding must not take the centre off a constant column. */
      centre[j] = CLAMP (mean, mining_rows_to_working (rows, j, rows->columns[j].min),
                         mining_rows_to_working (rows, j, rows->columns[j].max));
    }
}
