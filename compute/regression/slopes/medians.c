#include "regression/slopes/medians.h"

#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "base/random.h"
#include "base/select.h"
#include "regression/slopes/nearest.h"
#include "regression/slopes/sample.h"

/* The margins on each sampled point's median, and on the rank among those points. They add up, so
 * each can be modest. */
#define POINT_DEVIATIONS 1.0
#define RANK_DEVIATIONS 2.0

struct SlopesMedians
{
  /* For each point: its slopes in all, and below the base, the high bound and the last cut. */
  guint32 *total, *at_base, *at_high, *at_cut;
  SlopesCode high;

  bool *known;
  double *median;

  guint32 *points; /* Those that a count or a draw is concerned with, rising. */
  gsize n_points;
  guint64 unlisted; /* Their slopes between the bounds, unless their medians are known. */

  /* Of the points sampled: likely bounds on their medians, those with streams first. */
  double *under, *over;
  gsize n_sampled;
};

SlopesMedians *
slopes_medians_new (const SlopesSearch *search, GError **error)
{
  const gsize n = search->problem->n, streams = search->limits.streams;
  const gsize bytes = sizeof (SlopesMedians) + (n + 2 * streams) * sizeof (double)
                      + n * (5 * sizeof (guint32) + sizeof (bool));
  SlopesMedians *self = assay_alloc (bytes, 1, _ ("the points’ medians"), error);

  if (self == NULL)
    return NULL;
  self->median = (double *) (self + 1);
  self->under = self->median + n;
  self->over = self->under + streams;
  self->total = (guint32 *) (self->over + streams);
  self->at_base = self->total + n;
  self->at_high = self->at_base + n;
  self->at_cut = self->at_high + n;
  self->points = self->at_cut + n;
  self->known = (bool *) (self->points + n);
  self->high = SLOPES_BOTTOM;
  return self;
}

void
slopes_medians_free (SlopesMedians *self)
{
  g_free (self);
}

gboolean
slopes_medians_count (SlopesSearch *search, const SlopesReply *reply, guint64 *count,
                      GError **error)
{
  SlopesMedians *self = search->medians;
  const gsize n = search->problem->n;
  const double slope = search->step.cut.slope;
  guint32 below = 0, halved = 0;

  if (self->high == SLOPES_BOTTOM)
    memcpy (self->total, reply->passed, n * sizeof *self->total);

  const guint32 *total = self->total, *at_base = self->at_base, *passed = reply->passed;
  guint32 *restrict at_cut = self->at_cut;
  for (gsize i = 0; i < n; i++)
    {
      at_cut[i] = at_base[i] + passed[i];
      below += 2 * at_cut[i] > total[i];
      halved += 2 * at_cut[i] == total[i];
    }

  self->n_points = 0;
  for (guint32 i = 0; halved > 0 && i < n; i++)
    if (2 * at_cut[i] == total[i])
      {
        if (self->known[i])
          below += self->median[i] < slope;
        else
          self->points[self->n_points++] = i;
      }

  if (!slopes_average_nearest (search->job, search->problem, slope, reply->order, self->points,
                               self->n_points, self->median, error))
    return FALSE;
  for (gsize k = 0; k < self->n_points; k++)
    {
      self->known[self->points[k]] = true;
      below += self->median[self->points[k]] < slope;
    }
  *count = below;
  return TRUE;
}

void
slopes_medians_keep_count (SlopesMedians *self, SlopesCode code, gboolean as_base)
{
  guint32 **kept = as_base ? &self->at_base : &self->at_high, *unused = *kept;

  *kept = self->at_cut;
  self->at_cut = unused;
  if (!as_base)
    self->high = code;
}

SlopesCode
slopes_medians_get_high (const SlopesMedians *self)
{
  return self->high;
}

guint64
slopes_medians_gather (SlopesSearch *search)
{
  SlopesMedians *self = search->medians;
  const double low = slopes_decode (search->base.code), high = slopes_decode (self->high);
  gsize n_points = 0;
  guint64 unlisted = 0;

  for (guint32 i = 0; i < search->problem->n; i++)
    {
      const bool inside = self->known[i] ? self->median[i] >= low && self->median[i] < high
                                         : (2 * self->at_base[i] < self->total[i])
                                               & (2 * self->at_high[i] > self->total[i]);

      self->points[n_points] = i;
      n_points += inside;
      unlisted += (guint64) (inside & !self->known[i]) * (self->at_high[i] - self->at_base[i]);
    }
  self->n_points = n_points;
  self->unlisted = unlisted;
  return n_points + unlisted;
}

/* Asks for a point's middle two slopes, or for a sample's bounds on them. Where the sample gives no
 * bound, the search's own is entered at once. */
static void
add_stream (SlopesSearch *search, guint32 point, guint64 most)
{
  SlopesMedians *self = search->medians;
  SlopesStep *step = &search->step;
  const guint32 before = self->at_base[point], size = self->at_high[point] - before;
  const guint32 shift = slopes_get_shift (size, most), total = self->total[point];
  const gint64 drawn = size >> shift;
  const double deviations = search->aiming ? 0 : POINT_DEVIATIONS;
  const gint64 first = slopes_get_span ((total - 1) / 2 - before, size, drawn, deviations).first;
  const gint64 last = slopes_get_span (total / 2 - before, size, drawn, deviations).last;

  self->under[step->n_streams] = first < 0 ? slopes_decode (search->base.code) : INFINITY;
  self->over[step->n_streams] = last >= drawn ? slopes_decode (self->high - 1) : -INFINITY;
  search->streams[step->n_streams++] = (SlopesStream){ point, shift, step->n_values, drawn };
  search->picks[step->n_picks++] = (SlopesPick){ step->n_values, drawn, MAX (first, 0) };
  search->picks[step->n_picks++] = (SlopesPick){ step->n_values, drawn, MIN (last, drawn - 1) };
  step->n_values += drawn;
}

void
slopes_medians_plan (SlopesSearch *search)
{
  SlopesMedians *self = search->medians;
  const gsize values = search->limits.values;
  const gsize sampled = MIN (self->n_points, search->limits.streams);
  gsize last_free = sampled;

  self->n_sampled = sampled;
  for (gsize k = 0; k < sampled; k++)
    {
      const gsize first = k * self->n_points / sampled, end = (k + 1) * self->n_points / sampled;
      const guint32 point =
          self->points[first + assay_random (search->step.seed, k) % (end - first)];

      if (self->known[point])
        {
          last_free--;
          self->under[last_free] = self->over[last_free] = self->median[point];
        }
      else
        add_stream (search, point, self->unlisted <= values ? values : values / sampled);
    }
}

void
slopes_medians_take (SlopesSearch *search, const double *picked)
{
  SlopesMedians *self = search->medians;
  const gsize sampled = self->n_sampled;
  SlopesTarget *targets = search->targets + search->current;
  gboolean complete = sampled == self->n_points;

  for (gsize s = 0; s < search->step.n_streams; s++)
    {
      const guint32 point = search->streams[s].point;

      self->under[s] = MIN (self->under[s], picked[2 * s]);
      self->over[s] = MAX (self->over[s], picked[2 * s + 1]);
      self->known[point] = search->streams[s].shift == 0;
      if (self->known[point])
        self->under[s] = self->over[s] = self->median[point] =
            slopes_get_mean (picked[2 * s], picked[2 * s + 1]);
      else
        complete = FALSE;
    }

  for (SlopesTarget *t = targets; t < targets + search->n_drawn_for; t++)
    {
      const SlopesSpan span = slopes_get_span (t->rank - search->base.count, self->n_points,
                                               sampled, search->aiming ? 0 : RANK_DEVIATIONS);

      t->found = complete;
      if (span.first >= 0)
        {
          t->value = assay_select (self->under, sampled, span.first);
          t->tries[0] = slopes_encode (t->value);
        }
      if (search->aiming)
        t->tries[1] = t->tries[0] + 1;
      else if (span.last < (gint64) sampled)
        t->tries[1] = slopes_encode (assay_select (self->over, sampled, span.last)) + 1;
    }
}
