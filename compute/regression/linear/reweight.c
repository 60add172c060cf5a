#include "regression/linear/reweight.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/memory.h"
#include "regression/linear/middle.h"

/* A fit has settled when a step moves its fitted values by this share of the scale. The scale is at
 * a minimum after the S step, so its own error is the square of that. */
#define S_SETTLED 1e-7
#define M_SETTLED 1e-11
#define MOST_M_STEPS 2000

/* A residual or a step that is this small beside the terms that make it up is rounding. */
#define RESIDUAL_ROUNDING 1e-14
#define STEP_ROUNDING 1e-15

/* A start through two close rows can be steep enough to overflow. */
#define LARGEST_RESIDUAL 1e150

#define MOST_SCALE_STEPS 200
#define SCALE_SETTLED 1e-8 /* Newton's next step would be the square of this. */

/* Of two rows. A compiler turns comparisons of single numbers into branches, but not of these. */
typedef double Pair __attribute__ ((vector_size (16)));
typedef gint64 Mask __attribute__ ((vector_size (16)));

typedef struct
{
  const RegressionTeam *team;
  const RegressionProblem *problem;
  RegressionCandidate *candidate;
  double *residuals;
  RegressionQr *qr;
  double reach; /* Tuning × scale: a row further off has no weight. */
} Reweighting;

static void
reweighting_clear (Reweighting *self)
{
  g_free (self->residuals);
  g_free (self->qr);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reweighting, reweighting_clear)

static gboolean
allocate (Reweighting *self, GError **error)
{
  self->qr = regression_qr_new (self->problem->predictors);
  self->residuals = assay_new (double, self->problem->n, _ ("the residuals"), error);
  return self->residuals != NULL;
}

/* The last row of an odd number is paired with itself. */
static inline Pair
load_pair (const double *values, gsize i, gsize end)
{
  return (Pair){ values[i], values[i + (i + 1 < end)] };
}

static inline Pair
get_magnitudes (Pair pair)
{
  return (Pair) ((Mask) pair & G_MAXINT64);
}

static inline Pair
choose (Mask mask, Pair chosen, double otherwise)
{
  return (Pair) (((Mask) chosen & mask) | ((Mask) (Pair){ otherwise, otherwise } & ~mask));
}

static void
compute_residuals (gpointer data, gsize first, gsize end, double *off_fit)
{
  const Reweighting *self = data;
  const RegressionProblem *problem = self->problem;
  const double *coefficients = self->candidate->coefficients;
  gsize count = 0;

  for (gsize i = first; i < end; i += 2)
    {
      Pair residuals = load_pair (problem->y, i, end) - coefficients[0];
      Pair sizes = { fabs (coefficients[0]), fabs (coefficients[0]) };

      for (guint j = 0; j < problem->predictors; j++)
        {
          const Pair terms = coefficients[j + 1] * load_pair (problem->x + j * problem->n, i, end);

          residuals -= terms;
          sizes += get_magnitudes (terms);
        }

      const Pair magnitudes = get_magnitudes (residuals);

      residuals = choose (~(magnitudes <= RESIDUAL_ROUNDING * sizes), residuals, 0);
      residuals = choose (magnitudes < LARGEST_RESIDUAL, residuals, LARGEST_RESIDUAL);
      self->residuals[i] = residuals[0];
      count += residuals[0] != 0;
      if (i + 1 < end)
        {
          self->residuals[i + 1] = residuals[1];
          count += residuals[1] != 0;
        }
    }
  *off_fit = count;
}

static gboolean
update_residuals (Reweighting *self, double *off_fit, GError **error)
{
  const RegressionPass pass = { self->problem->n, compute_residuals, self, 1 };

  return regression_team_pass (self->team, &pass, off_fit, error);
}

/* max(0, 1 − t²), without a branch that the outliers would make unpredictable. */
static inline Pair
get_root_weights (Pair residuals, double inverse_reach)
{
  const Pair t = residuals * inverse_reach;

  return choose (t * t < 1, 1 - t * t, 0);
}

/* Σρ, and how fast it falls with the logarithm of the scale. */
static void
sum_losses (gpointer data, gsize first, gsize end, double *sums)
{
  const Reweighting *self = data;
  const double inverse_reach = 1 / self->reach;
  Pair totals = { 0, 0 };

  for (gsize i = first; i < end; i += 2)
    {
      const Pair roots = get_root_weights (load_pair (self->residuals, i, end), inverse_reach);
      const Pair cubes = roots * roots * roots, falls = roots * roots * (1 - roots);

      totals += (Pair){ cubes[0], falls[0] };
      if (i + 1 < end)
        totals += (Pair){ cubes[1], falls[1] };
    }
  sums[0] = (double) (end - first) - totals[0];
  sums[1] = 6 * totals[1];
}

/* Solves Σρ(r/s) = (n − p)/2 by Newton's method on log s, inside a bracket that only narrows. */
static gboolean
solve_scale (Reweighting *self, double target, GError **error)
{
  const RegressionPass pass = { self->problem->n, sum_losses, self, 2 };
  double at = log (self->candidate->scale), low = -INFINITY, high = INFINITY, longest = 1;

  for (guint i = 0; i < MOST_SCALE_STEPS; i++)
    {
      double sums[2];

      self->reach = REGRESSION_S_TUNING * exp (at);
      if (!regression_team_pass (self->team, &pass, sums, error))
        return FALSE;

      const double excess = sums[0] - target;
      double step = excess != 0 ? excess / sums[1] : 0;

      if (fabs (step) < SCALE_SETTLED)
        {
          at += step;
          break;
        }
      if (fabs (step) > longest)
        {
          step = copysign (longest, step);
          longest = MIN (2 * longest, 64);
        }
      *(excess > 0 ? &low : &high) = at;
      at = at + step > low && at + step < high ? at + step : (low + high) / 2;
    }
  self->candidate->scale = exp (at);
  return TRUE;
}

/* The candidate's scale is the first guess, unless it is 0. */
static gboolean
update_scale (Reweighting *self, GError **error)
{
  const gsize n = self->problem->n;
  const double target = (double) (n - self->problem->predictors - 1) / 2;
  RegressionMiddle middle;

  if (!update_residuals (self, &self->candidate->off_fit, error))
    return FALSE;
  if (self->candidate->off_fit <= target)
    {
      self->candidate->scale = 0;
      return TRUE;
    }
  if (self->candidate->scale == 0)
    {
      if (!regression_find_middle (self->team, self->residuals, MIN (n, 63), TRUE, &middle, error))
        return FALSE;
      self->candidate->scale = middle.upper > 0 ? 1.5 * middle.upper : 1;
    }
  return solve_scale (self, target, error);
}

static void
weigh (gconstpointer data, gsize first, gsize count, double *roots)
{
  const Reweighting *self = data;
  const double inverse_reach = 1 / self->reach;

  for (gsize i = 0; i < count; i += 2)
    {
      const Pair pair =
          get_root_weights (load_pair (self->residuals + first, i, count), inverse_reach);

      roots[i] = pair[0];
      roots[i + (i + 1 < count)] = pair[1];
    }
}

/* Fits the residuals, not y: so a term that the weighted rows leave open keeps its value. */
static gboolean
take_step (Reweighting *self, double tuning, double tolerance, gboolean *settled, GError **error)
{
  RegressionCandidate *candidate = self->candidate;
  RegressionProblem of_residuals = *self->problem;
  double step[REGRESSION_MAX_TERMS], size = 0;

  of_residuals.y = self->residuals;
  self->reach = tuning * candidate->scale;
  if (!assay_job_check (self->team->job, error)
      || !regression_qr_factor (self->qr, self->team, &of_residuals, weigh, self, error))
    return FALSE;

  regression_qr_solve (self->qr, step);
  for (guint j = 0; j < self->qr->terms; j++)
    {
      candidate->coefficients[j] += step[j];
      size += fabs (candidate->coefficients[j]) * sqrt (regression_qr_get_squares (self->qr, j, 0));
    }
  *settled = sqrt (regression_qr_get_explained (self->qr))
             <= tolerance * candidate->scale * sqrt (of_residuals.n) + STEP_ROUNDING * size;
  return TRUE;
}

gboolean
regression_reweight_s (const RegressionTeam *team, const RegressionProblem *problem, guint steps,
                       RegressionCandidate *candidate, GError **error)
{
  g_auto (Reweighting) self = { team, problem, candidate };
  gboolean settled = FALSE;

  if (!allocate (&self, error) || !update_scale (&self, error))
    return FALSE;
  for (guint i = 0; i < steps && !settled && candidate->scale > 0; i++)
    if (!take_step (&self, REGRESSION_S_TUNING, S_SETTLED, &settled, error)
        || !update_scale (&self, error))
      return FALSE;
  return TRUE;
}

gboolean
regression_reweight_m (const RegressionTeam *team, const RegressionProblem *problem,
                       RegressionCandidate *candidate, GError **error)
{
  g_auto (Reweighting) self = { team, problem, candidate };
  gboolean settled = candidate->scale == 0;
  double off_fit;

  if (!allocate (&self, error))
    return FALSE;
  for (guint i = 0; i < MOST_M_STEPS && !settled; i++)
    if (!update_residuals (&self, &off_fit, error)
        || !take_step (&self, REGRESSION_M_TUNING, M_SETTLED, &settled, error))
      return FALSE;
  return TRUE;
}
