/* The figures of the residuals, each in its own group's scale, so that all groups share a panel. */
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "figures.h"
#include "regression/linear/distributions.h"

/* The Q-Q plot shows at most this many ranks, evenly along its axis: so all of the extreme ones. */
#define MOST_QUANTILES 1500

#define DIGIT_BITS 11

typedef struct
{
  const Study *study;

  /* Whether any group has a scale. If none has, the residuals are shown as they are. */
  gboolean in_scales;
  double *sizes; /* NaN for the rows of the groups that are left out. */
  double *distances;
} Residuals;

static double
estimate (gconstpointer data, gsize group)
{
  const Study *study = ((const Residuals *) data)->study;

  const double q = study->predictors;

  /* Several predictors take a search for their tightest half. */
  return (q > 1 ? 1e-3 : 1e-6) + 3e-8 * study->samples.items[group].problem.n * q * q;
}

static gboolean
measure_group (gpointer data, gsize group, const RegressionTeam *team, GError **error)
{
  const Residuals *self = data;
  const Sample *sample = &self->study->samples.items[group];
  const Outcome *outcome = &self->study->outcomes[group];
  const double factor = !self->in_scales ? 1 : outcome->scale > 0 ? 1 / outcome->scale : NAN;

  for (gsize i = outcome->first; i < outcome->first + sample->problem.n; i++)
    self->sizes[i] = self->study->residuals[i] * factor;
  return sample->refusal != NOT_REFUSED
         || distance_find (team, sample, self->distances + outcome->first, error);
}

static AssayAxis
make_size_axis (const Residuals *self)
{
  if (self->in_scales)
    return (AssayAxis){ _ ("Residual / scale") };
  return (AssayAxis){ _ ("Residual"), assay_column_get_unit (self->study->residual_column) };
}

static void
add_mark (AssayFigure *figure, guint panel, double position, gboolean horizontal)
{
  assay_figure_add_layer (figure, panel,
                          &(AssayLayer){ ASSAY_LAYER_MARK, .colour = COLOUR_PLAIN,
                                         .position = position, .horizontal = horizontal });
}

static gboolean
add_sizes (const Residuals *self, AssayFigure *figure, guint panel, const AssayColumn *x,
           GError **error)
{
  const Study *study = self->study;

  if (self->in_scales)
    {
      add_mark (figure, panel, study->cutoff, TRUE);
      add_mark (figure, panel, -study->cutoff, TRUE);
    }
  return figure_add_cloud (figure, panel, study,
                           &(Cloud){ 0, study->n, x, self->sizes, self->sizes }, error);
}

static gboolean
add_residual_plots (const Residuals *self, AssayResult *result, GError **error)
{
  const Study *study = self->study;
  const AssayColumn *response = study->params->y.items[0];
  const gboolean is_log = study_takes_log (study, study->predictors);
  g_autoptr (AssayFigure) figure = assay_figure_new ("residuals", _ ("Residuals"));
  g_autofree char *title = g_strdup_printf (is_log ? _ ("Fitted log₁₀ %s") : _ ("Fitted %s"),
                                            assay_column_get_name (response));
  const gboolean is_time = !is_log && assay_column_get_type (response) == ASSAY_COLUMN_TIME;
  const AssayAxis fitted = { title, assay_column_get_unit (study->fitted_column),
                             is_time ? ASSAY_SCALE_TIME : ASSAY_SCALE_LINEAR };
  const AssayAxis rows = { _ ("Row"), .whole = TRUE };
  const AssayAxis sizes = make_size_axis (self);

  if (!add_sizes (self, figure, assay_figure_add_plot (figure, &fitted, &sizes),
                  study->fitted_column, error)
      || !add_sizes (self, figure, assay_figure_add_plot (figure, &rows, &sizes), study->row_column,
                     error))
    return FALSE;
  assay_result_add_figure (result, figure);
  return TRUE;
}

static gboolean
add_outlier_map (const Residuals *self, const AssayColumn *distances, AssayResult *result,
                 GError **error)
{
  g_autoptr (AssayFigure) figure = assay_figure_new ("outlier-map", _ ("Outlier Map"));
  const AssayAxis across = { _ ("Robust distance of the predictors") },
                  sizes = make_size_axis (self);
  const guint panel = assay_figure_add_plot (figure, &across, &sizes);

  add_mark (figure, panel, sqrt (regression_chi_square_quantile (0.975, self->study->predictors)),
            FALSE);
  if (!add_sizes (self, figure, panel, distances, error))
    return FALSE;
  assay_result_add_figure (result, figure);
  return TRUE;
}

/* A float's bits, turned so that they rise with it, above the row's place. Single precision is
 * enough to order a picture. */
static guint64
make_key (double size, gsize place)
{
  const float rounded = (float) CLAMP (size, -G_MAXFLOAT, G_MAXFLOAT);
  guint32 bits;

  memcpy (&bits, &rounded, sizeof bits);
  return (guint64) (bits ^ (-(bits >> 31) | 1U << 31)) << 32 | place;
}

/* A radix sort by the upper half. Gives whichever of the two arrays holds the result. */
static const guint64 *
sort_keys (guint64 *keys, guint64 *spare, gsize n)
{
  const guint64 mask = (1 << DIGIT_BITS) - 1;

  for (guint shift = 32; shift < 64; shift += DIGIT_BITS)
    {
      gsize starts[(1 << DIGIT_BITS) + 1] = { 0 };
      guint64 *sorted = spare;

      for (gsize i = 0; i < n; i++)
        starts[(keys[i] >> shift & mask) + 1]++;
      for (gsize digit = 0; digit < mask; digit++)
        starts[digit + 1] += starts[digit];
      for (gsize i = 0; i < n; i++)
        sorted[starts[keys[i] >> shift & mask]++] = keys[i];
      spare = keys;
      keys = sorted;
    }
  return keys;
}

/* The k-th of the ranks to show, which may be the same as the one before. */
static gsize
choose_rank (gsize k, gsize n, double reach)
{
  if (n <= MOST_QUANTILES)
    return k;
  return MIN ((gsize) (n * regression_normal_below (reach * (2.0 * k / (MOST_QUANTILES - 1) - 1))),
              n - 1);
}

static void
add_quantiles (const Residuals *self, const guint64 *sorted, gsize n, AssayFigure *figure,
               guint panel)
{
  const gsize most = MIN (n, MOST_QUANTILES);
  const double reach = -regression_normal_quantile (0.5 / n);

  for (guint64 flag = 2; flag-- > 0;)
    {
      double *x = g_new (double, most), *y = g_new (double, most);
      guint64 *rows = g_new (guint64, most);
      gsize kept = 0;

      for (gsize k = 0, last = n; k < most; k++)
        {
          const gsize rank = choose_rank (k, n, reach), place = (guint32) sorted[rank];

          if (rank != last && self->study->flags[place] == flag)
            {
              x[kept] = regression_normal_quantile ((rank + 0.5) / n);
              y[kept] = self->sizes[place];
              rows[kept++] = self->study->rows[place];
            }
          last = rank;
        }

      g_autoptr (AssayColumn) x_column = assay_column_new_numbers ("", NULL, x, kept);
      g_autoptr (AssayColumn) y_column = assay_column_new_numbers ("", NULL, y, kept);
      g_autoptr (AssayColumn) row_column = assay_column_new_counts ("row", rows, kept);
      AssayLayer layer = figure_get_point_style (flag);

      layer.x = x_column;
      layer.y = y_column;
      layer.rows = row_column;
      assay_figure_add_layer (figure, panel, &layer);
    }

  const double ends[] = { -reach, reach };
  figure_add_curve (figure, panel,
                    (AssayLayer){ .label = _ ("Normal residuals"), COLOUR_PLAIN, .dashed = TRUE },
                    ends, ends, NULL, 2);
}

static gboolean
add_qq_plot (const Residuals *self, AssayResult *result, GError **error)
{
  const gsize rows = MIN (self->study->n, G_MAXUINT32);
  g_autofree guint64 *keys = assay_new (guint64, 2 * rows, _ ("the figures"), error);
  g_autoptr (AssayFigure) figure = assay_figure_new ("qq", _ ("Q–Q"));
  const AssayAxis across = { _ ("Normal quantile") }, sizes = make_size_axis (self);
  gsize n = 0;

  if (keys == NULL)
    return FALSE;
  for (gsize i = 0; i < rows; i++)
    if (!isnan (self->sizes[i]))
      keys[n++] = make_key (self->sizes[i], i);
  add_quantiles (self, sort_keys (keys, keys + rows, n), n, figure,
                 assay_figure_add_plot (figure, &across, &sizes));
  assay_result_add_figure (result, figure);
  return TRUE;
}

gboolean
figure_add_residuals (const Study *study, AssayResult *result, GError **error)
{
  Residuals self = { study };
  const RegressionTasks tasks = { study->samples.n, estimate, measure_group, &self };

  if (figure_count_panels (study) == 0)
    return TRUE;
  for (gsize g = 0; g < study->samples.n; g++)
    self.in_scales |= study->outcomes[g].scale > 0;

  g_autoptr (AssayColumn) sizes = figure_column_new (study->n, &self.sizes, error);
  g_autoptr (AssayColumn) distances =
      sizes != NULL ? figure_column_new (study->n, &self.distances, error) : NULL;

  return distances != NULL && regression_team_share (&study->team, &tasks, error)
         && add_residual_plots (&self, result, error)
         && (!self.in_scales || add_qq_plot (&self, result, error))
         && add_outlier_map (&self, distances, result, error);
}
