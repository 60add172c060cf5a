#include "regression/lms/cloud.h"

#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "base/select.h"
#include "regression/lms/sort.h"

#define SAMPLE_ROWS 512

/* An x is wild beyond this many times the usual. */
#define WILD_FACTOR 1024

/* A part of the points that one thread sorts in some milliseconds. */
#define SORTED_TOGETHER 65536

typedef struct
{
  LmsPoint *points;
  gsize n, parts;
  gboolean last;
} Sort;

static gboolean
sort_part (gpointer data, gsize part, guint thread, GError **error)
{
  const Sort *self = data;
  const gsize first = self->n * part / self->parts, end = self->n * (part + 1) / self->parts;

  if (self->last)
    lms_sort_points (self->points + first, end - first);
  else
    lms_partition_points (self->points + first, end - first,
                          self->n * (2 * part + 1) / (2 * self->parts) - first);
  return TRUE;
}

static gboolean
sort_points (LmsPoint *points, gsize n, AssayJob *job, GError **error)
{
  Sort sort = { points, n, 1 };

  if (job == NULL)
    lms_sort_points (points, n);
  for (; job != NULL && !sort.last; sort.parts *= 2)
    {
      sort.last = n / sort.parts <= SORTED_TOGETHER;
      if (!assay_job_for_each (job, sort.parts, 0, sort_part, &sort, error))
        return FALSE;
    }
  return TRUE;
}

static double
get_shortest_run (const LmsPoint *sorted, gsize n, gsize rows)
{
  double shortest = INFINITY;

  for (gsize i = 0; i + rows <= n; i++)
    shortest = MIN (shortest, sorted[i + rows - 1].x - sorted[i].x);
  return shortest;
}

/* The least extent in x of so many rows. */
static double
get_shortest_extent (const LmsCloud *self, gsize rows)
{
  double shortest = INFINITY;

  for (gsize left = 0, right = 0, inside = 0; right < self->size; right++)
    for (inside += self->weights[right]; inside >= rows; inside -= self->weights[left++])
      shortest = MIN (shortest, self->points[right].x - self->points[left].x);
  return shortest;
}

/* Say all but t rows lie within R of some line, and those are at least h. The best line's window is
 * then at most 2R wide, and at least h - t of its rows are among those. Over their extent in x the
 * two lines part by at most 4R. Gives that extent, or 0 if it says nothing. */
static double
narrow (LmsCloud *self, LmsLine line, LmsPoint reach)
{
  gsize beyond = 0;
  double farthest = 0;

  for (gsize i = 0; i < self->size; i++)
    {
      const LmsPoint point = self->points[i];
      const gboolean near = fabs (lms_get_value (point, line.slope) - line.intercept) <= reach.y
                            && fabs (point.x) <= reach.x;

      beyond += near ? 0 : self->weights[i];
      farthest = near ? MAX (farthest, fabs (point.x)) : farthest;
    }
  if (beyond > self->rows - self->h || beyond + 2 > self->h)
    return 0;

  const double extent = get_shortest_extent (self, self->h - beyond);
  self->core = line;
  self->core_reach = (LmsPoint){ farthest, reach.y };
  self->widest = MIN (self->widest, 2.01 * reach.y);
  if (extent > 0)
    {
      self->slopes.low = MAX (self->slopes.low, line.slope - 4.1 * reach.y / extent);
      self->slopes.high = MIN (self->slopes.high, line.slope + 4.1 * reach.y / extent);
    }
  return extent;
}

void
lms_cloud_set_guess (LmsCloud *self, LmsLine guess)
{
  /* An exact fit has no width to scale the slabs by. */
  guess.width = MAX (guess.width, 4 * lms_cloud_get_slack (self, guess.slope));
  self->guess = guess;
  narrow (self, guess, (LmsPoint){ INFINITY, guess.width });
}

/* Whether most of a sample of the points repeat a y. */
static gboolean
has_levels (const LmsCloud *self)
{
  LmsPoint sample[SAMPLE_ROWS];
  gsize n = 0, repeats = 0;

  for (gsize i = 0; i < self->size; i += self->size / SAMPLE_ROWS + 1)
    sample[n++] = (LmsPoint){ self->points[i].y };
  lms_sort_points (sample, n);
  for (gsize i = 1; i < n; i++)
    repeats += sample[i].x == sample[i - 1].x;
  return 2 * repeats > n;
}

gboolean
lms_cloud_find_gentlest (LmsCloud *self, AssayJob *job, GError **error)
{
  if (self->size <= LMS_LEAF_POINTS || self->slopes.low > 0 || self->slopes.high < 0
      || !has_levels (self))
    return TRUE;

  g_autofree LmsPoint *levels = assay_new (LmsPoint, self->size, _ ("the fit"), error);
  double rise = INFINITY;

  if (levels == NULL)
    return FALSE;
  for (gsize i = 0; i < self->size; i++)
    levels[i].x = self->points[i].y;
  if (!sort_points (levels, self->size, job, error))
    return FALSE;
  for (gsize i = 1; i < self->size; i++)
    if (levels[i].x > levels[i - 1].x)
      rise = MIN (rise, levels[i].x - levels[i - 1].x);
  self->gentlest = 0.99 * rise / (self->points[self->size - 1].x - self->points[0].x);
  return TRUE;
}

/* Every window holds a row of the core. So one that reaches beyond this span is far wider than the
 * best, and still is with its edge moved onto the span's end, as a histogram does. */
LmsSpan
lms_cloud_get_edges (const LmsCloud *self, LmsSpan slopes)
{
  const LmsLine core = self->core;
  const double turn = MAX (fabs (slopes.low - core.slope), fabs (slopes.high - core.slope));
  const double rounding =
      0x1p-48 * (fabs (core.intercept) + fabs (core.slope) * self->core_reach.x);
  const double reach =
      1.01 * (self->core_reach.y + turn * self->core_reach.x) + 2 * self->widest + rounding;

  return (LmsSpan){ core.intercept - reach, core.intercept + reach };
}

/* While there is still a point for each row. Gives a |y| that few rows exceed. */
static double
measure (LmsCloud *self)
{
  const gsize n = self->rows, step = n / SAMPLE_ROWS + 1;
  double xs[SAMPLE_ROWS], ys[SAMPLE_ROWS], finest = INFINITY, farthest = 0;
  gsize sampled = 0;

  for (gsize i = 0; i < n; i += step, sampled++)
    {
      xs[sampled] = fabs (self->points[i].x);
      ys[sampled] = fabs (self->points[i].y);
    }
  for (gsize i = 0; i < n; i++)
    {
      const double y = fabs (self->points[i].y);

      farthest = MAX (farthest, y);
      finest = y > 0 ? MIN (finest, y) : finest;
    }
  self->farthest =
      (LmsPoint){ MAX (fabs (self->points[0].x), fabs (self->points[n - 1].x)), farthest };
  self->usual.x = assay_select (xs, sampled, sampled / 2);
  self->usual.y = assay_select (ys, sampled, sampled / 2);

  /* Most of a column may be 0, and the slack must not be. */
  if (isfinite (finest))
    self->usual.y = MAX (self->usual.y, 0x1p-20 * finest);
  return assay_select (ys, sampled, sampled - 1 - sampled / 8);
}

/* No box could ever tell copies of a point apart, so they become its weight. */
static void
merge_copies (LmsCloud *self)
{
  for (gsize i = 0; i < self->rows; i++)
    {
      const LmsPoint point = self->points[i];

      if (self->size == 0 || point.x != self->points[self->size - 1].x
          || point.y != self->points[self->size - 1].y)
        self->points[self->size++] = point;
      self->weights[self->size - 1]++;
    }
}

gboolean
lms_cloud_init (LmsCloud *self, const RegressionProblem *problem, AssayJob *job, GError **error)
{
  *self = (LmsCloud){
    .rows = problem->n, .h = problem->h, .slopes = { -INFINITY, INFINITY }, .widest = INFINITY
  };
  self->points = assay_new (LmsPoint, problem->n, _ ("the fit"), error);
  if (self->points == NULL)
    return FALSE;
  self->weights = assay_new (uint32_t, problem->n, _ ("the fit"), error);
  if (self->weights == NULL)
    return FALSE;

  /* Adding 0 makes -0 like 0, so that it does not matter which copy stays. */
  for (gsize i = 0; i < problem->n; i++)
    self->points[i] = (LmsPoint){ problem->x[i] + 0.0, problem->y[i] + 0.0 };
  if (!sort_points (self->points, problem->n, job, error))
    return FALSE;

  /* Leaving some rows out keeps a few wild ones from loosening the bounds. */
  const double reach = measure (self);
  merge_copies (self);

  double extent = narrow (self, (LmsLine){ 0 }, (LmsPoint){ WILD_FACTOR * self->usual.x, reach });
  if (extent == 0)
    extent = narrow (self, (LmsLine){ 0 }, self->farthest);
  self->usual.x = MAX (self->usual.x, extent / 2);
  return TRUE;
}

void
lms_cloud_clear (LmsCloud *self)
{
  g_clear_pointer (&self->points, g_free);
  g_clear_pointer (&self->weights, g_free);
}

RegressionProblem
lms_cloud_sample (const LmsCloud *self, gsize n, double *x, double *y)
{
  for (gsize s = 0, point = 0, passed = 0; s < n; s++)
    {
      for (; passed + self->weights[point] <= (2 * s + 1) * self->rows / (2 * n); point++)
        passed += self->weights[point];
      x[s] = self->points[point].x;
      y[s] = self->points[point].y;
    }
  return (RegressionProblem){ n, 1, x, y, MAX (n * self->h / self->rows, 3) };
}

double
lms_cloud_get_slack (const LmsCloud *self, double slope)
{
  return 0x1p-46 * (self->usual.y + fabs (slope) * self->usual.x);
}

/* `values` has room for a point for each row. */
static LmsLine
find_best_window (const LmsCloud *self, double slope, LmsPoint *values)
{
  for (gsize point = 0, row = 0; point < self->size; point++)
    for (uint32_t copy = 0; copy < self->weights[point]; copy++)
      values[row++] = (LmsPoint){ lms_get_value (self->points[point], slope) };
  lms_sort_points (values, self->rows);

  const double tie = lms_get_tie (get_shortest_run (values, self->rows, self->h),
                                  lms_cloud_get_slack (self, slope));
  const LmsPoint *lower = values, *upper = values + self->h - 1;

  for (; upper->x - lower->x > tie; upper++)
    lower++;
  return (LmsLine){ slope, (lower->x + upper->x) / 2, upper->x - lower->x };
}

/* Of the outermost points along an edge, or NaN if they share an x. */
static double
get_slope_along (const LmsCloud *self, double slope, double edge)
{
  const double near = 4 * lms_cloud_get_slack (self, slope) + 0x1p-46 * fabs (edge);
  const LmsPoint *left = self->points, *right = self->points + self->size - 1;

  while (left < right && fabs (lms_get_value (*left, slope) - edge) > near)
    left++;
  while (left < right && fabs (lms_get_value (*right, slope) - edge) > near)
    right--;
  return left->x < right->x ? (right->y - left->y) / (right->x - left->x) + 0.0 : NAN;
}

gboolean
lms_cloud_settle (const LmsCloud *self, double slope, LmsLine *line, GError **error)
{
  g_autofree LmsPoint *values = assay_new (LmsPoint, self->rows, _ ("the fit"), error);

  if (values == NULL)
    return FALSE;
  *line = find_best_window (self, slope, values);

  for (int side = -1; side <= 1; side += 2)
    {
      const double along = get_slope_along (self, slope, line->intercept + side * line->width / 2);
      const LmsLine snapped = isfinite (along) ? find_best_window (self, along, values) : *line;

      if (isfinite (along)
          && snapped.width <= lms_get_tie (line->width, lms_cloud_get_slack (self, slope)))
        {
          *line = snapped;
          break;
        }
    }
  return TRUE;
}
