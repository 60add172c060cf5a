/* The points and their fit: y against the one predictor, or else against the fitted value. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"
#include "figures.h"

/* The share of the data's range that is left free above and below. */
#define PADDING 0.06

/* More points than this can hide a line. */
#define DENSE_ROWS 2000

/* From centred values to the column's own, which under --log go on a logarithmic axis. */
typedef struct
{
  double centre;
  gboolean is_log;
} Unit;

typedef struct
{
  Unit unit;
  const double *from;
  double *to;
} Restoring;

typedef struct
{
  const Study *study;
  const Sample *sample;
  const Outcome *outcome;
  AssayFigure *figure;
  guint panel;
  Unit across, up;
  double ends[2]; /* Across, before restoring. */
} Plot;

static inline double
restore (Unit unit, double value)
{
  return unit.is_log ? exp10 (value + unit.centre) : value + unit.centre;
}

static void
restore_block (gpointer data, gsize first, gsize end, double *range)
{
  const Restoring self = *(const Restoring *) data;
  double min = INFINITY, max = -INFINITY;

  for (gsize i = first; i < end; i++)
    {
      min = MIN (min, self.from[i]);
      max = MAX (max, self.from[i]);
      self.to[i] = restore (self.unit, self.from[i]);
    }
  range[0] = min;
  range[1] = max;
}

static void
merge_ranges (gpointer data, double *total, const double *range)
{
  total[0] = MIN (total[0], range[0]);
  total[1] = MAX (total[1], range[1]);
}

/* Also gives the least and the greatest of `values`. */
static AssayColumn *
restore_column (const Plot *self, Unit unit, const double *values, double *range, GError **error)
{
  Restoring restoring = { unit, values };
  const RegressionPass pass = { self->sample->problem.n, restore_block, &restoring, 2,
                                merge_ranges };
  g_autoptr (AssayColumn) column = figure_column_new (pass.rows, &restoring.to, error);

  if (column == NULL || !regression_team_pass (&self->study->team, &pass, range, error))
    return NULL;
  return g_steal_pointer (&column);
}

static AssayAxis
make_axis (const Study *study, guint variable)
{
  const AssayColumn *column = study_get_variable (study, variable);
  AssayAxis axis = { assay_column_get_name (column), assay_column_get_unit (column) };

  if (study_takes_log (study, variable))
    axis.scale = ASSAY_SCALE_LOG;
  else if (assay_column_get_type (column) == ASSAY_COLUMN_TIME)
    axis.scale = ASSAY_SCALE_TIME;
  return axis;
}

/* A straight line, or with a `reach` the band that far to either side of it. */
static void
add_line (const Plot *self, AssayLayer layer, double intercept, double slope, double reach)
{
  double x[2], low[2], high[2];

  for (int i = 0; i < 2; i++)
    {
      x[i] = restore (self->across, self->ends[i]);
      low[i] = restore (self->up, intercept + slope * self->ends[i] - reach);
      high[i] = restore (self->up, intercept + slope * self->ends[i] + reach);
    }
  layer.outlined = self->sample->problem.n > DENSE_ROWS;
  figure_add_curve (self->figure, self->panel, layer, x, low, reach > 0 ? high : NULL, 2);
}

static void
add_bootstrap_band (const Plot *self)
{
  double band[3][BAND_POINTS];

  for (gsize part = 0; part < 3; part++)
    for (gsize k = 0; k < BAND_POINTS; k++)
      band[part][k] = restore (part == 0 ? self->across : self->up,
                               self->outcome->band[part * BAND_POINTS + k]);
  figure_add_curve (self->figure, self->panel,
                    (AssayLayer){ .label = _ ("Bootstrap, 95%"), COLOUR_BOOTSTRAP }, band[0],
                    band[1], band[2], BAND_POINTS);
}

static void
add_least_squares (const Plot *self)
{
  const double *ols = self->outcome->ols.estimates;

  add_line (self, (AssayLayer){ .label = _ ("Least squares"), COLOUR_PLAIN, .dashed = TRUE },
            fma (ols[1], self->across.centre, ols[0]) - self->up.centre, ols[1], 0);
}

static void
add_panel (Plot *self, gsize group, const double *y_range)
{
  const Study *study = self->study;
  const gboolean is_simple = study->predictors == 1;
  AssayAxis x = make_axis (study, is_simple ? 0 : study->predictors);
  AssayAxis y = make_axis (study, study->predictors);
  g_autofree char *fitted = g_strdup_printf (_ ("Fitted %s"), y.title);
  const double padding = PADDING * (y_range[1] - y_range[0]);

  /* The points set the range, since a line may run far past them. */
  y.min = restore (self->up, y_range[0] - padding);
  y.max = restore (self->up, y_range[1] + padding);
  x.title = is_simple ? x.title : fitted;
  self->panel = figure_add_group_panel (self->figure, study, group, &x, &y);
}

static gboolean
add_group (const Study *study, gsize group, AssayFigure *figure, GError **error)
{
  const Sample *sample = &study->samples.items[group];
  const Outcome *outcome = &study->outcomes[group];
  const guint q = study->predictors;
  const Unit up = { sample->centres[q], study_takes_log (study, q) };
  const Unit across =
      q == 1 ? (Unit){ sample->centres[0], study_takes_log (study, 0) } : (Unit){ 0, up.is_log };
  const double intercept = q == 1 ? sample->fit.intercept : -up.centre;
  const double slope = q == 1 ? sample->fit.slopes[0] : 1;
  Plot self = { study, sample, outcome, figure, 0, across, up };
  double y_range[2];

  g_autoptr (AssayColumn) x = restore_column (
      &self, across, q == 1 ? sample->problem.x : study->fitted + outcome->first, self.ends, error);
  g_autoptr (AssayColumn) y =
      x != NULL ? restore_column (&self, up, sample->problem.y, y_range, error) : NULL;
  if (y == NULL)
    return FALSE;

  g_autofree char *reach =
      g_strdup_printf (_ ("±%s scales"), assay_format_rounded (study->cutoff, 3).text);
  const Cloud cloud = { outcome->first, sample->problem.n, x, assay_column_peek (y) };

  add_panel (&self, group, y_range);
  if (outcome->scale > 0)
    add_line (&self, (AssayLayer){ .label = reach, COLOUR_FIT }, intercept, slope,
              study->cutoff * outcome->scale);
  if (outcome->band != NULL)
    add_bootstrap_band (&self);
  if (!figure_add_cloud (figure, self.panel, study, &cloud, error))
    return FALSE;
  add_line (&self,
            (AssayLayer){ .label = study->method->criterion == CRITERION_SQUARES
                                       ? _ ("Least squares")
                                       : _ ("Robust fit"),
                          COLOUR_FIT },
            intercept, slope, 0);
  if (q == 1 && study->method->criterion != CRITERION_SQUARES)
    add_least_squares (&self);
  return TRUE;
}

gboolean
figure_add_fit (const Study *study, AssayResult *result, GError **error)
{
  g_autoptr (AssayFigure) figure = assay_figure_new ("fit", _ ("Fit"));
  const guint panels = figure_count_panels (study);
  gsize fitted = 0;

  for (gsize g = 0; g < study->samples.n; g++)
    if (study->samples.items[g].refusal == NOT_REFUSED && ++fitted <= panels
        && !add_group (study, g, figure, error))
      return FALSE;

  if (panels > 0)
    assay_result_add_figure (result, figure);
  if (fitted > panels)
    assay_result_note (result, _ ("Only the first %u fitted groups have a panel in the figures."),
                       panels);
  return TRUE;
}
