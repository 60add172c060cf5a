/* The figures of pairs: w, the counts behind it, and its covariance. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"
#include "base/memory.h"
#include "base/select.h"
#include "figures.h"

/* More curves in a panel could not be told apart. */
#define MOST_SLICES 5

/* A peak that is so many times the size of this share of the cells does not set the colours. */
#define TOWERING 3
#define USUAL_SHARE 0.9

/* Summed over the bins of Δz, and normalised if there are randoms. */
static void
add_counts_panel (AssayFigure *figure, guint column, const Study *study)
{
  static const char *const labels[] = { "DD", "DR", "RD", "RR" };
  const CorrelationBins *bins = &study->binning->bins;
  const gsize depth = MAX (bins->n_dz, 1);
  const gboolean normalised = study->w != NULL;
  const AssayAxis x = figure_make_theta_axis (study, _ ("θ"));
  const AssayAxis y = { normalised ? _ ("Share of all pairs") : _ ("Pairs"), NULL, x.scale };
  const guint panel = figure_add_panel (figure, column, &x, &y);

  for (TermName name = TERM_DD; name <= TERM_RR; name++)
    {
      const CorrelationCount *count = study_find_count (study, name);
      double sums[CORRELATION_MAX_BINS] = { 0 };

      if (count == NULL)
        continue;
      for (gsize cell = 0; cell < count->cells; cell++)
        sums[cell / depth] += normalised ? study_normalise (study, name, cell, WHOLE_SAMPLE)
                                         : (double) count->counts[cell];
      figure_add_curve (figure, panel,
                        &(Curve){ labels[name], name == TERM_RR ? 4 : name + 1, bins->n,
                                  study->binning->centres, sums, .joined = TRUE,
                                  .open = name == TERM_RR });
    }
}

void
figure_add_counts (const Study *study)
{
  g_autoptr (AssayFigure) figure = assay_figure_new ("counts", _ ("Pair Counts"));

  add_counts_panel (figure, 0, study);
  assay_result_add_figure (study->result, figure);
}

static void
add_linear_views (const Study *study, const Curve *w)
{
  g_autoptr (AssayFigure) figure = assay_figure_new ("linear", _ ("Linear"));
  const AssayAxis x = figure_make_theta_axis (study, _ ("θ"));
  const AssayAxis y[] = { { _ ("w(θ)") }, { _ ("θ·w(θ)"), x.unit } };
  double scaled[CORRELATION_MAX_BINS], errors[CORRELATION_MAX_BINS];
  const Curve curves[] = { { NULL, 0, w->n, w->x, w->y, w->errors },
                           { NULL, 0, w->n, w->x, scaled, errors } };
  const guint x_axis = assay_figure_add_axis (figure, &x);

  for (gsize k = 0; k < w->n; k++)
    {
      scaled[k] = w->x[k] * w->y[k];
      errors[k] = w->x[k] * w->errors[k];
    }
  for (guint row = 0; row < 2; row++)
    {
      const AssayPanel panel = { row, 0, x_axis, assay_figure_add_axis (figure, &y[row]) };

      assay_figure_add_panel (figure, &panel);
      figure_add_level (figure, row, 0);
      figure_add_curve (figure, row, &curves[row]);
    }
  assay_result_add_figure (study->result, figure);
}

/* An error bar that ends just above 0 would stretch a fitted axis by decades. */
static AssayAxis
make_w_axis (const Curve *w)
{
  double low = INFINITY, high = 0;

  for (gsize k = 0; k < w->n; k++)
    if (fabs (w->y[k]) > 0)
      {
        low = MIN (low, fabs (w->y[k]));
        high = MAX (high, fabs (w->y[k]) + fmax (w->errors[k], 0));
      }
  return (AssayAxis){ _ ("w(θ)"), NULL, ASSAY_SCALE_LOG, .min = high > 0 ? low / 2.5 : 0,
                      .max = 1.4 * high };
}

void
figure_add_w (const Study *study)
{
  g_autoptr (AssayFigure) figure = assay_figure_new ("correlation", _ ("w(θ)"));
  const Binning *binning = study->binning;
  const AssayAxis x = { _ ("θ"), angle_units[binning->unit].symbol, ASSAY_SCALE_LOG };
  const Curve w = { _ ("w"),
                    0,
                    binning->bins.n,
                    binning->centres,
                    assay_column_peek (study->w),
                    assay_column_peek (study->w_error) };
  const AssayAxis y = make_w_axis (&w);

  figure_add_signed_curve (figure, figure_add_panel (figure, 0, &x, &y), &w);
  add_counts_panel (figure, 1, study);
  assay_result_add_figure (study->result, figure);
  add_linear_views (study, &w);
}

/* One of the two directions of the grid of θ and Δz. */
typedef struct
{
  AssayAxis axis;
  guint n;
  const double *edges;
  gsize stride; /* From the cell of one bin to that of the next. */
  const double *centres;
} Direction;

/* Curves along one direction, in bins spread over the other. 1 + w on a log axis shows a peak and
 * the noise about 0 together. */
static void
add_slices (AssayFigure *figure, guint column, const Study *study, const Direction *along,
            const Direction *across)
{
  const guint panel = figure_add_panel (figure, column, &along->axis,
                                        &(AssayAxis){ _ ("1 + w"), NULL, ASSAY_SCALE_LOG });
  const guint slices = MIN (across->n, MOST_SLICES);
  g_autofree double *w = g_new (double, along->n), *errors = g_new (double, along->n);

  figure_add_level (figure, panel, 1);
  for (guint slice = 0; slice < slices; slice++)
    {
      /* The first bins differ most, so the slices crowd there. */
      const guint bin = slice + (across->n - slices) * slice * slice / (slices * slices);
      /* Translators: the name of a quantity, and the two ends of a bin. */
      g_autofree char *label = g_strdup_printf (
          _ ("%s %s–%s"), across->axis.title, assay_format_rounded (across->edges[bin], 3).text,
          assay_format_rounded (across->edges[bin + 1], 3).text);

      for (guint k = 0; k < along->n; k++)
        {
          w[k] = 1 + assay_column_peek (study->w)[bin * across->stride + k * along->stride];
          errors[k] = assay_column_peek (study->w_error)[bin * across->stride + k * along->stride];
        }
      figure_add_signed_curve (figure, panel,
                               &(Curve){ label, slice, along->n, along->centres, w, errors, TRUE });
    }
}

/* The end of the colour bar, or 0 if it should span all values. */
static double
find_saturation (const double *values, gsize cells)
{
  g_autofree double *sizes = g_new (double, cells);
  double largest = 0;
  gsize n = 0;

  for (gsize cell = 0; cell < cells; cell++)
    if (!isnan (values[cell]))
      {
        sizes[n++] = fabs (values[cell]);
        largest = MAX (largest, fabs (values[cell]));
      }

  const double usual = n > 0 ? assay_select (sizes, n, (gsize) (USUAL_SHARE * (double) n)) : 0;
  return largest > TOWERING * usual ? usual : 0;
}

static void
add_redshift_map (const Study *study, const Direction *theta, const Direction *dz)
{
  g_autoptr (AssayFigure) figure = assay_figure_new ("correlation", _ ("w(θ, Δz)"));
  g_autofree double *values = g_new (double, (gsize) theta->n * dz->n);
  AssayRasterInfo info = figure_span_bins (study, _ ("w"));

  for (gsize m = 0; m < dz->n; m++)
    for (gsize k = 0; k < theta->n; k++)
      values[m * theta->n + k] = assay_column_peek (study->w)[k * dz->n + m];
  info.high = find_saturation (values, (gsize) theta->n * dz->n);
  if (info.high > 0)
    info.label = _ ("w (peaks pass the scale's end)");
  info.rows = dz->n;
  info.y_max = dz->axis.max;
  figure_add_matrix (figure, figure_add_panel (figure, 0, &theta->axis, &dz->axis), study, &info,
                     values);
  assay_result_add_figure (study->result, figure);
}

void
figure_add_redshift_views (const Study *study)
{
  g_autoptr (AssayFigure) slices = assay_figure_new ("slices", _ ("Slices"));
  const Binning *binning = study->binning;
  const guint depth = binning->bins.n_dz;
  const char *unit = assay_column_get_unit (study->catalogues[SLOT_DATA]->layout.columns[ROLE_Z]);
  double centres[CORRELATION_MAX_DZ_BINS];
  const Direction theta = { figure_make_theta_axis (study, _ ("θ")), binning->bins.n,
                            binning->edges, depth, binning->centres };
  const Direction dz = {
    { _ ("Δz"), unit, .max = binning->dz_edges[depth] }, depth, binning->dz_edges, 1, centres
  };

  for (guint m = 0; m < depth; m++)
    centres[m] = (binning->dz_edges[m] + binning->dz_edges[m + 1]) / 2;
  add_redshift_map (study, &theta, &dz);
  add_slices (slices, 0, study, &theta, &dz);
  add_slices (slices, 1, study, &dz, &theta);
  assay_result_add_figure (study->result, slices);
}

gboolean
figure_add_covariance (const Study *study, GError **error)
{
  g_autoptr (AssayFigure) figure = assay_figure_new ("covariance", _ ("Jackknife"));
  const gsize n = study->counts[0].cells;
  const double *covariance = assay_column_peek (study->covariance);
  const double *errors = assay_column_peek (study->w_error);
  g_autofree double *values = assay_new (double, n *n, _ ("the figure"), error);
  AssayRasterInfo info = figure_span_bins (study, _ ("Correlation of the errors"));
  AssayAxis axis = figure_make_theta_axis (study, _ ("θ"));

  if (values == NULL)
    return FALSE;
  for (gsize i = 0; i < n; i++)
    for (gsize j = 0; j < n; j++)
      values[i * n + j] = covariance[i * n + j] / (errors[i] * errors[j]);

  if (study->params->kind == KIND_REDSHIFT)
    axis = (AssayAxis){ _ ("Bin, by θ and then Δz"), .whole = TRUE, .min = -0.5, .max = n - 0.5 };
  info.columns = info.rows = n;
  info.x_min = info.y_min = axis.min;
  info.x_max = info.y_max = axis.max;
  info.high = 1;

  AssayPanel panel = { .square = TRUE };

  panel.x_axis = assay_figure_add_axis (figure, &axis);
  panel.y_axis = assay_figure_add_axis (figure, &axis);
  figure_add_matrix (figure, assay_figure_add_panel (figure, &panel), study, &info, values);
  assay_result_add_figure (study->result, figure);
  return TRUE;
}
