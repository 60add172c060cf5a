/* From each group's fit to its residuals, scale and outliers, and to the least-squares fits. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/memory.h"
#include "regression/linear/middle.h"
#include "study.h"

/* A residual below this share of the terms that make it up is rounding. */
#define ROUNDING 1e-11

#define SECONDS_PER_VALUE 1e-8

/* The arrays of coefficients in an outcome. */
#define LISTS_IN_OUTCOME 9

typedef struct
{
  const Study *study;
  const Sample *sample;
  const RegressionTeam *team;
  double *fitted, *residuals;
  guint64 *flags;

  /* A row is flagged beyond both `limit` and its floor: ROUNDING × (its size + `usual_size`). */
  double limit, usual_size;
  double *sizes; /* NULL takes them all as `usual_size`. */
} Judging;

enum
{
  SQUARES,
  LARGEST_SIZE,
};

enum
{
  FLAGGED,
  ON_FIT,
};

/* Gives the row's fitted value, and its size: the sum of the magnitudes of y and the terms. */
static inline double
predict (const Sample *sample, gsize row, double *size)
{
  const RegressionProblem *problem = &sample->problem;
  double fitted = sample->fit.intercept;

  *size = fabs (problem->y[row]);
  for (guint j = 0; j < problem->predictors; j++)
    {
      const double term = sample->fit.slopes[j] * problem->x[j * problem->n + row];

      fitted += term;
      *size += fabs (term);
    }
  return fitted;
}

static void
find_residuals (gpointer data, gsize first, gsize end, double *totals)
{
  const Judging *self = data;
  const Sample sample = *self->sample;
  const double centre = sample.centres[sample.problem.predictors];
  double squares = 0, largest = 0, size;

  for (gsize i = first; i < end; i++)
    {
      const double fitted = predict (&sample, i, &size), residual = sample.problem.y[i] - fitted;

      self->fitted[i] = fitted + centre;
      self->residuals[i] = residual;
      squares += residual * residual;
      largest = MAX (largest, size);
    }
  totals[SQUARES] = squares;
  totals[LARGEST_SIZE] = largest;
}

static void
merge_residuals (gpointer data, double *total, const double *partial)
{
  total[SQUARES] += partial[SQUARES];
  total[LARGEST_SIZE] = MAX (total[LARGEST_SIZE], partial[LARGEST_SIZE]);
}

static void
find_sizes (gpointer data, gsize first, gsize end, double *unused)
{
  const Judging *self = data;

  for (gsize i = first; i < end; i++)
    predict (self->sample, i, &self->sizes[i]);
}

static void
flag_rows (gpointer data, gsize first, gsize end, double *counts)
{
  const Judging self = *(const Judging *) data;
  gsize flagged = 0, on_fit = 0;

  for (gsize i = first; i < end; i++)
    {
      const double size = self.sizes != NULL ? self.sizes[i] : self.usual_size;
      const double distance = fabs (self.residuals[i]);
      const gsize off_fit = distance > ROUNDING * (size + self.usual_size);
      const gsize flag = off_fit & (distance > self.limit);

      self.flags[i] = flag;
      flagged += flag;
      on_fit += 1 - off_fit;
    }
  counts[FLAGGED] = flagged;
  counts[ON_FIT] = on_fit;
}

static gboolean
find_scale (const Judging *self, double squares, Outcome *outcome, GError **error)
{
  const Method *method = self->study->method;
  const RegressionProblem *problem = &self->sample->problem;
  RegressionMiddle middle;

  if (method_has_h (method) && problem->h < problem->n)
    method_get_scales (method, problem, outcome->objective, &outcome->raw_scale, &outcome->scale);
  else if (method->criterion == CRITERION_SCALE)
    outcome->scale = self->sample->fit.scale;
  else if (method->criterion == CRITERION_SQUARES || method->criterion == CRITERION_TRIMMED)
    outcome->scale = sqrt (squares / (double) (problem->n - problem->predictors - 1));
  else if (regression_find_middle (self->team, self->residuals, problem->n, TRUE, &middle, error))
    outcome->scale = MAD_TO_SIGMA * regression_middle_mean (middle);
  else
    return FALSE;
  return TRUE;
}

/* How many rows must lie on the fit for it to be an exact fit. */
static gsize
count_for_exact_fit (const Judging *self)
{
  const RegressionProblem *problem = &self->sample->problem;

  if (method_has_h (self->study->method))
    return problem->h;
  return self->study->method->criterion == CRITERION_SQUARES ? problem->n : problem->n / 2 + 1;
}

/* Rows at the centre have no size, but the intercept's rounding is in their residuals too. Where
 * they are the majority, the smallest of the others stands for the usual. */
static double
get_usual_size (const double *sizes, gsize n, double median)
{
  double least = median;

  for (gsize i = 0; i < n && median == 0; i++)
    if (sizes[i] > 0 && (least == 0 || sizes[i] < least))
      least = sizes[i];
  return least;
}

static gboolean
flag_with_floors (Judging self, Outcome *outcome, GError **error)
{
  const gsize n = self.sample->problem.n;
  const RegressionPass flagging = { n, flag_rows, &self, 2 };
  g_autofree double *sizes = assay_new (double, n, _ ("the residuals"), error);
  RegressionMiddle middle;
  double counts[2];

  self.sizes = sizes;
  if (sizes == NULL
      || !regression_team_pass (self.team, &(RegressionPass){ n, find_sizes, &self }, NULL, error)
      || !regression_find_middle (self.team, sizes, n, FALSE, &middle, error))
    return FALSE;
  self.usual_size = get_usual_size (sizes, n, regression_middle_mean (middle));
  if (!regression_team_pass (self.team, &flagging, counts, error))
    return FALSE;

  outcome->exact_fit = counts[ON_FIT] >= count_for_exact_fit (&self);
  if (outcome->exact_fit)
    {
      outcome->objective = isnan (outcome->objective) ? NAN : 0;
      outcome->raw_scale = isnan (outcome->raw_scale) ? NAN : 0;
      outcome->scale = self.limit = 0;
      if (!regression_team_pass (self.team, &flagging, counts, error))
        return FALSE;
    }
  outcome->outliers = (gsize) counts[FLAGGED];
  return TRUE;
}

/* First with a floor that no row's exceeds. In noisy data even that decides nothing, and then the
 * rows' own floors, which take another median, are not needed. */
static gboolean
flag_outliers (Judging *self, double largest_size, Outcome *outcome, GError **error)
{
  const RegressionPass flagging = { self->sample->problem.n, flag_rows, self, 2 };
  double counts[2];

  self->limit = self->study->cutoff * outcome->scale;
  self->usual_size = largest_size;
  if (!regression_team_pass (self->team, &flagging, counts, error))
    return FALSE;
  outcome->outliers = (gsize) counts[FLAGGED];

  return (self->limit >= ROUNDING * 2 * largest_size && counts[ON_FIT] < count_for_exact_fit (self))
         || flag_with_floors (*self, outcome, error);
}

static double
estimate (gconstpointer data, gsize index)
{
  const Study *study = data;

  return 5e-6 + SECONDS_PER_VALUE * study->samples.items[index].problem.n * (study->predictors + 1);
}

static gboolean
judge_group (gpointer data, gsize index, const RegressionTeam *team, GError **error)
{
  const Study *study = data;
  const Sample *sample = &study->samples.items[index];
  Outcome *outcome = &study->outcomes[index];
  const gsize n = sample->problem.n, first = outcome->first;
  Judging self = {
    study, sample, team, study->fitted + first, study->residuals + first, study->flags + first
  };
  const RegressionPass pass = { n, find_residuals, &self, 2, merge_residuals };
  double totals[2];

  if (sample->refusal != NOT_REFUSED)
    {
      for (gsize i = 0; i < n; i++)
        {
          self.fitted[i] = self.residuals[i] = NAN;
          self.flags[i] = ASSAY_COUNT_MISSING;
        }
      return TRUE;
    }

  sample_uncentre (sample, sample->fit.intercept, sample->fit.slopes, outcome->estimates);
  outcome->objective = sample->fit.objective;
  return regression_team_pass (team, &pass, totals, error)
         && find_scale (&self, totals[SQUARES], outcome, error)
         && flag_outliers (&self, totals[LARGEST_SIZE], outcome, error)
         && ordinary_fit (&outcome->ols, team, sample, NULL, n, error)
         && ordinary_fit (&outcome->rls, team, sample, self.flags, n - outcome->outliers, error);
}

static gboolean
allocate_outcomes (Study *study, GError **error)
{
  const gsize p = study->predictors + 1, count = study->samples.n * LISTS_IN_OUTCOME * p;
  double *next = study->outcome_numbers = assay_new (double, count, _ ("the fits"), error);

  if (next == NULL)
    return FALSE;
  for (gsize i = 0; i < count; i++)
    next[i] = NAN;

  for (gsize g = 0; g < study->samples.n; g++, next += LISTS_IN_OUTCOME * p)
    study->outcomes[g] = (Outcome){
      .first = study->outcomes[g].first,
      .estimates = next,
      .objective = NAN,
      .raw_scale = NAN,
      .scale = NAN,
      .ols = { next + p, next + 2 * p, next + 3 * p, NAN, NAN },
      .rls = { next + 4 * p, next + 5 * p, next + 6 * p, NAN, NAN },
      .low = next + 7 * p,
      .high = next + 8 * p,
    };
  return TRUE;
}

static gboolean
allocate_rows (Study *study, GError **error)
{
  const char *unit = study_takes_log (study, study->predictors)
                         ? NULL
                         : assay_column_get_unit (study->params->y.items[0]);

  study->fitted = assay_new (double, study->n, _ ("the residuals"), error);
  if (study->fitted == NULL)
    return FALSE;
  study->fitted_column = assay_column_new_numbers ("fitted", unit, study->fitted, study->n);

  study->residuals = assay_new (double, study->n, _ ("the residuals"), error);
  if (study->residuals == NULL)
    return FALSE;
  study->residual_column = assay_column_new_numbers ("residual", unit, study->residuals, study->n);

  study->flags = assay_new (guint64, study->n, _ ("the residuals"), error);
  if (study->flags == NULL)
    return FALSE;
  study->flag_column = assay_column_new_counts ("outlier", study->flags, study->n);
  return TRUE;
}

gboolean
judge_fits (Study *study, GError **error)
{
  const RegressionTasks tasks = { study->samples.n, estimate, judge_group, study };

  return allocate_outcomes (study, error) && allocate_rows (study, error)
         && regression_team_share (&study->team, &tasks, error);
}
