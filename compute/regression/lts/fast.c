/* The plan of FAST-LTS: which candidates meet which rows, and which go on. */
#include "regression/lts/fast.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"

#define MOST_SUBSETS 10000
#define SAMPLES 5
#define FINALISTS 10
#define MOST_LEVELS 5

/* A candidate is ranked by the objective that its last step finds, so this is after two refits. */
#define TRIAL_STEPS 3

/* In which a candidate settles, however many rows there are, unless the objective is flat. */
#define USUAL_STEPS 20

/* What one problem does in one stage. */
typedef struct
{
  gsize sets, rows; /* Each set is a sample of so many rows, unless that is all of them. */
  guint32 steps;
  gsize keep; /* Of each set's candidates. 0 ends the plan with a choice. */
} Level;

typedef struct
{
  Level levels[MOST_LEVELS];
  gsize n_levels;
  gsize first_set, first_candidate;
  gsize entrants;  /* To its next level. */
  gsize first_fit; /* Of those, among the survivors. */
} Plan;

typedef struct
{
  const RegressionBatch *batch;
  gsize p;
  Plan *plans;
  double *spares, *survivors;

  /* Of the stage in hand. */
  gsize depth;
  LtsSet *sets;
  double *samples;
  LtsStage stage;
} Search;

static void
clear_stage (Search *self)
{
  g_clear_pointer (&self->sets, g_free);
  g_clear_pointer (&self->samples, g_free);
  g_clear_pointer (&self->stage.candidates, g_free);
  g_clear_pointer (&self->stage.coefficients, g_free);
}

static void
search_clear (Search *self)
{
  clear_stage (self);
  g_free (self->plans);
  g_free (self->spares);
  g_free (self->survivors);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Search, search_clear)

/* 0 if there are too many to try. */
static gsize
count_subsets (gsize n, gsize p)
{
  gsize subsets = 1;

  for (gsize k = 1; k <= p && subsets <= MOST_SUBSETS; k++)
    subsets = subsets * (n - p + k) / k;
  return subsets <= MOST_SUBSETS ? subsets : 0;
}

gsize
lts_count_starts (gsize n, gsize p, gsize starts)
{
  return count_subsets (n, p) > 0 ? count_subsets (n, p) : MAX (starts, 1);
}

static Plan
make_plan (gsize n, gsize p, gsize starts)
{
  const gsize small = MAX (300, 10 * p), large = 40 * small;
  Plan plan = { .entrants = lts_count_starts (n, p, starts) };

  if (n > 2 * small)
    {
      plan.levels[plan.n_levels++] =
          (Level){ MIN (SAMPLES, plan.entrants), small, TRIAL_STEPS, FINALISTS };
      plan.levels[plan.n_levels++] = (Level){ 1, MIN (SAMPLES * small, n), TRIAL_STEPS, FINALISTS };
    }
  /* Settling on very many rows takes a hundred steps or so, and only the best is worth them. */
  if (n > 4 * large)
    {
      plan.levels[plan.n_levels++] = (Level){ 1, large, LTS_UNTIL_SETTLED, FINALISTS };
      plan.levels[plan.n_levels++] = (Level){ 1, n, TRIAL_STEPS, 1 };
    }
  plan.levels[plan.n_levels++] = (Level){ 1, n, LTS_UNTIL_SETTLED, 0 };
  return plan;
}

static double
estimate_level (const Plan *plan, gsize depth, gsize starts)
{
  const Level *level = &plan->levels[depth];
  const double rows = (double) level->rows;
  const gsize candidates = depth == 0 ? starts : level[-1].sets * level[-1].keep;
  const double to_settle = MIN (1.5 * cbrt (rows), USUAL_STEPS);

  return (double) candidates * rows
         * (level->steps == LTS_UNTIL_SETTLED ? to_settle : level->steps);
}

double
lts_estimate_visits (gsize n, gsize p, gsize starts)
{
  const Plan plan = make_plan (n, p, starts);
  double visits = 0;

  for (gsize depth = 0; depth < plan.n_levels; depth++)
    visits += estimate_level (&plan, depth, plan.entrants);
  return visits;
}

static LtsSet
get_whole_set (const RegressionProblem *problem)
{
  return (LtsSet){ problem->x, problem->y, .n = problem->n, .h = problem->h };
}

/* A sample may lack the few rows in which a 0/1 predictor is 1. Starts then take them from here. */
static gboolean
find_spare_rows (const Search *self, AssayJob *job, gsize index, double *echelon, GError **error)
{
  const gsize p = self->p;
  const LtsSet set = get_whole_set (&self->batch->problems[index]);
  double *spare = self->spares + index * p * (p + 1);

  lts_echelon_clear (echelon, p);
  for (gsize row = 0, rank = 0; row < set.n && rank < p; row++)
    {
      if (row % 256 == 0 && !assay_job_check (job, error))
        return FALSE;
      if (!lts_echelon_add (echelon, p, &set, row))
        continue;
      for (gsize column = 0; column <= p; column++)
        *spare++ = lts_get_cell (&set, p, row, column);
      rank++;
    }
  return TRUE;
}

static gboolean
make_plans (Search *self, AssayJob *job, GError **error)
{
  const RegressionBatch *batch = self->batch;
  const char *what = _ ("the starts of FAST-LTS");
  const gsize p = self->p;
  g_autofree double *echelon = assay_new (double, lts_algebra_size (p), what, error);

  self->plans = g_new0 (Plan, batch->n);
  self->spares =
      echelon ? assay_alloc (batch->n * p, (p + 1) * sizeof (double), what, error) : NULL;
  self->survivors =
      self->spares ? assay_alloc (batch->n * SAMPLES * FINALISTS, p * sizeof (double), what, error)
                   : NULL;
  if (self->survivors == NULL)
    return FALSE;

  for (gsize i = 0; i < batch->n; i++)
    {
      self->plans[i] = make_plan (batch->problems[i].n, p, batch->starts);
      self->plans[i].first_fit = i * SAMPLES * FINALISTS;
      if (!find_spare_rows (self, job, i, echelon, error))
        return FALSE;
    }
  return TRUE;
}

/* One row from each of so many equal stretches, so that sorted data are sampled evenly. */
static void
take_sample (LtsSet *set, gsize p, gsize rows, double *values)
{
  for (gsize i = 0; i < rows; i++)
    {
      const gsize first = i * set->n / rows, end = (i + 1) * set->n / rows;
      const gsize row = first + assay_random (set->seed, i) % MAX (end - first, 1);

      for (gsize column = 1; column <= p; column++)
        values[(column - 1) * rows + i] = lts_get_cell (set, p, row, column);
    }
  set->h = MAX ((set->h * rows + set->n - 1) / set->n, p + 1);
  set->n = rows;
  set->x = values;
  set->y = values + (p - 1) * rows;
}

/* NULL once the problem is fitted. */
static const Level *
get_level (const Search *self, gsize index)
{
  const Plan *plan = &self->plans[index];

  return self->depth < plan->n_levels ? &plan->levels[self->depth] : NULL;
}

/* Gives the end of the samples that it has taken. */
static double *
enter_problem (Search *self, gsize index, double *samples)
{
  const RegressionProblem *problem = &self->batch->problems[index];
  const Plan *plan = &self->plans[index];
  const Level *level = get_level (self, index);
  const gsize p = self->p;

  for (gsize s = 0; s < level->sets; s++)
    {
      LtsSet *set = &self->sets[plan->first_set + s];

      *set = get_whole_set (problem);
      set->seed = assay_random (problem->seed, self->depth * SAMPLES + s);
      set->spare = self->spares + index * p * (p + 1);
      set->every_subset = count_subsets (problem->n, p) > 0;
      if (level->rows < problem->n)
        {
          take_sample (set, p, level->rows, samples);
          samples += level->rows * p;
        }
    }
  for (gsize c = 0; c < plan->entrants; c++)
    self->stage.candidates[plan->first_candidate + c] =
        (LtsCandidate){ INFINITY, plan->first_set + c * level->sets / plan->entrants,
                        self->depth == 0 ? c : LTS_STARTED, level->steps };
  if (self->depth > 0)
    memcpy (self->stage.coefficients + plan->first_candidate * p,
            self->survivors + plan->first_fit * p, plan->entrants * p * sizeof (double));
  return samples;
}

static gboolean
make_stage (Search *self, double *work, GError **error)
{
  const RegressionBatch *batch = self->batch;
  const char *what = _ ("the starts of FAST-LTS");
  const gsize p = self->p, fit_size = p * sizeof (double);
  gsize sets = 0, candidates = 0, rows = 0;

  for (gsize i = 0; i < batch->n; i++)
    {
      const Level *level = get_level (self, i);
      const gsize n = batch->problems[i].n;
      Plan *plan = &self->plans[i];

      if (level == NULL)
        continue;
      plan->first_set = sets;
      plan->first_candidate = candidates;
      sets += level->sets;
      candidates += plan->entrants;
      rows += level->rows < n ? level->sets * level->rows : 0;
      *work += estimate_level (plan, self->depth, plan->entrants)
               / lts_estimate_visits (n, p, batch->starts);
    }

  clear_stage (self);
  self->sets = g_new0 (LtsSet, sets + 1);
  self->stage = (LtsStage){ p, self->sets, .n_candidates = candidates };
  self->stage.candidates = assay_new (LtsCandidate, candidates, what, error);
  self->stage.coefficients =
      self->stage.candidates ? assay_alloc (candidates, fit_size, what, error) : NULL;
  self->samples = self->stage.coefficients ? assay_alloc (rows, fit_size, what, error) : NULL;

  double *samples = self->samples;
  for (gsize i = 0; samples != NULL && i < batch->n; i++)
    if (get_level (self, i) != NULL)
      samples = enter_problem (self, i, samples);
  return samples != NULL;
}

/* Keeps the best of each set. Those with one objective have met, and need not all go on. */
static void
keep_best (Search *self, Plan *plan, gsize keep)
{
  const LtsCandidate *candidates = self->stage.candidates;
  const gsize p = self->p, stop = plan->first_candidate + plan->entrants;

  plan->entrants = 0;
  for (gsize first = plan->first_candidate, end = first; first < stop; first = end)
    {
      double passed = -1;

      while (end < stop && candidates[end].set == candidates[first].set)
        end++;
      for (gsize kept = 0; kept < keep; kept++)
        {
          gsize best = end;

          for (gsize c = first; c < end; c++)
            if (candidates[c].objective > passed
                && (best == end || candidates[c].objective < candidates[best].objective))
              best = c;
          if (best == end)
            break;
          passed = candidates[best].objective;
          memcpy (self->survivors + (plan->first_fit + plan->entrants++) * p,
                  self->stage.coefficients + best * p, p * sizeof (double));
        }
    }
}

static void
choose (const Search *self, gsize index)
{
  const RegressionProblem *problem = &self->batch->problems[index];
  const Plan *plan = &self->plans[index];
  const gsize p = self->p;
  const LtsCandidate *candidates = self->stage.candidates + plan->first_candidate;
  const double *fits = self->stage.coefficients + plan->first_candidate * p;
  RegressionFit *fit = &self->batch->fits[index];
  gsize best = 0;

  for (gsize c = 1; c < plan->entrants; c++)
    if (candidates[c].objective < candidates[best].objective)
      best = c;

  const double limit = lts_tie_limit (
      fmax (candidates[best].objective, lts_get_noise (problem->y, problem->n, problem->h)));
  for (gsize c = 0; c < plan->entrants; c++)
    if (candidates[c].objective <= limit && lts_precedes (fits + c * p, fits + best * p, p))
      best = c;

  fit->intercept = fits[best * p];
  memcpy (fit->slopes, fits + best * p + 1, (p - 1) * sizeof (double));
  fit->objective = candidates[best].objective;
  fit->exact = FALSE;
}

gboolean
lts_fit_fast (AssayJob *job, const RegressionBatch *batch, LtsConcentrate concentrate,
              GError **error)
{
  g_auto (Search) self = { batch, batch->problems[0].predictors + 1 };

  if (!make_plans (&self, job, error))
    return FALSE;

  for (;; self.depth++)
    {
      double work = 0;

      if (!make_stage (&self, &work, error))
        return FALSE;
      if (self.stage.n_candidates == 0)
        return TRUE;
      if (!concentrate (job, &self.stage, work, error))
        return FALSE;

      for (gsize i = 0; i < batch->n; i++)
        {
          const Level *level = get_level (&self, i);

          if (level != NULL && level->keep > 0)
            keep_best (&self, &self.plans[i], level->keep);
          else if (level != NULL)
            choose (&self, i);
        }
    }
}
