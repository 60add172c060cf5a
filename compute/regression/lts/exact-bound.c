/* Drops the slabs that cannot hold the best line.
 *
 * Let f(a) be the least objective at slope a. For one set of points it is a parabola in a, with a
 * curvature of at most C = Σx² over all points. So f(a) − C a² is the least of concave functions,
 * and is concave too: between two slopes, f sags below its chord by no more than a parabola of
 * curvature C. Each f that is computed also bounds the optimum from above.
 *
 * A wild x would make C useless. So the w wild points are left out, and f is taken over h − w of
 * the others, which every set of h holds. */
#include "base/select.h"
#include "regression/lts/exact.h"

/* An x is wild beyond this many times the h-th. */
#define WILD_FACTOR 64

/* Far more than a tie, and than the rounding of a window's sums. */
#define MARGIN 1e-6

/* Of a value's terms: far more than its rounding, and than the sweep's LTS_RESOLUTION. */
#define DOUBT 0x1p-42

/* Where f is flat, bounding must not cost as much as the sweeps. */
#define FREE_CUTS 32
#define SLABS_PER_CUT 4

typedef struct
{
  const LtsSlab *slabs;
  const LtsPoint *tame;
  gsize n, h, tame_h;
  double farthest, curvature;
  double *values, *sums, *squares;
  double *at_cuts; /* No more than f at each slab's high end; NaN until it is known. */
  double limit;    /* No greater objective matters. */
} Bounds;

/* Bounds on the least sum of squares of a window of h sorted values. Each window is summed outwards
 * from a value within it, so that none outside can add to its rounding. */
static void
bound_windows (const Bounds *self, gsize h, double slope, double *low, double *high)
{
  const double *values = self->values, turn = fabs (slope) * self->farthest;
  const double root_doubt = DOUBT * sqrt ((double) h);
  double least_root = INFINITY, reached_root = INFINITY;

  for (gsize first = 0; first + h <= self->n; first += h)
    {
      const gsize pivot = first + h - 1;
      double sum = 0, squares = 0;

      for (gsize i = pivot + 1; i-- > first;)
        {
          self->sums[i] = sum += values[i] - values[pivot];
          self->squares[i] = squares += (values[i] - values[pivot]) * (values[i] - values[pivot]);
        }
      sum = squares = 0;
      for (gsize i = first; i <= pivot && i + h <= self->n; i++)
        {
          const double last = values[i + h - 1];

          sum += last - values[pivot];
          squares += (last - values[pivot]) * (last - values[pivot]);

          const double total = sum + self->sums[i];
          const double root = sqrt (squares + self->squares[i] - total * (total / (double) h));
          const double doubt = root_doubt * (fabs (values[i]) + fabs (last) + turn);

          least_root = isfinite (root) ? MIN (least_root, root - doubt) : 0;
          reached_root = root + doubt < reached_root ? root + doubt : reached_root;
        }
    }
  *low = least_root > 0 ? least_root * least_root * (1 - MARGIN) : 0;
  *high = reached_root * reached_root * (1 + MARGIN);
}

static void
measure_cut (Bounds *self, gsize cut)
{
  const double slope = self->slabs[cut].high;
  double low, high;

  for (gsize i = 0; i < self->n; i++)
    self->values[i] = self->tame[i].y - slope * self->tame[i].x;
  assay_sort (self->values, self->n);

  bound_windows (self, self->tame_h, slope, &self->at_cuts[cut], &high);
  if (self->tame_h < self->h)
    bound_windows (self, self->h, slope, &low, &high);
  self->limit = MIN (self->limit, high + 2 * self->slabs->noise);
}

/* Whether f is above the limit all the way from one cut to another. */
static gboolean
is_hopeless (const Bounds *self, gsize from, gsize to)
{
  const double width = self->slabs[to].high - self->slabs[from].high;
  const double sag = self->curvature * width * width;
  const double least = MIN (self->at_cuts[from], self->at_cuts[to]);
  const double excess = MAX (sag - fabs (self->at_cuts[to] - self->at_cuts[from]), 0);

  return least - (excess > 0 ? excess * (excess / sag) / 4 : 0) > self->limit;
}

/* The points are in order of x, so the tame ones are a run. */
static void
find_tame (Bounds *self)
{
  for (gsize i = 0; i < self->n; i++)
    self->values[i] = fabs (self->tame[i].x);

  const double reach = WILD_FACTOR * assay_select (self->values, self->n, self->h - 1);
  gsize first = 0, end = self->n;

  while (self->tame[first].x > reach)
    first++;
  while (self->tame[end - 1].x < -reach)
    end--;
  if (self->n - (end - first) < self->h / 2)
    {
      self->tame_h -= self->n - (end - first);
      self->tame += first;
      self->n = end - first;
    }

  self->farthest = MAX (self->tame[0].x, -self->tame[self->n - 1].x);
  for (gsize i = 0; i < self->n; i++)
    self->curvature += (1 + MARGIN) * self->tame[i].x * self->tame[i].x;
}

/* Halves every run of slabs that is still open, and then every half. The two slabs that reach to
 * infinity stay. */
static void
close_slabs (Bounds *self, gsize last_cut, bool *closed)
{
  gsize stride = 1, cuts_left = FREE_CUTS + last_cut / SLABS_PER_CUT;

  while (stride < last_cut)
    stride *= 2;
  measure_cut (self, 0);
  measure_cut (self, last_cut);
  for (; stride > 0; stride /= 2)
    for (gsize from = 0; from < last_cut; from += stride)
      {
        const gsize to = MIN (from + stride, last_cut), middle = from + stride / 2;

        if (closed[to] || isnan (self->at_cuts[from]) || isnan (self->at_cuts[to]))
          continue;
        if (is_hopeless (self, from, to))
          memset (closed + from + 1, true, to - from);
        else if (middle > from && middle < to && cuts_left > 0)
          {
            measure_cut (self, middle);
            cuts_left--;
          }
      }
}

gsize
lts_drop_slabs (LtsSlab *slabs, gsize n_slabs)
{
  const gsize n = slabs->n;
  gsize kept = 0;

  if (n_slabs <= 2)
    return n_slabs;

  g_autofree double *space = g_new (double, 3 * n + n_slabs);
  g_autofree bool *closed = g_new0 (bool, n_slabs);
  Bounds self = { .slabs = slabs,
                  .tame = slabs->points,
                  .n = n,
                  .h = slabs->h,
                  .tame_h = slabs->h,
                  .values = space,
                  .sums = space + n,
                  .squares = space + 2 * n,
                  .at_cuts = space + 3 * n,
                  .limit = INFINITY };

  for (gsize cut = 0; cut < n_slabs; cut++)
    self.at_cuts[cut] = NAN;
  find_tame (&self);
  close_slabs (&self, n_slabs - 2, closed);
  for (gsize s = 0; s < n_slabs; s++)
    if (!closed[s])
      slabs[kept++] = slabs[s];
  return kept;
}
