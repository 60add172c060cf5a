/* Refits resamples of each group's rows. They are drawn by position from the seed, so it does not
 * matter how they are split into batches: there is one, unless that would take too much memory. */
#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "base/random.h"
#include "base/select.h"
#include "engine/round.h"
#include "figures.h"

#define MOST_BYTES_IN_BATCH ((gsize) 128 << 20)
#define MOST_RESAMPLES_IN_BATCH 65536

/* More would not move the band by a pixel. */
#define MOST_FITS_IN_BAND 50000

#define LOW_SHARE 0.025
#define HIGH_SHARE 0.975

typedef struct
{
  Study *study;
  gsize per_group;

  /* Resample r is number r % per_group of group r / per_group. */
  gsize *batch_resamples;
  Samples batch;

  /* The current group's fits so far, to its centred values: the intercept, then the slopes. */
  double *fits;
  gsize n_fits;
  double *scratch;
} Bootstrap;

typedef struct
{
  const Sample *from;
  const Sample *to;
} Draw;

static void
bootstrap_clear (Bootstrap *self)
{
  samples_clear (&self->batch);
  g_free (self->batch_resamples);
  g_free (self->fits);
  g_free (self->scratch);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Bootstrap, bootstrap_clear)

static void
draw_rows (gpointer data, gsize first, gsize end, double *unused)
{
  const Draw *draw = data;
  const gsize n = draw->from->problem.n;

  /* The method's own random choices follow the problem's seed, so the rows follow another. */
  const guint64 seed = ~draw->to->problem.seed;

  for (gsize i = first; i < end; i++)
    {
      const gsize row = (gsize) (assay_random_uniform (seed, i) * n);

      for (guint v = 0; v <= draw->from->problem.predictors; v++)
        draw->to->values[v * n + i] = draw->from->values[v * n + row];
    }
}

static gboolean
fill (gpointer data, gsize index, const RegressionTeam *team, GError **error)
{
  const Bootstrap *self = data;
  Draw draw = { &self->study->samples.items[self->batch_resamples[index] / self->per_group],
                &self->batch.items[index] };

  return regression_team_pass (team, &(RegressionPass){ draw.from->problem.n, draw_rows, &draw },
                               NULL, error);
}

/* Interpolates between order statistics, as R and NumPy do by default. */
static double
get_quantile (double *values, gsize n, double share)
{
  const double place = share * (double) (n - 1);
  const gsize rank = (gsize) place;
  const double below = assay_select (values, n, rank);

  return below + (place - rank) * (assay_select (values + rank + 1, n - rank - 1, 0) - below);
}

static void
find_interval (double *values, gsize n, double *low, double *high)
{
  *low = get_quantile (values, n, LOW_SHARE);
  *high = get_quantile (values, n, HIGH_SHARE);
}

static double *
make_band (const Bootstrap *self, const Sample *sample)
{
  double *band = g_new (double, (gsize) 3 * BAND_POINTS);
  double *low = band + BAND_POINTS, *high = low + BAND_POINTS;
  const gsize n = MIN (self->n_fits, MOST_FITS_IN_BAND);
  double min, max;

  sample_get_range (sample, 0, &min, &max);
  for (gsize k = 0; k < BAND_POINTS; k++)
    {
      band[k] = min + (max - min) * k / (BAND_POINTS - 1);
      for (gsize i = 0; i < n; i++)
        self->scratch[i] = self->fits[2 * i] + self->fits[2 * i + 1] * band[k];
      find_interval (self->scratch, n, &low[k], &high[k]);
    }
  return band;
}

static void
finish_group (Bootstrap *self, gsize group)
{
  const Study *study = self->study;
  const Sample *sample = &study->samples.items[group];
  Outcome *outcome = &study->outcomes[group];
  const gsize p = study->predictors + 1;

  outcome->failed_resamples = self->per_group - self->n_fits;
  if (self->n_fits < 2)
    return;
  if (assay_job_wants_figures (study->team.job) && p == 2 && figure_shows_group (study, group))
    outcome->band = make_band (self, sample);

  for (gsize i = 0; i < self->n_fits; i++)
    sample_uncentre (sample, self->fits[i * p], self->fits + i * p + 1, self->fits + i * p);
  for (gsize term = 0; term < p; term++)
    {
      for (gsize i = 0; i < self->n_fits; i++)
        self->scratch[i] = self->fits[i * p + term];
      find_interval (self->scratch, self->n_fits, &outcome->low[term], &outcome->high[term]);
    }
}

static void
collect (Bootstrap *self)
{
  const gsize p = self->study->predictors + 1;

  for (gsize i = 0; i < self->batch.n; i++)
    {
      const Sample *resample = &self->batch.items[i];

      if (resample->refusal == NOT_REFUSED)
        sample_uncentre (resample, resample->fit.intercept, resample->fit.slopes,
                         self->fits + p * self->n_fits++);
      if ((self->batch_resamples[i] + 1) % self->per_group == 0)
        {
          finish_group (self, self->batch_resamples[i] / self->per_group);
          self->n_fits = 0;
        }
    }
}

/* Lays out the resamples from `next` that fit in `room` values, and gives the first that is left.
 */
static gsize
place_batch (Bootstrap *self, gsize next, gsize most, gsize room)
{
  const Study *study = self->study;
  gsize used = 0;

  self->batch.n = 0;
  while (next < study->samples.n * self->per_group && self->batch.n < most)
    {
      const Sample *sample = &study->samples.items[next / self->per_group];
      const gsize size = sample->problem.n * (study->predictors + 1);

      if (sample->refusal != NOT_REFUSED)
        {
          next += self->per_group;
          continue;
        }
      if (used + size > room)
        break;
      sample_place (&self->batch.items[self->batch.n], self->batch.values + used, sample->problem.n,
                    assay_random (sample->problem.seed, next % self->per_group));
      self->batch_resamples[self->batch.n++] = next++;
      used += size;
    }
  return next;
}

/* In values: enough for everything if that is little, and for the largest resample in any case. */
static gsize
choose_room (const Bootstrap *self)
{
  const Study *study = self->study;
  const double all = (double) study->n * (study->predictors + 1) * self->per_group;
  gsize room = (gsize) MIN (all, (double) MOST_BYTES_IN_BATCH / sizeof (double));

  for (gsize g = 0; g < study->samples.n; g++)
    room = MAX (room, study->samples.items[g].problem.n * (study->predictors + 1));
  return room;
}

static gboolean
allocate (Bootstrap *self, gsize most, gsize room, GError **error)
{
  const char *what = _ ("the resamples");

  if (!samples_init (&self->batch, most, self->study->predictors, error))
    return FALSE;
  self->batch.values = assay_new (double, room, what, error);
  if (self->batch.values == NULL)
    return FALSE;
  self->batch_resamples = g_new (gsize, most);
  self->scratch = g_new (double, self->per_group);
  self->fits = assay_new (double, (self->per_group * (self->study->predictors + 1)), what, error);
  return self->fits != NULL;
}

gboolean
bootstrap_run (Study *study, GError **error)
{
  g_auto (Bootstrap) self = { study, study->params->bootstrap };
  const gsize total = study->samples.n * self.per_group, room = choose_room (&self);
  const gsize most = MIN (total, assay_tiny_pieces () ? 7 : MOST_RESAMPLES_IN_BATCH);

  if (!allocate (&self, most, room, error))
    return FALSE;
  for (gsize next = 0; next < total;)
    {
      assay_job_set_stage (study->team.job, _ ("Fitting the resamples"), total - next);
      next = place_batch (&self, next, most, room);
      if (!samples_fit (study, &self.batch, fill, &self, error))
        return FALSE;
      collect (&self);
    }
  return TRUE;
}
