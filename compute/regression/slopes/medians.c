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

/* What is kept of a count. */
typedef struct
{
  SlopesCode code;
  guint32 *below; /* For each point, its slopes below the cut. */
  guint32 *order; /* Only if the cut halves a point whose median is unknown. */
} Cut;

struct SlopesMedians
{
  Cut base, high, last;
  guint32 *total; /* For each point, its slopes. */
  bool *known;
  double *median;

  /* Of a draw: the points whose medians may lie between the bounds, and those surely below. */
  guint32 *points;
  gsize n_points, n_below;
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
                      + n * (8 * sizeof (guint32) + sizeof (bool));
  SlopesMedians *self = assay_alloc (bytes, 1, _ ("the points’ medians"), error);

  if (self == NULL)
    return NULL;
  self->median = (double *) (self + 1);
  self->under = self->median + n;
  self->over = self->under + streams;
  self->total = (guint32 *) (self->over + streams);
  self->base = (Cut){ SLOPES_BOTTOM, self->total + n, self->total + 2 * n };
  self->high = (Cut){ SLOPES_BOTTOM, self->total + 3 * n, self->total + 4 * n };
  self->last = (Cut){ SLOPES_BOTTOM, self->total + 5 * n, self->total + 6 * n };
  self->points = self->total + 7 * n;
  self->known = (bool *) (self->points + n);
  return self;
}

void
slopes_medians_free (SlopesMedians *self)
{
  g_free (self);
}

/* Whether the cut falls between the middle two slopes of a point whose median is unknown. */
static inline bool
is_halved (const SlopesMedians *self, const Cut *cut, gsize point)
{
  return (2 * cut->below[point] == self->total[point]) & !self->known[point];
}

/* Finds the medians of the points that a cut halves. */
static gboolean
settle (SlopesSearch *search, const Cut *cut, GError **error)
{
  SlopesMedians *self = search->medians;
  gsize n_halved = 0;

  for (guint32 i = 0; i < search->problem->n; i++)
    if (is_halved (self, cut, i))
      self->points[n_halved++] = i;
  for (gsize k = 0; k < n_halved; k++)
    self->known[self->points[k]] = true;
  return slopes_average_nearest (search->job, search->problem, slopes_decode (cut->code),
                                 cut->order, self->points, n_halved, self->median, error);
}

/* The medians that are surely below the last cut, and those that it leaves in doubt. */
static gsize
count_below (const SlopesMedians *self, gsize n, gsize *doubtful)
{
  const guint32 *below = self->last.below, *total = self->total;
  const double slope = slopes_decode (self->last.code);
  guint32 surely = 0, in_half = 0;

  for (gsize i = 0; i < n; i++)
    {
      surely += 2 * below[i] > total[i];
      in_half += 2 * below[i] == total[i];
    }
  *doubtful = 0;
  for (gsize i = 0; in_half > 0 && i < n; i++)
    if (2 * below[i] == total[i])
      {
        surely += self->known[i] && self->median[i] < slope;
        *doubtful += !self->known[i];
        in_half--;
      }
  return surely;
}

gboolean
slopes_medians_count (SlopesSearch *search, const SlopesReply *reply, guint64 *count,
                      GError **error)
{
  SlopesMedians *self = search->medians;
  const gsize n = search->problem->n;
  gsize doubtful;

  if (self->high.code == SLOPES_BOTTOM)
    memcpy (self->total, reply->passed, n * sizeof *self->total);
  self->last.code = search->step.cut.code;
  for (gsize i = 0; i < n; i++)
    self->last.below[i] = self->base.below[i] + reply->passed[i];

  *count = count_below (self, n, &doubtful);
  if (doubtful == 0)
    return TRUE;

  memcpy (self->last.order, reply->order, n * sizeof *reply->order);
  if (*count > n / 2 || *count + doubtful <= (n - 1) / 2)
    return TRUE;
  if (!settle (search, &self->last, error))
    return FALSE;
  *count = count_below (self, n, &doubtful);
  return TRUE;
}

void
slopes_medians_keep_count (SlopesMedians *self, gboolean as_base)
{
  Cut *kept = as_base ? &self->base : &self->high;
  const Cut unused = *kept;

  *kept = self->last;
  self->last = unused;
}

SlopesCode
slopes_medians_get_high (const SlopesMedians *self)
{
  return self->high.code;
}

/* Gives how many of them a bound halves. */
static gsize
find_points (SlopesMedians *self, gsize n)
{
  const double low = slopes_decode (self->base.code), high = slopes_decode (self->high.code);
  const guint32 *at_base = self->base.below, *at_high = self->high.below, *total = self->total;
  gsize n_points = 0, n_below = 0, n_halved = 0;

  for (guint32 i = 0; i < n; i++)
    {
      const bool known = self->known[i];
      const bool below = known ? self->median[i] < low : 2 * at_base[i] > total[i];
      const bool above = known ? self->median[i] >= high : 2 * at_high[i] < total[i];

      self->points[n_points] = i;
      n_points += !below & !above;
      n_below += below;
    }

  self->n_points = n_points;
  self->n_below = n_below;
  self->unlisted = 0;
  for (const guint32 *point = self->points; point < self->points + n_points; point++)
    {
      self->unlisted += self->known[*point] ? 0 : at_high[*point] - at_base[*point];
      n_halved += is_halved (self, &self->base, *point) | is_halved (self, &self->high, *point);
    }
  return n_halved;
}

gboolean
slopes_medians_gather (SlopesSearch *search, guint64 *size, GError **error)
{
  SlopesMedians *self = search->medians;
  const gsize n = search->problem->n, n_halved = find_points (self, n);

  /* Halved points only blur a sample, until they are many or it could be the last. */
  if (n_halved > self->n_points / 16 || (n_halved > 0 && self->n_points <= search->limits.streams))
    {
      if (!settle (search, &self->base, error) || !settle (search, &self->high, error))
        return FALSE;
      find_points (self, n);
    }
  *size = self->n_points + self->unlisted;
  return TRUE;
}

/* Asks for a point's middle two slopes, or for a sample's bounds on them. Where the sample gives no
 * bound, the search's own is entered at once. */
static void
add_stream (SlopesSearch *search, guint32 point, guint64 most)
{
  SlopesMedians *self = search->medians;
  SlopesStep *step = &search->step;
  const guint32 before = self->base.below[point], size = self->high.below[point] - before;
  const guint32 shift = slopes_get_shift (size, most), total = self->total[point];
  const gint64 drawn = size >> shift;
  const double deviations = search->aiming ? 0 : POINT_DEVIATIONS;
  const gint64 first = slopes_get_span ((total - 1) / 2 - before, size, drawn, deviations).first;
  const gint64 last = slopes_get_span (total / 2 - before, size, drawn, deviations).last;

  self->under[step->n_streams] = first < 0 ? slopes_decode (search->base.code) : INFINITY;
  self->over[step->n_streams] = last >= drawn ? slopes_decode (self->high.code - 1) : -INFINITY;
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
      else if (is_halved (self, &self->base, point) || is_halved (self, &self->high, point))
        {
          last_free--;
          self->under[last_free] = slopes_decode (self->base.code);
          self->over[last_free] = slopes_decode (self->high.code - 1);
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
      const SlopesSpan span = slopes_get_span (t->rank - self->n_below, self->n_points, sampled,
                                               search->aiming ? 0 : RANK_DEVIATIONS);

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
