/* Centres samples, refuses those that no line suits, and fits the others as one batch. */
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/select.h"
#include "regression/linear/middle.h"
#include "study.h"

/* Between these distances from the median, sums of squares neither overflow nor vanish. */
#define WIDEST 1e100
#define NARROWEST 1e-100

#define SECONDS_PER_VALUE 1.5e-8

typedef struct
{
  const Study *study;
  Samples *samples;
  FillFunc fill;
  gpointer data;
} Preparing;

typedef struct
{
  double *values;
  double centre;
} Centring;

/* What centring learns of a variable. */
enum
{
  LEAST,
  GREATEST,
  AT_CENTRE,
  AT_GREATEST,
  N_FACTS,
};

gboolean
samples_init (Samples *self, gsize n, guint predictors, GError **error)
{
  const gsize each = 2 * predictors + 1;

  self->items = assay_new (Sample, n, _ ("the fits"), error);
  if (self->items == NULL)
    return FALSE;
  self->numbers = assay_new (double, (n * each), _ ("the fits"), error);
  if (self->numbers == NULL)
    return FALSE;

  self->n = n;
  for (gsize i = 0; i < n; i++)
    {
      self->items[i].problem.predictors = predictors;
      self->items[i].fit.slopes = self->numbers + i * each;
      self->items[i].centres = self->numbers + i * each + predictors;
    }
  return TRUE;
}

void
samples_clear (Samples *self)
{
  g_free (self->items);
  g_free (self->values);
  g_free (self->numbers);
}

void
sample_place (Sample *self, double *values, gsize rows, guint64 seed)
{
  const guint predictors = self->problem.predictors;

  self->problem =
      (RegressionProblem){ rows, predictors, values, values + predictors * rows, 0, seed };
  self->values = values;
  self->refusal = NOT_REFUSED;
  self->fit = (RegressionFit){ NAN, self->fit.slopes, NAN, FALSE, NAN, NAN, NAN };
}

void
sample_uncentre (const Sample *self, double intercept, const double *slopes, double *estimates)
{
  const guint predictors = self->problem.predictors;
  double shift = self->centres[predictors];

  for (guint j = 0; j < predictors; j++)
    {
      shift = fma (-slopes[j], self->centres[j], shift);
      estimates[j + 1] = slopes[j] + 0.0;
    }
  estimates[0] = intercept + shift + 0.0;
}

void
sample_get_range (const Sample *self, guint variable, double *min, double *max)
{
  const double *values = self->values + variable * self->problem.n;
  double least = 0, greatest = 0;

  for (gsize i = 0; i < self->problem.n; i++)
    {
      least = MIN (least, values[i]);
      greatest = MAX (greatest, values[i]);
    }
  *min = least;
  *max = greatest;
}

static void
centre_block (gpointer data, gsize first, gsize end, double *facts)
{
  const Centring self = *(const Centring *) data;
  double least = 0, greatest = 0;
  gsize at_centre = 0, at_greatest = 0;

  for (gsize i = first; i < end; i++)
    {
      const double value = self.values[i] - self.centre + 0.0;

      self.values[i] = value;
      least = MIN (least, value);
      greatest = MAX (greatest, value);
      at_centre += value == 0;
    }
  for (gsize i = first; i < end; i++)
    at_greatest += self.values[i] == greatest;

  facts[LEAST] = least;
  facts[GREATEST] = greatest;
  facts[AT_CENTRE] = at_centre;
  facts[AT_GREATEST] = at_greatest;
}

static void
merge_facts (gpointer data, double *total, const double *facts)
{
  if (facts[GREATEST] > total[GREATEST])
    total[AT_GREATEST] = 0;
  if (facts[GREATEST] >= total[GREATEST])
    total[AT_GREATEST] += facts[AT_GREATEST];
  total[LEAST] = MIN (total[LEAST], facts[LEAST]);
  total[GREATEST] = MAX (total[GREATEST], facts[GREATEST]);
  total[AT_CENTRE] += facts[AT_CENTRE];
}

static gboolean
centre (Sample *self, guint variable, const RegressionTeam *team, double *facts, GError **error)
{
  const gsize n = self->problem.n;
  Centring centring = { self->values + variable * n };
  const RegressionPass pass = { n, centre_block, &centring, N_FACTS, merge_facts };
  RegressionMiddle middle;

  if (!regression_find_middle (team, centring.values, n, FALSE, &middle, error))
    return FALSE;
  self->centres[variable] = centring.centre = middle.lower;
  return regression_team_pass (team, &pass, facts, error);
}

/* Whether one value occurs h times: it is the middle one, or all its copies are on one side. */
static gboolean
has_repeats (double *values, gsize n, gsize h)
{
  if (n < h)
    return FALSE;

  const gsize half = n / 2;
  const double middle = assay_select (values, n, half);
  gsize copies = 0;

  for (gsize i = 0; i < n; i++)
    copies += values[i] == middle;
  return copies >= h || has_repeats (values, half, h)
         || has_repeats (values + half + 1, n - half - 1, h);
}

static gboolean
check_shared_x (Sample *self, const double *facts, GError **error)
{
  const RegressionProblem *problem = &self->problem;

  /* Half the rows or more that are equal take in the lower median, or are the whole upper half. */
  gboolean shared = MAX (facts[AT_CENTRE], facts[AT_GREATEST]) >= problem->h;

  if (!shared && 2 * problem->h < problem->n)
    {
      g_autofree double *copy = assay_new (double, problem->n, _ ("the rows"), error);

      if (copy == NULL)
        return FALSE;
      memcpy (copy, problem->x, problem->n * sizeof (double));
      shared = has_repeats (copy, problem->n, problem->h);
    }
  self->culprit = 0;
  self->refusal = shared ? REFUSED_SHARED_X : NOT_REFUSED;
  return TRUE;
}

static gboolean
check_collinear (Sample *self, const RegressionTeam *team, GError **error)
{
  g_autofree RegressionQr *qr = regression_qr_new (self->problem.predictors);

  if (!regression_qr_factor (qr, team, &self->problem, NULL, NULL, error))
    return FALSE;

  const guint term = regression_qr_find_dependent (qr);
  self->culprit = term - 1;
  self->refusal = term < qr->terms ? REFUSED_COLLINEAR : NOT_REFUSED;
  return TRUE;
}

/* Also sets h. */
static Refusal
check_size (const Study *study, RegressionProblem *problem)
{
  const gsize p = problem->predictors + 1;

  if (problem->n < method_get_fewest_rows (study->method, p))
    return REFUSED_TOO_FEW;
  if (!method_has_h (study->method))
    return NOT_REFUSED;

  problem->h = study->params->h != ASSAY_UNSET ? (gsize) study->params->h
                                               : method_get_usual_h (study->method, problem->n, p);
  return problem->h > p && problem->h <= problem->n ? NOT_REFUSED : REFUSED_H;
}

static Refusal
check_spread (const double *facts, gboolean is_predictor)
{
  const double reach = MAX (facts[GREATEST], -facts[LEAST]);

  if (reach == 0)
    return is_predictor ? REFUSED_CONSTANT : NOT_REFUSED;
  return reach >= NARROWEST && reach <= WIDEST ? NOT_REFUSED : REFUSED_RANGE;
}

static double
estimate (gconstpointer data, gsize index)
{
  const RegressionProblem *problem = &((const Preparing *) data)->samples->items[index].problem;

  return SECONDS_PER_VALUE * (problem->n + 16) * problem->predictors * 2;
}

static gboolean
prepare (gpointer data, gsize index, const RegressionTeam *team, GError **error)
{
  const Preparing *self = data;
  Sample *sample = &self->samples->items[index];
  const guint predictors = sample->problem.predictors;
  double facts[REGRESSION_MAX_TERMS][N_FACTS];

  if (self->fill != NULL && !self->fill (self->data, index, team, error))
    return FALSE;

  sample->refusal = check_size (self->study, &sample->problem);
  for (guint v = 0; v <= predictors && sample->refusal == NOT_REFUSED; v++)
    {
      if (!centre (sample, v, team, facts[v], error))
        return FALSE;
      sample->culprit = v;
      sample->refusal = check_spread (facts[v], v < predictors);
    }

  if (sample->refusal != NOT_REFUSED)
    return TRUE;
  if (predictors > 1)
    return check_collinear (sample, team, error);
  return !method_has_h (self->study->method) || check_shared_x (sample, facts[0], error);
}

gboolean
samples_fit (const Study *study, Samples *self, FillFunc fill, gpointer data, GError **error)
{
  Preparing preparing = { study, self, fill, data };
  const RegressionTasks tasks = { self->n, estimate, prepare, &preparing };
  g_autofree RegressionProblem *problems =
      assay_new (RegressionProblem, self->n, _ ("the fits"), error);
  g_autofree RegressionFit *fits =
      problems != NULL ? assay_new (RegressionFit, self->n, _ ("the fits"), error) : NULL;
  RegressionBatch batch = { problems, fits, 0, study->params->starts };

  if (fits == NULL || !regression_team_share (&study->team, &tasks, error))
    return FALSE;

  for (gsize i = 0; i < self->n; i++)
    if (self->items[i].refusal == NOT_REFUSED)
      {
        problems[batch.n] = self->items[i].problem;
        fits[batch.n++] = self->items[i].fit;
      }
  assay_job_advance (study->team.job, self->n - batch.n);
  if (batch.n > 0 && !regression_fit_batch (study->team.job, study->method->fit, &batch, error))
    return FALSE;

  for (gsize i = 0, taken = 0; i < self->n; i++)
    if (self->items[i].refusal == NOT_REFUSED)
      self->items[i].fit = fits[taken++];
  return TRUE;
}
