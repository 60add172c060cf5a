/* The search of the S step, after Salibian-Barrera and Yohai (2006). */
#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "regression/linear/linear.h"
#include "regression/linear/reweight.h"
#include "regression/linear/subsample.h"

#define FINALISTS 8
#define MOST_S_STEPS 500

/* The starts of a problem with more than twice this many rows are judged on this many. */
#define SAMPLE_ROWS 1000

/* A start passes over rows that add nothing to its rank, but not for ever. */
#define DRAWS_PER_TERM 64

/* What is left of a sum is taken as 0 below this share of its terms. */
#define CANCELLED 1e-9

typedef struct
{
  const RegressionProblem *problem;
  RegressionProblem sample;
  gsize n_starts;
  RegressionCandidate *starts;
  const RegressionCandidate **twins; /* For each start, an earlier one with its fit, or NULL. */
  RegressionCandidate finalists[FINALISTS];
} Search;

/* Rows (1, x, y) in echelon form: each is 0 in the pivot columns of those before it. */
typedef struct
{
  guint terms, rank;
  guint pivots[REGRESSION_MAX_TERMS];
  double rows[REGRESSION_MAX_TERMS][REGRESSION_MAX_TERMS + 1];
} Echelon;

static gsize
count_sample_rows (gsize n)
{
  return n > (gsize) 2 * SAMPLE_ROWS ? SAMPLE_ROWS : n;
}

static double
estimate_step (gsize n, guint predictors)
{
  return regression_ols_estimate (n, predictors, 1, 0).cpu_seconds + 1e-8 * n;
}

AssayCost
regression_mm_estimate (gsize n, guint predictors, gsize problems, gsize starts)
{
  const double on_sample = estimate_step (count_sample_rows (n), predictors);

  return (AssayCost){
    problems * ((2.0 * starts + 50 * FINALISTS) * on_sample + 60 * estimate_step (n, predictors)),
    INFINITY
  };
}

/* Keeps the row if it is independent of those so far. The pivot is where it cancelled least, which
 * does not depend on the columns' units. */
static void
offer_row (Echelon *self, const RegressionProblem *problem, gsize index)
{
  double *row = self->rows[self->rank];
  double sizes[REGRESSION_MAX_TERMS + 1], best = CANCELLED;

  for (guint j = 0; j <= self->terms; j++)
    {
      row[j] = j == 0            ? 1
               : j < self->terms ? problem->x[(j - 1) * problem->n + index]
                                 : problem->y[index];
      sizes[j] = fabs (row[j]);
    }
  for (guint k = 0; k < self->rank; k++)
    {
      const double factor = row[self->pivots[k]] / self->rows[k][self->pivots[k]];

      for (guint j = 0; j <= self->terms; j++)
        {
          row[j] -= factor * self->rows[k][j];
          sizes[j] += fabs (factor * self->rows[k][j]);
        }
      row[self->pivots[k]] = 0;
    }

  guint pivot = self->terms;
  for (guint j = 0; j < self->terms; j++)
    if (fabs (row[j]) <= CANCELLED * sizes[j])
      row[j] = 0;
    else if (fabs (row[j]) > best * sizes[j])
      {
        best = fabs (row[j]) / sizes[j];
        pivot = j;
      }
  if (pivot < self->terms)
    self->pivots[self->rank++] = pivot;
}

/* The fit through p random rows of full rank, so that 0/1 predictors waste no start. */
static void
draw_start (const RegressionProblem *problem, guint64 seed, double *coefficients)
{
  Echelon echelon;
  const guint terms = problem->predictors + 1;

  echelon.terms = terms;
  echelon.rank = 0;
  for (guint draw = 0; draw < DRAWS_PER_TERM * terms && echelon.rank < terms; draw++)
    offer_row (&echelon, problem, assay_random (seed, draw) % problem->n);

  memset (coefficients, 0, terms * sizeof (double));
  for (guint k = echelon.rank; k-- > 0;)
    {
      const double *row = echelon.rows[k];
      double rest = row[terms];

      for (guint j = 0; j < terms; j++)
        rest -= row[j] * coefficients[j];
      coefficients[echelon.pivots[k]] = rest / row[echelon.pivots[k]];
    }
}

static double
estimate_draw (gconstpointer data, gsize index)
{
  const Search *self = data;

  return 5e-8 + 1e-9 * pow (self->problem->predictors + 1, 3);
}

static gboolean
draw_one (gpointer data, gsize index, const RegressionTeam *team, GError **error)
{
  const Search *self = data;

  draw_start (self->problem, assay_random (self->problem->seed, index + 1),
              self->starts[index].coefficients);
  return TRUE;
}

static gsize
count_fit_bytes (const Search *self)
{
  return (self->problem->predictors + 1) * sizeof (double);
}

/* Few rows have far fewer fits than there are starts. */
static void
find_twins (Search *self)
{
  g_autoptr (GHashTable) seen =
      g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);

  for (gsize i = 0; i < self->n_starts; i++)
    {
      g_autoptr (GBytes) fit =
          g_bytes_new_static (self->starts[i].coefficients, count_fit_bytes (self));

      self->twins[i] = g_hash_table_lookup (seen, fit);
      if (self->twins[i] == NULL)
        g_hash_table_insert (seen, g_steal_pointer (&fit), &self->starts[i]);
    }
}

static void
follow_twins (Search *self)
{
  for (gsize i = 0; i < self->n_starts; i++)
    if (self->twins[i] != NULL)
      {
        memcpy (self->starts[i].coefficients, self->twins[i]->coefficients, count_fit_bytes (self));
        self->starts[i].scale = self->twins[i]->scale;
        self->starts[i].off_fit = self->twins[i]->off_fit;
      }
}

static double
estimate_start (gconstpointer data, gsize index)
{
  const Search *self = data;

  return 2 * estimate_step (self->sample.n, self->sample.predictors);
}

static gboolean
try_start (gpointer data, gsize index, const RegressionTeam *team, GError **error)
{
  const Search *self = data;

  return self->twins[index] != NULL
         || regression_reweight_s (team, &self->sample, 1, &self->starts[index], error);
}

static double
estimate_finalist (gconstpointer data, gsize index)
{
  const Search *self = data;

  return 25 * estimate_start (data, index) + estimate_step (self->problem->n, 0);
}

/* Settles it on the sample, and measures it on all the rows. */
static gboolean
try_finalist (gpointer data, gsize index, const RegressionTeam *team, GError **error)
{
  Search *self = data;

  return regression_reweight_s (team, &self->sample, MOST_S_STEPS, &self->finalists[index], error)
         && regression_reweight_s (team, self->problem, 0, &self->finalists[index], error);
}

/* If most rows are one point, every fit through it has a scale of 0. The other rows then decide. */
static gboolean
is_better (const RegressionCandidate *a, const RegressionCandidate *b)
{
  return a->scale == 0 && b->scale == 0 ? a->off_fit < b->off_fit : a->scale < b->scale;
}

/* Takes the best candidate out of the running. */
static RegressionCandidate
take_best (RegressionCandidate *candidates, gsize n)
{
  RegressionCandidate *best = candidates;

  for (gsize i = 1; i < n; i++)
    if (is_better (&candidates[i], best))
      best = &candidates[i];

  const RegressionCandidate taken = *best;
  best->scale = INFINITY;
  return taken;
}

static gboolean
search (Search *self, const RegressionTeam *team, RegressionCandidate *best, GError **error)
{
  const RegressionTasks draws = { self->n_starts, estimate_draw, draw_one, self };
  const RegressionTasks starts = { self->n_starts, estimate_start, try_start, self, 0.6 };
  const RegressionTasks finalists = { MIN (FINALISTS, self->n_starts), estimate_finalist,
                                      try_finalist, self, 0.2 };

  if (!regression_team_share (team, &draws, error))
    return FALSE;
  find_twins (self);
  if (!regression_team_share (team, &starts, error))
    return FALSE;
  follow_twins (self);
  for (gsize i = 0; i < finalists.n; i++)
    self->finalists[i] = take_best (self->starts, self->n_starts);
  if (!regression_team_share (team, &finalists, error))
    return FALSE;
  *best = take_best (self->finalists, finalists.n);
  return regression_reweight_s (team, self->problem, MOST_S_STEPS, best, error);
}

static double
estimate_problem (gconstpointer data, gsize index)
{
  const RegressionBatch *batch = data;
  const RegressionProblem *problem = &batch->problems[index];

  return regression_mm_estimate (problem->n, problem->predictors, 1, batch->starts).cpu_seconds;
}

static gboolean
fit_one (gpointer data, gsize index, const RegressionTeam *team, GError **error)
{
  const RegressionBatch *batch = data;
  const RegressionProblem *problem = &batch->problems[index];
  const gsize terms = problem->predictors + 1, n = MAX (batch->starts, 1);
  g_autofree RegressionCandidate *starts =
      assay_new (RegressionCandidate, n, _ ("the starts"), error);
  g_autofree double *coefficients =
      starts != NULL ? assay_new (double, (n * terms), _ ("the starts"), error) : NULL;
  g_autofree const RegressionCandidate **twins =
      coefficients != NULL ? assay_alloc (n, sizeof (gpointer), _ ("the starts"), error) : NULL;
  Search self = { problem, .n_starts = n, .starts = starts, .twins = twins };
  g_autofree double *sample = regression_take_rows (problem, count_sample_rows (problem->n),
                                                    assay_random (problem->seed, 0), &self.sample);
  RegressionCandidate best;

  if (twins == NULL)
    return FALSE;
  for (gsize i = 0; i < n; i++)
    starts[i].coefficients = coefficients + i * terms;
  if (!search (&self, team, &best, error) || !regression_reweight_m (team, problem, &best, error))
    return FALSE;

  RegressionFit *fit = &batch->fits[index];
  fit->intercept = best.coefficients[0];
  memcpy (fit->slopes, best.coefficients + 1, problem->predictors * sizeof (double));
  fit->scale = best.scale;
  fit->exact = FALSE;
  return TRUE;
}

gboolean
regression_mm (AssayJob *job, const RegressionBatch *batch, GError **error)
{
  /* The search reports the rest of each problem's unit of progress. */
  const RegressionTasks tasks = { batch->n, estimate_problem, fit_one, (gpointer) batch,
                                  0.2 * batch->n };

  return regression_team_share (&(RegressionTeam){ job, TRUE }, &tasks, error);
}
