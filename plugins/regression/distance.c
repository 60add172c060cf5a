/* Robust distances for the outlier map. One predictor is measured from its median, in its median
 * deviation. Several are measured by the mean and covariance of the half of the rows that is most
 * tightly packed, the minimum covariance determinant. That is searched for on a sample of the rows,
 * by concentration steps: the nearest half gives new distances, and those a tighter half. A last
 * step takes all the rows that are then not far. */
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "figures.h"
#include "regression/linear/distributions.h"
#include "regression/linear/middle.h"
#include "regression/linear/subsample.h"

#define SAMPLE_ROWS 400
#define STARTS 30
#define STEPS 3

typedef struct
{
  const RegressionTeam *team;
  const RegressionProblem *problem;
  double *squares; /* Of the distances. */
  double spreads[REGRESSION_MAX_PREDICTORS];
  RegressionQr *qr;
  double limit;  /* Rows with a larger square are left out of the next step. */
  double factor; /* Makes the squares like χ². */
} Measuring;

static void
measure_by_spreads (gpointer data, gsize first, gsize end, double *unused)
{
  const Measuring *self = data;
  const RegressionProblem *problem = self->problem;

  for (guint j = 0; j < problem->predictors; j++)
    for (gsize i = first; i < end; i++)
      {
        const double z = problem->x[j * problem->n + i] / self->spreads[j];

        self->squares[i] += z * z;
      }
}

/* A row's leverage, less that of the mean, is proportional to its squared Mahalanobis distance. */
static void
measure_by_covariance (gpointer data, gsize first, gsize end, double *unused)
{
  const Measuring *self = data;
  const RegressionProblem *problem = self->problem;
  const double rows = regression_qr_get_squares (self->qr, 0, 0);
  double v[REGRESSION_MAX_TERMS] = { 1 };

  for (gsize i = first; i < end; i++)
    {
      for (guint j = 0; j < problem->predictors; j++)
        v[j + 1] = problem->x[j * problem->n + i];
      self->squares[i] = fmax (rows * regression_qr_get_variance (self->qr, v) - 1, 0);
    }
}

static void
take_roots (gpointer data, gsize first, gsize end, double *unused)
{
  const Measuring *self = data;

  for (gsize i = first; i < end; i++)
    self->squares[i] = sqrt (self->factor * self->squares[i]);
}

static void
weigh_near (gconstpointer data, gsize first, gsize count, double *roots)
{
  const Measuring *self = data;

  for (gsize i = 0; i < count; i++)
    roots[i] = self->squares[first + i] <= self->limit;
}

static gboolean
visit (Measuring *self, void (*func) (gpointer, gsize, gsize, double *), GError **error)
{
  return regression_team_pass (self->team, &(RegressionPass){ self->problem->n, func, self }, NULL,
                               error);
}

static gboolean
measure_from_medians (Measuring *self, const Sample *sample, GError **error)
{
  const RegressionProblem *problem = self->problem;

  for (guint j = 0; j < problem->predictors; j++)
    {
      RegressionMiddle middle;
      double min, max;

      if (!regression_find_middle (self->team, problem->x + j * problem->n, problem->n, TRUE,
                                   &middle, error))
        return FALSE;
      self->spreads[j] = MAD_TO_SIGMA * regression_middle_mean (middle);

      /* Mostly one value, as in a 0/1 column. */
      if (self->spreads[j] == 0)
        {
          sample_get_range (sample, j, &min, &max);
          self->spreads[j] = (max - min) / 2;
        }
    }
  return visit (self, measure_by_spreads, error);
}

static gboolean
is_flat (const RegressionQr *qr)
{
  return regression_qr_find_dependent (qr) < qr->terms;
}

/* Measures from the rows within the limit. If they are flat in some direction they give no
 * distances, and the old ones stay. */
static gboolean
remeasure (Measuring *self, GError **error)
{
  return regression_qr_factor (self->qr, self->team, self->problem, weigh_near, self, error)
         && (is_flat (self->qr) || visit (self, measure_by_covariance, error));
}

/* Takes the rows whose square is within `medians` times the median one. */
static gboolean
concentrate (Measuring *self, double medians, GError **error)
{
  RegressionMiddle middle;

  if (!regression_find_middle (self->team, self->squares, self->problem->n, FALSE, &middle, error))
    return FALSE;
  self->limit = medians * middle.upper;
  return remeasure (self, error);
}

/* The logarithm of the covariance's determinant. */
static double
get_volume (const RegressionQr *qr)
{
  double volume = 0;

  for (guint j = 1; j < qr->terms; j++)
    volume += log (regression_qr_get_squares (qr, j, j) / regression_qr_get_squares (qr, 0, 0));
  return volume;
}

static gboolean
try_start (Measuring *self, guint64 seed, GError **error)
{
  for (gsize i = 0; i < self->problem->n; i++)
    self->squares[i] = 1;
  for (guint k = 0; k < self->qr->terms + 1; k++)
    self->squares[(gsize) (assay_random_uniform (seed, k) * self->problem->n)] = 0;
  self->limit = 0;
  if (!remeasure (self, error))
    return FALSE;
  for (guint step = 0; step < STEPS && !is_flat (self->qr); step++)
    if (!concentrate (self, 1, error))
      return FALSE;
  return TRUE;
}

/* Measures from the tightest half that the starts lead to, unless every half is flat. */
static gboolean
measure_from_tightest (Measuring *self, GError **error)
{
  RegressionProblem few;
  g_autofree double *values = regression_take_rows (self->problem, SAMPLE_ROWS, 0, &few);
  g_autofree RegressionQr *qr = regression_qr_new (few.predictors);
  double squares[SAMPLE_ROWS], least = INFINITY;
  Measuring trial = { self->team, &few, squares, .qr = qr };

  for (guint start = 0; start < STARTS; start++)
    {
      if (!try_start (&trial, start + 1, error))
        return FALSE;
      if (!is_flat (qr) && get_volume (qr) < least)
        {
          least = get_volume (qr);
          memcpy (self->qr->r, qr->r, sizeof (double) * (qr->terms + 1) * (qr->terms + 1));
        }
    }
  return least == INFINITY || visit (self, measure_by_covariance, error);
}

gboolean
distance_find (const RegressionTeam *team, const Sample *sample, double *distances, GError **error)
{
  const RegressionProblem *problem = &sample->problem;
  g_autofree RegressionQr *qr = regression_qr_new (problem->predictors);
  Measuring self = { team, problem, distances, .qr = qr, .factor = 1 };
  RegressionMiddle middle;

  if (!measure_from_medians (&self, sample, error))
    return FALSE;
  if (problem->predictors == 1)
    return visit (&self, take_roots, error);

  const double usual = regression_chi_square_quantile (0.5, problem->predictors);
  const double far = regression_chi_square_quantile (0.975, problem->predictors);

  if (!measure_from_tightest (&self, error) || !concentrate (&self, 1, error)
      || !concentrate (&self, far / usual, error)
      || !regression_find_middle (team, distances, problem->n, FALSE, &middle, error))
    return FALSE;
  self.factor = middle.upper > 0 ? usual / middle.upper : 1;
  return visit (&self, take_roots, error);
}
