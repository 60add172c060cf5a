/* A cloud: a problem's distinct points, and what is known of its answer before the search. */
#pragma once

#include "regression/fit.h"
#include "regression/linear/team.h"
#include "regression/lms/box.h"

typedef struct
{
  LmsPoint *points; /* In order of x. */
  LmsSketch *sketches;
  uint32_t *weights; /* NULL if no point has a copy. */
  uint32_t size, rows, h;

  LmsPoint usual, farthest; /* Magnitudes. */
  LmsSpan slopes;           /* Hold the best line's; infinite if h rows share an x. */
  double widest;            /* Of its window. */
  LmsLine guess;            /* From a sample; no width for none. */
  double gentlest;          /* No pair of points has a slope nearer to 0, but for 0 itself. */

  /* Fewer than h rows lie outside this reach of this line. */
  LmsLine core;
  LmsPoint core_reach;
} LmsCloud;

gboolean lms_cloud_init (LmsCloud *self, const RegressionProblem *problem,
                         const RegressionTeam *team, GError **error);
void lms_cloud_clear (LmsCloud *self);

/* `n` rows, spread evenly over x, as a problem with the same coverage. */
RegressionProblem lms_cloud_sample (const LmsCloud *self, gsize n, double *x, double *y);

/* Takes a line that is near the best, and narrows the slopes by it. */
gboolean lms_cloud_set_guess (LmsCloud *self, LmsLine guess, const RegressionTeam *team,
                              GError **error);

/* Raises `gentlest` above 0 if y has few levels. */
gboolean lms_cloud_find_gentlest (LmsCloud *self, const RegressionTeam *team, GError **error);

/* Holds the edges of all windows that matter at these slopes. */
LmsSpan lms_cloud_get_edges (const LmsCloud *self, LmsSpan slopes);

/* How far rounding can move a width at about this slope. */
double lms_cloud_get_slack (const LmsCloud *self, double slope);

/* sketch.c. Makes the sketches, once the guess is final. */
gboolean lms_cloud_sketch (LmsCloud *self, const RegressionTeam *team, GError **error);

uint32_t lms_count_bins (const LmsList *list);

/* Sets the rulers of a task that is otherwise complete. */
void lms_cloud_make_rulers (const LmsCloud *self, LmsTask *task);

/* settle.c. Makes `line` the best at its slope or, if it is as good, at the slope of the points
 * along its edge. */
gboolean lms_cloud_settle (const LmsCloud *self, LmsLine *line, const RegressionTeam *team,
                           GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LmsCloud, lms_cloud_clear)
