/* Sketches, and the rulers that say where they can stand in for points. */
#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "regression/lms/bound.h"
#include "regression/lms/cloud.h"

#define LEAST_BINS 32
#define ENTRIES_PER_BIN 8

/* Larger coordinates are drawn in to this. With factors in range, such a y is still far beyond
 * every span, and no ruler is sketchy for such an x. */
#define FARTHEST 0x1p100
#define FACTOR_RANGE 0x1p40

/* The most, in steps, that sketches may add to a margin. */
#define MOST_DOUBT 0.25

static LmsPoint
get_units (const LmsCloud *self)
{
  return (LmsPoint){ self->usual.x, self->usual.y > 0 ? self->usual.y : 1 };
}

static inline float
draw_in (double value)
{
  return (float) lms_min (lms_max (value, -FARTHEST), FARTHEST);
}

static void
sketch_points (gpointer data, gsize first, gsize end, double *unused)
{
  const LmsCloud *self = data;
  const LmsPoint units = get_units (self);
  const LmsLine guess = self->guess;

  for (gsize i = first; i < end; i++)
    {
      const double height = lms_get_value (self->points[i], guess.slope) - guess.intercept;

      self->sketches[i] =
          (LmsSketch){ draw_in (self->points[i].x / units.x), draw_in (height / units.y) };
    }
}

gboolean
lms_cloud_sketch (LmsCloud *self, const RegressionTeam *team, GError **error)
{
  const RegressionPass pass = { self->size, sketch_points, self };

  self->sketches = assay_alloc_uncleared (self->size, sizeof (LmsSketch), _ ("the fit"), error);
  return self->sketches != NULL && regression_team_pass (team, &pass, NULL, error);
}

uint32_t
lms_count_bins (const LmsList *list)
{
  return CLAMP (list->size / ENTRIES_PER_BIN, LEAST_BINS, LMS_MOST_BINS);
}

/* For a value within the span, no term of a sketch's place is larger than `size`, whatever its y.
 * The place takes at most ten roundings of 2^-24 of that, and the sieve one more. Farther out the
 * error grows far more slowly than the distance, so the side is right. */
static void
try_sketches (const LmsCloud *self, const LmsTask *task, int edge, LmsRuler *ruler)
{
  const LmsList *list = &task->lists[edge];
  const LmsSpan slopes = task->box.slopes;
  const LmsLine guess = self->guess;
  const LmsPoint units = get_units (self);
  const double x = MAX (-self->points[list->leftmost].x, self->points[list->rightmost].x);
  const double turn = MAX (guess.slope - slopes.low, slopes.high - guess.slope);
  const double offset = guess.intercept - ruler->origin;
  const double size = (ruler->bins + 1) * ruler->step + fabs (offset) + turn * x;
  const double in_doubles = fabs (guess.intercept) + fabs (guess.slope) * x;
  const double doubt = 0x1p-20 * size + 0x1p-50 * in_doubles + task->slack + ruler->margin;
  const double per_y = ruler->per_step * units.y, per_x = ruler->per_step * units.x;

  ruler->sketchy = doubt < MOST_DOUBT * ruler->step && per_y > 1 / FACTOR_RANGE
                   && per_y < FACTOR_RANGE && turn * per_x < FACTOR_RANGE
                   && x < FACTOR_RANGE * units.x;
  if (!ruler->sketchy)
    return;

  ruler->margin += doubt;
  ruler->per_y = (float) per_y;
  ruler->offset = (float) (offset * ruler->per_step);
  ruler->per_x[0] = (float) ((guess.slope - slopes.low) * per_x);
  ruler->per_x[1] = (float) ((guess.slope - lms_get_middle (slopes)) * per_x);
  ruler->per_x[2] = (float) ((guess.slope - slopes.high) * per_x);
}

void
lms_cloud_make_rulers (const LmsCloud *self, LmsTask *task)
{
  for (int edge = LMS_LOWER; edge <= LMS_UPPER; edge++)
    {
      const LmsSpan span = task->box.edges[edge];
      const uint32_t bins = lms_count_bins (&task->lists[edge]);
      const double step = lms_max ((span.high - span.low) / bins, 0x1p-1020);

      task->rulers[edge] = (LmsRuler){ span.low, step, 1 / step,
                                       0x1p-50 * (fabs (span.low) + fabs (span.high)), bins };
      if (task->lists[edge].size > 0 && task->box.pivot == 0)
        try_sketches (self, task, edge, &task->rulers[edge]);
    }
}
