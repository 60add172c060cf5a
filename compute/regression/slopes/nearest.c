#include "regression/slopes/nearest.h"

#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "engine/round.h"
#include "regression/slopes/exact.h"

/* The sweeps cost about as much as this many scans. */
#define MOST_SCANS 32

#define POINTS_PER_CHECK 65536

typedef struct
{
  SlopesPoint point;
  double end; /* Where the edge under it on the stack takes over. */
} Edge;

/* More than a plain quotient near this slope can be wrong by. */
static double
get_margin (double slope)
{
  return fabs (slope) * 0x1p-48 + DBL_MIN;
}

/* For one point. Only the plain quotients near the best so far are rounded properly. */
static double
scan (const RegressionProblem *problem, double cut, guint32 point)
{
  const SlopesPoint p = { problem->x[point], problem->y[point] };
  double under = -INFINITY, over = INFINITY, least = under, most = over;

  for (gsize j = 0; j < problem->n; j++)
    {
      const SlopesPoint q = { problem->x[j], problem->y[j] };
      const double run = q.x - p.x, rise = q.y - p.y, plain = rise / run;
      const int far = (plain < least) + (plain > most);

      if ((far > 0 && isfinite (run * rise)) || run == 0)
        continue;

      const double slope = slopes_get_slope (p, q);
      if (slope < cut)
        under = MAX (under, slope);
      else
        over = MIN (over, slope);
      least = under - get_margin (under);
      most = over + get_margin (over);
    }
  return slopes_get_mean (under, over);
}

/* Each point is a line y − m·x over m, and its slopes are where the others cross it. Going through
 * the lines as they stand at the cut, the first of those behind to cross a new one does so on their
 * envelope, which is a stack. An edge too short to outlast rounding is dropped, since whatever
 * crosses it crosses a neighbour at the same double. `side` is 1 above the cut and −1 below it, and
 * `nearest` takes the least of side·slope. */
static gboolean
sweep (AssayJob *job, const SlopesPoint *lines, gsize n, int direction, int side, Edge *stack,
       double *nearest, GError **error)
{
  gsize depth = 0;

  for (gsize k = 0; k < n; k++)
    {
      const gsize line = direction > 0 ? k : n - 1 - k;
      Edge edge = { lines[line], INFINITY };

      if (k % POINTS_PER_CHECK == 0 && !assay_job_check (job, error))
        return FALSE;
      for (; depth > 0; depth--)
        {
          const Edge *top = &stack[depth - 1];
          const gboolean crosses = direction * side * (edge.point.x - top->point.x) > 0;
          const double at = crosses ? side * slopes_get_slope (edge.point, top->point) : INFINITY;

          if (at < top->end)
            {
              edge.end = at;
              break;
            }
        }
      stack[depth++] = edge;
      nearest[line] = MIN (nearest[line], edge.end);
    }
  return TRUE;
}

gboolean
slopes_average_nearest (AssayJob *job, const RegressionProblem *problem, double slope,
                        const guint32 *order, const guint32 *points, gsize n_points, double *means,
                        GError **error)
{
  const gsize n = problem->n;

  if (n_points <= 1 || (n_points <= MOST_SCANS && !assay_tiny_pieces ()))
    {
      for (gsize k = 0; k < n_points; k++)
        {
          if (!assay_job_check (job, error))
            return FALSE;
          means[points[k]] = scan (problem, slope, points[k]);
        }
      return TRUE;
    }

  g_autofree SlopesPoint *lines =
      assay_alloc (n, sizeof (SlopesPoint) + 3 * sizeof (double) + sizeof (Edge),
                   _ ("the points’ medians"), error);
  if (lines == NULL)
    return FALSE;

  double *minus_under = (double *) (lines + n), *over = minus_under + n, *by_point = over + n;
  Edge *stack = (Edge *) (by_point + n);

  for (gsize k = 0; k < n; k++)
    {
      lines[k] = (SlopesPoint){ problem->x[order[k]], problem->y[order[k]] };
      minus_under[k] = over[k] = INFINITY;
    }
  for (int direction = -1; direction <= 1; direction += 2)
    if (!sweep (job, lines, n, direction, -1, stack, minus_under, error)
        || !sweep (job, lines, n, direction, 1, stack, over, error))
      return FALSE;
  for (gsize k = 0; k < n; k++)
    by_point[order[k]] = slopes_get_mean (-minus_under[k], over[k]);
  for (gsize k = 0; k < n_points; k++)
    means[points[k]] = by_point[points[k]];
  return TRUE;
}
