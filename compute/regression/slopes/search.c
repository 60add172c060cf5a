#include "regression/slopes/search.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "base/random.h"
#include "engine/round.h"
#include "regression/slopes/medians.h"
#include "regression/slopes/sample.h"

/* A cut that misses costs one more round, and a wider margin makes every round gain less. */
#define DEVIATIONS 2.5

#define NO_PICK G_MAXUINT

/* Smaller problems report their progress only when done. */
#define LEAST_REPORTING 50000

SlopesLimits
slopes_get_limits (SlopesMethod method, gsize n)
{
  const gboolean tiny = assay_tiny_pieces ();
  const gsize values = MIN (n * n, tiny ? MAX (n, 128) : MAX (2 * n, 2048));
  const gsize streams = method == SLOPES_THEIL_SEN ? 1 : (gsize) sqrt ((double) values);

  return (SlopesLimits){ values, streams, 2 * MAX (streams, SLOPES_MAX_TARGETS),
                         tiny ? 64 : MAX (n / 2, 512) };
}

gboolean
slopes_get_interval (gsize n, guint64 pairs, unsigned __int128 ties, guint64 ranks[2])
{
  if (ties > slopes_weigh_run (n))
    return FALSE;

  const double width = 1.959963984540054 * sqrt ((double) (slopes_weigh_run (n) - ties) / 18);
  const double low = rint (((double) pairs - width) / 2) - 1;
  const double high = rint (((double) pairs + width) / 2);

  ranks[0] = MIN ((guint64) MAX (low, 0), (pairs - 1) / 2);
  ranks[1] = CLAMP ((guint64) high, pairs / 2, pairs - 1);
  return TRUE;
}

static void
ask (SlopesSearch *self, SlopesKind kind, SlopesCode code)
{
  self->step.kind = kind;
  self->step.cut = slopes_make_cut (code);
}

gboolean
slopes_search_init (SlopesSearch *self, AssayJob *job, SlopesMethod method,
                    const RegressionProblem *problem, RegressionFit *fit, GError **error)
{
  *self = (SlopesSearch){ .limits = slopes_get_limits (method, problem->n),
                          .problem = problem,
                          .job = job,
                          .fit = fit,
                          .base = { SLOPES_BOTTOM, 0 },
                          .unreported = 1,
                          .last_size = G_MAXUINT64 };
  self->streams = g_new (SlopesStream, self->limits.streams);
  self->picks = g_new (SlopesPick, self->limits.picks);

  ask (self, SLOPES_SORT, method == SLOPES_THEIL_SEN ? SLOPES_BY_Y : SLOPES_BOTTOM);
  if (method == SLOPES_THEIL_SEN)
    return TRUE;
  self->medians = slopes_medians_new (self, error);
  return self->medians != NULL;
}

void
slopes_search_clear (SlopesSearch *self)
{
  g_clear_pointer (&self->streams, g_free);
  g_clear_pointer (&self->picks, g_free);
  g_clear_pointer (&self->medians, slopes_medians_free);
}

static void
add_target (SlopesSearch *self, guint64 rank, guint64 total)
{
  self->targets[self->n_targets++] = (SlopesTarget){ .rank = rank,
                                                     .low = self->base,
                                                     .high = { SLOPES_TOP, total },
                                                     .tries = { SLOPES_TOP, SLOPES_TOP } };
}

/* The middle two, between the ends of the interval if there is one. */
static void
set_targets (SlopesSearch *self, guint64 pairs)
{
  const gsize n = self->problem->n;
  const guint64 total = self->medians != NULL ? n : pairs;
  guint64 ends[2] = { 0 };
  const gboolean has_ends =
      self->medians == NULL && slopes_get_interval (n, pairs, self->ties, ends);

  if (has_ends)
    add_target (self, ends[0], total);
  add_target (self, (total - 1) / 2, total);
  add_target (self, total / 2, total);
  if (has_ends)
    add_target (self, ends[1], total);
}

static gboolean
take_sort (SlopesSearch *self, const SlopesTally *tally, GError **error)
{
  const guint64 n = self->problem->n, pairs = n * (n - 1) / 2 - tally->tied;

  self->ties += (unsigned __int128) tally->ties[1] << 64 | tally->ties[0];
  if (self->step.cut.code == SLOPES_BY_Y)
    return TRUE;
  if (pairs == 0)
    return assay_fail (error, ASSAY_ERROR_INPUT, _ ("A slope needs two rows that differ in --x."));
  set_targets (self, pairs);
  self->step.rebase = TRUE;
  return TRUE;
}

static gboolean
take_count (SlopesSearch *self, const SlopesReply *reply, GError **error)
{
  SlopesBound bound = { self->step.cut.code, self->base.count + reply->tally.passes / 2 };

  if (self->medians != NULL && !slopes_medians_count (self, reply, &bound.count, error))
    return FALSE;

  for (SlopesTarget *t = self->targets; t < self->targets + self->n_targets; t++)
    if (bound.code > t->low.code && bound.code < t->high.code)
      *(bound.count <= t->rank ? &t->low : &t->high) = bound;

  self->step.rebase = bound.count <= self->targets[self->current].rank;
  if (self->step.rebase)
    self->base = bound;
  if (self->medians != NULL)
    slopes_medians_keep_count (self->medians, self->step.rebase);
  return TRUE;
}

static guint
add_pick (SlopesSearch *self, gint64 rank)
{
  if (rank < 0 || (guint64) rank >= self->step.n_values)
    return NO_PICK;
  self->picks[self->step.n_picks] = (SlopesPick){ 0, self->step.n_values, rank };
  return self->step.n_picks++;
}

/* Targets whose spans in the sample overlap share one pair of cuts. */
static void
plan_pairs (SlopesSearch *self, guint64 size)
{
  const guint32 shift =
      size <= self->limits.values ? 0 : slopes_get_shift (size, self->limits.sample);
  SlopesTarget *targets = self->targets + self->current;
  SlopesSpan spans[SLOPES_MAX_TARGETS];

  self->step.n_values = size >> shift;
  self->streams[self->step.n_streams++] = (SlopesStream){ 0, shift, 0, size >> shift };
  for (guint t = 0; t < self->n_drawn_for; t++)
    spans[t] = slopes_get_span (targets[t].rank - self->base.count, size, size >> shift,
                                self->aiming ? 0 : DEVIATIONS);

  for (guint t = 0, end = 1; t < self->n_drawn_for; end++)
    if (end == self->n_drawn_for || spans[end].first > spans[end - 1].last)
      {
        const guint under = add_pick (self, spans[t].first);
        const guint over =
            spans[end - 1].last == spans[t].first ? under : add_pick (self, spans[end - 1].last);

        for (; t < end; t++)
          {
            targets[t].picks[0] = under;
            targets[t].picks[1] = over;
          }
      }
}

static void
take_pairs (SlopesSearch *self, const double *picked)
{
  for (guint i = 0; i < self->n_drawn_for; i++)
    {
      SlopesTarget *t = &self->targets[self->current + i];

      t->found = self->streams[0].shift == 0;
      if (t->found)
        t->value = picked[t->picks[0]];
      for (int side = 0; side < 2; side++)
        if (t->picks[side] != NO_PICK)
          t->tries[side] = slopes_encode (picked[t->picks[side]]) + side;
    }
}

static gboolean
plan_draw (SlopesSearch *self, const SlopesTarget *target, GError **error)
{
  guint64 size = target->high.count - target->low.count;

  if (self->medians != NULL && !slopes_medians_gather (self, &size, error))
    return FALSE;
  self->aiming = !self->aiming && size > self->last_size / 2;
  self->last_size = size;
  self->n_drawn_for = 1;
  while (self->current + self->n_drawn_for < self->n_targets
         && target[self->n_drawn_for].rank < target->high.count)
    self->n_drawn_for++;

  ask (self, self->medians != NULL ? SLOPES_DRAW_POINTS : SLOPES_DRAW_PAIRS, target->high.code);
  if (self->medians != NULL)
    slopes_medians_plan (self);
  else
    plan_pairs (self, size);
  return TRUE;
}

/* The cut to count before the next draw, or SLOPES_BOTTOM if there is none. */
static SlopesCode
choose_cut (const SlopesSearch *self, const SlopesTarget *target)
{
  for (int side = 0; side < 2; side++)
    if (target->tries[side] > target->low.code && target->tries[side] < target->high.code)
      return target->tries[side];

  /* A bound that was counted for an earlier target has left only its count. */
  if (self->base.code != target->low.code)
    return target->low.code;
  if (self->medians != NULL && slopes_medians_get_high (self->medians) != target->high.code)
    return target->high.code;
  return SLOPES_BOTTOM;
}

static void
plan_intercept (SlopesSearch *self)
{
  const SlopesTarget *middle = self->targets + self->n_targets / 2 - 1;
  const gsize n = self->problem->n;

  self->fit->slopes[0] = slopes_get_mean (middle[0].value, middle[1].value);
  if (middle > self->targets)
    {
      self->fit->slope_low = middle[-1].value;
      self->fit->slope_high = middle[2].value;
    }

  ask (self, SLOPES_RESIDUALS, slopes_encode (self->fit->slopes[0]));
  self->step.n_values = n;
  add_pick (self, (gint64) (n - 1) / 2);
  add_pick (self, (gint64) n / 2);
}

/* The first target whose value is still unknown, or NULL. */
static const SlopesTarget *
find_open_target (SlopesSearch *self)
{
  for (; self->current < self->n_targets; self->current++)
    {
      SlopesTarget *target = &self->targets[self->current];

      if (target->low.code + 1 == target->high.code)
        target->value = slopes_decode (target->low.code);
      else if (!target->found)
        return target;
      self->last_size = G_MAXUINT64;
    }
  return NULL;
}

static gboolean
plan (SlopesSearch *self, GError **error)
{
  const SlopesTarget *target = find_open_target (self);

  self->step = (SlopesStep){ .rebase = self->step.rebase,
                             .seed = assay_random (self->problem->seed, self->step.seed) };
  if (self->n_targets == 0)
    ask (self, SLOPES_SORT, SLOPES_BOTTOM);
  else if (target == NULL)
    plan_intercept (self);
  else if (choose_cut (self, target) != SLOPES_BOTTOM)
    ask (self, SLOPES_COUNT, choose_cut (self, target));
  else
    return plan_draw (self, target, error);
  return TRUE;
}

gboolean
slopes_search_advance (SlopesSearch *self, const SlopesReply *reply, GError **error)
{
  const SlopesKind kind = self->step.kind;

  if (kind == SLOPES_RESIDUALS)
    {
      self->fit->intercept = slopes_get_mean (reply->picked[0], reply->picked[1]);
      self->fit->exact = TRUE;
      self->step = (SlopesStep){ .kind = SLOPES_DONE };
      assay_job_advance (self->job, self->unreported);
      return TRUE;
    }

  self->step.rebase = FALSE;
  if ((kind == SLOPES_SORT && !take_sort (self, &reply->tally, error))
      || (kind == SLOPES_COUNT && !take_count (self, reply, error)))
    return FALSE;
  if (kind == SLOPES_DRAW_PAIRS)
    take_pairs (self, reply->picked);
  if (kind == SLOPES_DRAW_POINTS)
    slopes_medians_take (self, reply->picked);

  /* The number of steps is not known, but the early ones take longest. */
  if (self->problem->n >= LEAST_REPORTING)
    {
      assay_job_advance (self->job, self->unreported / 8);
      self->unreported -= self->unreported / 8;
    }
  return assay_job_check (self->job, error) && plan (self, error);
}
