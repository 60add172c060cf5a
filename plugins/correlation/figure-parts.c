#include <glib/gi18n-lib.h>
#include <math.h>

#include "figures.h"

/* The palette's grey. */
#define LEVEL_COLOUR 6

gboolean
figures_add (const Study *study, GError **error)
{
  const Kind kind = study->params->kind;

  if (study->w == NULL)
    {
      if (!figure_add_sky (study, error))
        return FALSE;
      figure_add_counts (study);
      if (kind == KIND_THREE_POINT)
        figure_add_triangles (study);
      return TRUE;
    }

  if (kind == KIND_THREE_POINT)
    figure_add_triangles (study);
  if (kind == KIND_REDSHIFT)
    {
      figure_add_redshift_views (study);
      figure_add_counts (study);
    }
  else
    figure_add_w (study);
  return figure_add_sky (study, error)
         && (study->covariance == NULL || figure_add_covariance (study, error));
}

AssayAxis
figure_make_theta_axis (const Study *study, const char *title)
{
  const Binning *binning = study->binning;

  return (AssayAxis){ title, angle_units[binning->unit].symbol,
                      binning->logarithmic ? ASSAY_SCALE_LOG : ASSAY_SCALE_LINEAR,
                      .min = binning->edges[0], .max = binning->edges[binning->bins.n] };
}

guint
figure_add_panel (AssayFigure *figure, guint column, const AssayAxis *x, const AssayAxis *y)
{
  AssayPanel panel = { .column = column };

  panel.x_axis = assay_figure_add_axis (figure, x);
  panel.y_axis = assay_figure_add_axis (figure, y);
  return assay_figure_add_panel (figure, &panel);
}

/* Each value, plus `sign` times its error if there are errors. */
static AssayColumn *
make_column (const double *values, const double *errors, double sign, gsize n)
{
  double *cells = g_new (double, n);

  for (gsize k = 0; k < n; k++)
    cells[k] = errors != NULL ? values[k] + sign * errors[k] : values[k];
  return assay_column_new_numbers ("", NULL, cells, n);
}

void
figure_add_curve (AssayFigure *figure, guint panel, const Curve *curve)
{
  g_autoptr (AssayColumn) x = make_column (curve->x, NULL, 0, curve->n);
  g_autoptr (AssayColumn) y = make_column (curve->y, NULL, 0, curve->n);

  if (curve->errors != NULL)
    {
      g_autoptr (AssayColumn) low = make_column (curve->y, curve->errors, -1, curve->n);
      g_autoptr (AssayColumn) high = make_column (curve->y, curve->errors, 1, curve->n);

      assay_figure_add_layer (figure, panel,
                              &(AssayLayer){ ASSAY_LAYER_ERROR_BARS, NULL, curve->colour, .x = x,
                                             .y = low, .y_high = high });
    }
  if (curve->joined)
    assay_figure_add_layer (figure, panel,
                            &(AssayLayer){ ASSAY_LAYER_LINE, NULL, curve->colour, .x = x, .y = y,
                                           .dashed = curve->open, .inert = TRUE });
  assay_figure_add_layer (figure, panel,
                          &(AssayLayer){ ASSAY_LAYER_POINTS, curve->label, curve->colour, .x = x,
                                         .y = y, .open = curve->open });
}

void
figure_add_signed_curve (AssayFigure *figure, guint panel, const Curve *curve)
{
  g_autofree double *sizes = g_new0 (double, curve->n);
  g_autofree char *negative_label = g_strdup_printf (_ ("%s, negative"), curve->label);

  for (int sign = 1; sign >= -1; sign -= 2)
    {
      Curve part = *curve;
      gboolean any = FALSE;

      for (gsize k = 0; k < curve->n; k++)
        {
          sizes[k] = sign * curve->y[k] > 0 ? sign * curve->y[k] : NAN;
          any |= !isnan (sizes[k]);
        }
      part.y = sizes;
      part.label = sign > 0 ? curve->label : negative_label;
      part.open = sign < 0;
      if (any)
        figure_add_curve (figure, panel, &part);
    }
}

void
figure_add_level (AssayFigure *figure, guint panel, double y)
{
  assay_figure_add_layer (
      figure, panel,
      &(AssayLayer){ ASSAY_LAYER_MARK, NULL, LEVEL_COLOUR, .position = y, .horizontal = TRUE });
}

AssayRasterInfo
figure_span_bins (const Study *study, const char *label)
{
  const Binning *binning = study->binning;

  return (AssayRasterInfo){ .columns = binning->bins.n,
                            .x_min = binning->edges[0],
                            .x_max = binning->edges[binning->bins.n],
                            .label = label,
                            .palette = ASSAY_PALETTE_DIVERGING };
}

void
figure_add_matrix (AssayFigure *figure, guint panel, const Study *study,
                   const AssayRasterInfo *info, const double *values)
{
  g_autoptr (AssayRaster) raster = assay_raster_new_matrix (info, study->job, values);

  assay_figure_add_layer (figure, panel, &(AssayLayer){ ASSAY_LAYER_RASTER, .raster = raster });
}
