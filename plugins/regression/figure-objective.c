/* The objective of least median of squares against the slope, each slope with its best intercept. A
 * second valley is a rival line. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/random.h"
#include "base/select.h"
#include "figures.h"
#include "regression/linear/subsample.h"

/* A larger group is represented by this many of its rows. */
#define MOST_ROWS 1500

/* Half the slopes are evenly spaced, and half crowd around the fit, whose valley may be narrow. */
#define SLOPES 241
#define CROWDING 7.0

/* The range is that of this many random pair slopes, less the steepest at each end. */
#define PAIRS 400
#define STEEPEST 30

typedef struct
{
  double u, x, y; /* u is y − slope·x. */
} Point;

typedef struct
{
  Point *points;
  gsize n, h;
} Profile;

static Profile
take_points (const RegressionProblem *problem)
{
  RegressionProblem few;
  g_autofree double *values = regression_take_rows (problem, MOST_ROWS, 0, &few);
  const gsize n = few.n;
  const Profile self = { g_new (Point, n), n,
                         MAX (2, (gsize) round ((double) problem->h * n / problem->n)) };

  for (gsize i = 0; i < n; i++)
    self.points[i] = (Point){ 0, few.x[i], few.y[i] };
  return self;
}

/* How far below and above the fit's slope the figure reaches. */
static void
find_reach (const Profile *self, double slope, double ols_slope, double *below, double *above)
{
  double slopes[PAIRS];

  for (gsize k = 0; k < PAIRS; k++)
    {
      const Point *a = &self->points[assay_random (1, k) % self->n],
                  *b = &self->points[assay_random (2, k) % self->n];

      slopes[k] = a->x != b->x ? (b->y - a->y) / (b->x - a->x) : slope;
    }

  const double low = fmin (assay_select (slopes, PAIRS, STEEPEST), fmin (slope, ols_slope));
  const double high =
      fmax (assay_select (slopes, PAIRS, PAIRS - 1 - STEEPEST), fmax (slope, ols_slope));
  const double margin =
      high - low > 1e-9 * fabs (slope) ? (high - low) / 10 : fabs (slope) + (slope == 0);

  *below = slope - low + margin;
  *above = high - slope + margin;
}

static void
choose_slopes (double slope, double below, double above, double *slopes)
{
  const int each = SLOPES / 4;

  *slopes++ = slope;
  for (int k = 1; k <= each; k++)
    {
      const double even = (double) k / each;
      const double crowded = sinh (CROWDING * (k - 0.5) / each) / sinh (CROWDING);

      *slopes++ = slope - below * even;
      *slopes++ = slope - below * crowded;
      *slopes++ = slope + above * even;
      *slopes++ = slope + above * crowded;
    }
  assay_sort (slopes - SLOPES, SLOPES);
}

/* An insertion sort. As the slope rises, two points change places at most once in all. */
static double
get_objective (const Profile *self, double slope)
{
  Point *points = self->points;
  double width = INFINITY;

  for (gsize i = 0; i < self->n; i++)
    {
      const Point point = { points[i].y - slope * points[i].x, points[i].x, points[i].y };
      gsize place = i;

      for (; place > 0 && points[place - 1].u > point.u; place--)
        points[place] = points[place - 1];
      points[place] = point;
    }
  for (gsize k = 0; k + self->h <= self->n; k++)
    width = MIN (width, points[k + self->h - 1].u - points[k].u);
  return width * width / 4;
}

static void
add_group (const Study *study, gsize group, AssayFigure *figure)
{
  const Sample *sample = &study->samples.items[group];
  const Outcome *outcome = &study->outcomes[group];
  const Profile profile = take_points (&sample->problem);
  const double slope = outcome->estimates[1], ols_slope = outcome->ols.estimates[1];
  double slopes[SLOPES], objectives[SLOPES], below, above;

  find_reach (&profile, slope, ols_slope, &below, &above);
  choose_slopes (slope, below, above, slopes);
  for (gsize k = 0; k < SLOPES; k++)
    objectives[k] = get_objective (&profile, slopes[k]);
  g_free (profile.points);

  const AssayAxis across = { _ ("Slope") };
  const AssayAxis up = { profile.n < sample->problem.n ? _ ("Objective on a sample of the rows")
                                                       : _ ("Objective"),
                         .scale = outcome->exact_fit ? ASSAY_SCALE_LINEAR : ASSAY_SCALE_LOG };
  const guint panel = figure_add_group_panel (figure, study, group, &across, &up);

  figure_add_curve (figure, panel, (AssayLayer){ .colour = COLOUR_INLIER }, slopes, objectives,
                    NULL, SLOPES);
  assay_figure_add_layer (
      figure, panel, &(AssayLayer){ ASSAY_LAYER_MARK, _ ("Fit"), COLOUR_FIT, .position = slope });
}

gboolean
figure_add_objective (const Study *study, AssayResult *result, GError **error)
{
  guint left = figure_count_panels (study);

  if (study->method->criterion != CRITERION_MEDIAN || left == 0)
    return TRUE;

  g_autoptr (AssayFigure) figure = assay_figure_new ("objective", _ ("Objective"));
  for (gsize g = 0; left > 0; g++)
    if (study->samples.items[g].refusal == NOT_REFUSED)
      {
        if (!assay_job_check (study->team.job, error))
          return FALSE;
        add_group (study, g, figure);
        left--;
      }
  assay_result_add_figure (result, figure);
  return TRUE;
}
