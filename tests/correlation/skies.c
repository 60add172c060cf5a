#include "skies.h"

#include <math.h>

#include "base/random.h"
#include "base/select.h"

#define DEGREE (G_PI / 180)
#define CLUMPS 7
#define POSITIONS 9
#define LATTICE 24
#define PAIRS_TRIED 500

/* A coordinate from 0 to 1, or a little outside. */
static double
get_coordinate (SkyLayout layout, guint64 seed, gsize row, guint axis)
{
  const double even = assay_random_uniform (seed, 8 * row + axis);
  const guint64 choice = assay_random (seed, 8 * row + 3);

  switch (layout)
    {
    case SKY_CLUMPED:
      return assay_random_uniform (1, choice % CLUMPS * 3 + axis)
             + (even - 0.5) * pow (10, -(double) (choice % CLUMPS));
    case SKY_DUPLICATED:
      return assay_random_uniform (2, choice % POSITIONS * 3 + axis);
    case SKY_LATTICE:
      return floor (even * LATTICE) / LATTICE;
    default:
      return even;
    }
}

static double
get_weight (SkyWeights weights, guint64 seed, gsize row)
{
  static const double giants[] = { 1e9, 3e9, 1e30, 1e70, 1e-200 };
  const double even = assay_random_uniform (seed, 8 * row + 4);
  const int factor = (int) (assay_random (seed, 8 * row + 5) % 5) - 1;

  switch (weights)
    {
    case WEIGHTS_EQUAL:
      return 0.1;
    case WEIGHTS_GIANTS:
      return row < G_N_ELEMENTS (giants) ? giants[row] : 0.5 + even;
    case WEIGHTS_SIGNED:
      return pow (10, 2 * even) * factor;
    default:
      return pow (10, 12 * even - 6) * factor;
    }
}

static guint32
get_patch (const SkyRecipe *recipe, double across, double up, guint64 chance)
{
  const guint side = (guint) sqrt (recipe->n_patches);

  across = CLAMP (across, 0, 0.999);
  up = CLAMP (up, 0, 0.999);
  switch (recipe->patches)
    {
    case PATCHES_SQUARES:
      return (guint32) (across * side) * side + (guint32) (up * side);
    case PATCHES_SCATTERED:
      return chance % recipe->n_patches;
    default:
      return (guint32) (across * (recipe->n_patches - 1));
    }
}

CorrelationCatalogue *
make_sky (const SkyRecipe *recipe, guint64 seed)
{
  const gsize n = recipe->n;
  CorrelationCatalogue *self = g_malloc0 (sizeof *self + 6 * n * sizeof (double));
  double *x = (double *) (self + 1), *y = x + n, *z = y + n, *redshifts = z + n;
  double *weights = redshifts + n;
  guint32 *patches = (guint32 *) (weights + n);
  g_autoptr (AssayJob) job = assay_job_new (0, NULL);

  for (gsize row = 0; row < n; row++)
    {
      const double across = get_coordinate (recipe->layout, seed, row, 0);
      const double up = get_coordinate (recipe->layout, seed, row, 1);

      x[row] = 20 + across * recipe->width;
      y[row] = recipe->width < 180 ? 10 + (up - 0.5) * recipe->width
                                   : asin (CLAMP (2 * up - 1, -1, 1)) / DEGREE;
      redshifts[row] = get_coordinate (recipe->layout, seed, row, 2);
      if (recipe->weights != WEIGHTS_NONE)
        weights[row] = get_weight (recipe->weights, seed, row);
      if (recipe->n_patches > 0)
        patches[row] = get_patch (recipe, across, up, assay_random (seed, 8 * row + 6));
    }
  g_assert_true (correlation_make_vectors (job, n, x, DEGREE, y, DEGREE, x, y, z, NULL));
  *self = (CorrelationCatalogue){ n, x, y, z, redshifts, .patches = patches };
  self->weights = recipe->weights != WEIGHTS_NONE ? weights : NULL;
  return self;
}

static double
snap (const CorrelationCatalogue *sky, double edge, guint64 seed)
{
  double best = INFINITY;

  for (guint64 k = 0; k < PAIRS_TRIED; k++)
    {
      const gsize i = assay_random (seed, 2 * k) % sky->n;
      const gsize j = assay_random (seed, 2 * k + 1) % sky->n;
      const double dx = sky->x[i] - sky->x[j], dy = sky->y[i] - sky->y[j];
      const double dz = sky->z[i] - sky->z[j], squared = (dx * dx + dy * dy) + dz * dz;

      best = fabs (squared - edge) < fabs (best - edge) ? squared : best;
    }
  return seed % 2 == 0 ? best : nextafter (best, INFINITY);
}

CorrelationBins *
make_bins (const BinsRecipe *recipe, const CorrelationCatalogue *snap_to)
{
  CorrelationBins *self =
      g_malloc0 (sizeof *self + (recipe->n + recipe->n_dz + 2) * sizeof (double));
  double *edges = (double *) (self + 1), *dz_edges = edges + recipe->n + 1;

  for (guint k = 0; k <= recipe->n; k++)
    {
      const double share = (double) k / recipe->n;
      const double angle = recipe->min > 0 ? recipe->min * pow (recipe->max / recipe->min, share)
                                           : recipe->max * share;

      edges[k] = angle >= 180 ? INFINITY : correlation_squared_chord (angle * DEGREE);
      if (snap_to != NULL && angle > 0 && angle < 180)
        edges[k] = snap (snap_to, edges[k], k);
    }
  assay_sort (edges, recipe->n + 1);
  for (guint m = 1; m <= recipe->n_dz; m++)
    dz_edges[m] = m * recipe->dz_max / recipe->n_dz;
  *self = (CorrelationBins){ recipe->n, edges, recipe->n_dz, dz_edges };
  return self;
}
