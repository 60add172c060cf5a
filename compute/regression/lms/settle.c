/* From a slope that is known only up to rounding to a line. */
#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "regression/lms/cloud.h"
#include "regression/lms/order.h"

/* The best line at this slope. */
static gboolean
find_best_window (const LmsCloud *self, double slope, const RegressionTeam *team, LmsLine *line,
                  GError **error)
{
  g_autofree double *values =
      assay_alloc_uncleared (self->rows, sizeof *values, _ ("the fit"), error);

  if (values == NULL)
    return FALSE;
  for (gsize point = 0, row = 0; point < self->size; point++)
    for (uint32_t copy = 0; copy < lms_get_weight (self->weights, point); copy++)
      values[row++] = lms_get_value (self->points[point], slope);

  g_autofree LmsPoint *sorted = lms_order_points (values, NULL, self->rows, team, error);
  if (sorted == NULL)
    return FALSE;

  const LmsPoint *lower = sorted, *upper = sorted + self->h - 1;
  double shortest = INFINITY;

  for (gsize i = 0; i + self->h <= self->rows; i++)
    shortest = MIN (shortest, upper[i].x - lower[i].x);

  const double tie = lms_get_tie (shortest, lms_cloud_get_slack (self, slope));
  for (; upper->x - lower->x > tie; upper++)
    lower++;
  *line = (LmsLine){ slope, (lower->x + upper->x) / 2, upper->x - lower->x };
  return TRUE;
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
lms_cloud_settle (const LmsCloud *self, LmsLine *line, const RegressionTeam *team, GError **error)
{
  const double slope = line->slope;

  if (!find_best_window (self, slope, team, line, error))
    return FALSE;

  for (int side = -1; side <= 1; side += 2)
    {
      const double along = get_slope_along (self, slope, line->intercept + side * line->width / 2);
      LmsLine snapped = *line;

      if (!isfinite (along))
        continue;
      if (along != slope && !find_best_window (self, along, team, &snapped, error))
        return FALSE;
      if (snapped.width <= lms_get_tie (line->width, lms_cloud_get_slack (self, slope)))
        {
          *line = snapped;
          break;
        }
    }
  return TRUE;
}
