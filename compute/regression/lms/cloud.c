#include "regression/lms/cloud.h"

#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "base/select.h"
#include "regression/lms/order.h"
#include "regression/lms/sort.h"

#define SAMPLE_ROWS 512

/* An x is wild beyond this many times the usual. */
#define WILD_FACTOR 1024

/* A pass over the points. */
typedef struct
{
  const LmsCloud *cloud;
  LmsLine line;
  LmsPoint reach;
  gsize rows;
} Scan;

/* What a pass finds: a sum, and two maxima. */
enum
{
  COUNT,
  FARTHEST,
  NEAREST, /* Negated. */
  N_FINDINGS,
};

static void
merge_findings (gpointer data, double *total, const double *partial)
{
  total[COUNT] += partial[COUNT];
  total[FARTHEST] = MAX (total[FARTHEST], partial[FARTHEST]);
  total[NEAREST] = MAX (total[NEAREST], partial[NEAREST]);
}

static gboolean
scan_points (Scan *scan, void (*visit) (gpointer, gsize, gsize, double *), gsize n,
             const RegressionTeam *team, double *findings, GError **error)
{
  const RegressionPass pass = { n, visit, scan, N_FINDINGS, merge_findings };

  return regression_team_pass (team, &pass, findings, error);
}

static void
find_shortest_run (gpointer data, gsize first, gsize end, double *findings)
{
  const Scan *self = data;
  const LmsPoint *left = self->cloud->points, *right = left + self->rows - 1;
  double shortest = INFINITY;

  for (gsize i = first; i < end; i++)
    shortest = MIN (shortest, right[i].x - left[i].x);
  findings[NEAREST] = -shortest;
}

/* The least extent in x of so many rows. */
static gboolean
find_shortest_extent (const LmsCloud *self, gsize rows, const RegressionTeam *team, double *extent,
                      GError **error)
{
  double findings[N_FINDINGS], shortest = INFINITY;

  if (self->weights == NULL)
    {
      if (!scan_points (&(Scan){ self, .rows = rows }, find_shortest_run, self->size - rows + 1,
                        team, findings, error))
        return FALSE;
      shortest = -findings[NEAREST];
    }
  else
    for (gsize left = 0, right = 0, inside = 0; right < self->size; right++)
      for (inside += self->weights[right]; inside >= rows; inside -= self->weights[left++])
        shortest = MIN (shortest, self->points[right].x - self->points[left].x);
  *extent = shortest;
  return TRUE;
}

/* Counts the rows beyond the reach, and finds the farthest x of the others. */
static void
count_beyond (gpointer data, gsize first, gsize end, double *findings)
{
  const Scan self = *(const Scan *) data;
  gsize beyond = 0;
  double farthest = 0;

  for (gsize i = first; i < end; i++)
    {
      const LmsPoint point = self.cloud->points[i];
      const double distance = fabs (lms_get_value (point, self.line.slope) - self.line.intercept);
      const int near = (distance <= self.reach.y) & (fabs (point.x) <= self.reach.x);

      beyond += (gsize) (1 - near) * lms_get_weight (self.cloud->weights, i);
      farthest = lms_max (farthest, near * fabs (point.x));
    }
  findings[COUNT] = beyond;
  findings[FARTHEST] = farthest;
}

/* Say all but t rows lie within R of some line, and those are at least h. The best line's window is
 * then at most 2R wide, and at least h - t of its rows are among those. Over their extent in x the
 * two lines part by at most 4R. `extent` gets that, or 0 if it says nothing. */
static gboolean
narrow (LmsCloud *self, LmsLine line, LmsPoint reach, const RegressionTeam *team, double *extent,
        GError **error)
{
  double findings[N_FINDINGS];

  *extent = 0;
  if (!scan_points (&(Scan){ self, line, reach }, count_beyond, self->size, team, findings, error))
    return FALSE;

  const gsize beyond = (gsize) findings[COUNT];
  if (beyond > self->rows - self->h || beyond + 2 > self->h)
    return TRUE;
  if (!find_shortest_extent (self, self->h - beyond, team, extent, error))
    return FALSE;

  self->core = line;
  self->core_reach = (LmsPoint){ findings[FARTHEST], reach.y };
  self->widest = MIN (self->widest, 2.01 * reach.y);
  if (*extent > 0)
    {
      self->slopes.low = MAX (self->slopes.low, line.slope - 4.1 * reach.y / *extent);
      self->slopes.high = MIN (self->slopes.high, line.slope + 4.1 * reach.y / *extent);
    }
  return TRUE;
}

gboolean
lms_cloud_set_guess (LmsCloud *self, LmsLine guess, const RegressionTeam *team, GError **error)
{
  double extent;

  /* An exact fit has no width to scale the slabs by. */
  guess.width = MAX (guess.width, 4 * lms_cloud_get_slack (self, guess.slope));
  self->guess = guess;
  return narrow (self, guess, (LmsPoint){ INFINITY, guess.width }, team, &extent, error);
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
lms_cloud_find_gentlest (LmsCloud *self, const RegressionTeam *team, GError **error)
{
  if (self->size <= LMS_LEAF_POINTS || self->slopes.low > 0 || self->slopes.high < 0
      || !has_levels (self))
    return TRUE;

  g_autofree double *y = assay_alloc_uncleared (self->size, sizeof *y, _ ("the fit"), error);
  double rise = INFINITY;

  if (y == NULL)
    return FALSE;
  for (gsize i = 0; i < self->size; i++)
    y[i] = self->points[i].y;

  g_autofree LmsPoint *levels = lms_order_points (y, NULL, self->size, team, error);
  if (levels == NULL)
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

static inline gboolean
is_copy (const LmsPoint *points, gsize i)
{
  return i > 0 && points[i].x == points[i - 1].x && points[i].y == points[i - 1].y;
}

/* Counts the copies, and finds the greatest |y| and the least above 0. */
static void
survey_rows (gpointer data, gsize first, gsize end, double *findings)
{
  const LmsPoint *points = ((const Scan *) data)->cloud->points;
  double finest = INFINITY, farthest = 0;
  gsize copies = 0;

  for (gsize i = first; i < end; i++)
    {
      const double y = fabs (points[i].y);

      copies += is_copy (points, i);
      farthest = MAX (farthest, y);
      finest = y > 0 ? MIN (finest, y) : finest;
    }
  findings[COUNT] = copies;
  findings[FARTHEST] = farthest;
  findings[NEAREST] = -finest;
}

/* While there is still a point for each row. Gives a |y| that few rows exceed. */
static double
measure (LmsCloud *self, const double *survey)
{
  const gsize n = self->rows, step = n / SAMPLE_ROWS + 1;
  double xs[SAMPLE_ROWS], ys[SAMPLE_ROWS];
  gsize sampled = 0;

  for (gsize i = 0; i < n; i += step, sampled++)
    {
      xs[sampled] = fabs (self->points[i].x);
      ys[sampled] = fabs (self->points[i].y);
    }
  self->farthest =
      (LmsPoint){ MAX (fabs (self->points[0].x), fabs (self->points[n - 1].x)), survey[FARTHEST] };
  self->usual.x = assay_select (xs, sampled, sampled / 2);
  self->usual.y = assay_select (ys, sampled, sampled / 2);

  /* Most of a column may be 0, and the slack must not be. */
  if (isfinite (survey[NEAREST]))
    self->usual.y = MAX (self->usual.y, 0x1p-20 * -survey[NEAREST]);
  return assay_select (ys, sampled, sampled - 1 - sampled / 8);
}

/* No box could ever tell copies of a point apart, so they become its weight. */
static gboolean
merge_copies (LmsCloud *self, gsize copies, GError **error)
{
  self->size = self->rows - copies;
  if (copies == 0)
    return TRUE;

  self->weights = assay_new (uint32_t, self->size, _ ("the fit"), error);
  for (gsize i = 0, kept = 0; self->weights != NULL && i < self->rows; i++)
    {
      kept += !is_copy (self->points, i);
      self->points[kept - 1] = self->points[i];
      self->weights[kept - 1]++;
    }
  return self->weights != NULL;
}

gboolean
lms_cloud_init (LmsCloud *self, const RegressionProblem *problem, const RegressionTeam *team,
                GError **error)
{
  const LmsLine level = { 0 };
  double survey[N_FINDINGS], extent;

  *self = (LmsCloud){
    .rows = problem->n, .h = problem->h, .slopes = { -INFINITY, INFINITY }, .widest = INFINITY
  };
  self->points = lms_order_points (problem->x, problem->y, problem->n, team, error);
  if (self->points == NULL
      || !scan_points (&(Scan){ self }, survey_rows, self->rows, team, survey, error))
    return FALSE;

  /* Leaving some rows out keeps a few wild ones from loosening the bounds. */
  const double reach = measure (self, survey);
  if (!merge_copies (self, (gsize) survey[COUNT], error)
      || !narrow (self, level, (LmsPoint){ WILD_FACTOR * self->usual.x, reach }, team, &extent,
                  error)
      || (extent == 0 && !narrow (self, level, self->farthest, team, &extent, error)))
    return FALSE;
  self->usual.x = MAX (self->usual.x, extent / 2);
  return TRUE;
}

void
lms_cloud_clear (LmsCloud *self)
{
  g_clear_pointer (&self->points, g_free);
  g_clear_pointer (&self->sketches, g_free);
  g_clear_pointer (&self->weights, g_free);
}

RegressionProblem
lms_cloud_sample (const LmsCloud *self, gsize n, double *x, double *y)
{
  for (gsize s = 0, point = 0, passed = 0; s < n; s++)
    {
      const gsize row = (2 * s + 1) * self->rows / (2 * n);

      if (self->weights == NULL)
        point = row;
      else
        for (; passed + self->weights[point] <= row; point++)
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
