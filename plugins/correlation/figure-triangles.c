/* The figures of triangles: the equilateral ones, and all shapes that share one side. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"
#include "figures.h"

#define MOST_BINS CORRELATION_MAX_TRIANGLE_BINS

/* A value for each cell of the triangles. */
typedef struct
{
  const char *title;
  const double *cells;
  gboolean logarithmic;
} Quantity;

static void
add_equilateral (const Study *study, const Quantity *quantities, guint n)
{
  g_autoptr (AssayFigure) figure = assay_figure_new ("equilateral", _ ("Equilateral"));
  const guint bins = study->binning->bins.n;
  const AssayAxis x = figure_make_theta_axis (study, _ ("Side θ"));

  for (guint column = 0; column < n; column++)
    {
      const Quantity *quantity = &quantities[column];
      const AssayAxis y = { quantity->title, NULL,
                            quantity->logarithmic ? ASSAY_SCALE_LOG : ASSAY_SCALE_LINEAR };
      const guint panel = figure_add_panel (figure, column, &x, &y);
      double values[MOST_BINS];
      const Curve curve = { quantity->title,         column, bins,
                            study->binning->centres, values, .joined = TRUE };

      for (guint k = 0; k < bins; k++)
        values[k] = quantity->cells[correlation_triangle_cell (bins, k, k, k)];
      if (quantity->logarithmic)
        figure_add_signed_curve (figure, panel, &curve);
      else
        {
          figure_add_level (figure, panel, 0);
          figure_add_curve (figure, panel, &curve);
        }
    }
  assay_result_add_figure (study->result, figure);
}

static void
add_shapes (const Study *study, const Quantity *quantities, guint n)
{
  g_autoptr (AssayFigure) figure = assay_figure_new ("shapes", _ ("Shapes"));
  const Binning *binning = study->binning;
  const guint bins = binning->bins.n;
  const double theta1 = study->params->theta1;
  const guint first = isnan (theta1) ? bins / 2 : binning_find (binning, theta1);
  const AssayAxis x = figure_make_theta_axis (study, _ ("θ₂"));
  const AssayAxis y = figure_make_theta_axis (study, _ ("θ₃"));
  const guint x_axis = assay_figure_add_axis (figure, &x);
  const guint y_axis = assay_figure_add_axis (figure, &y);

  for (guint column = 0; column < n; column++)
    {
      const Quantity *quantity = &quantities[column];
      g_autofree char *title =
          g_strdup_printf (_ ("%s for θ₁ from %s to %s %s"), quantity->title,
                           assay_format_rounded (binning->edges[first], 3).text,
                           assay_format_rounded (binning->edges[first + 1], 3).text, x.unit);
      const AssayPanel panel = { 0, column, x_axis, y_axis, title, .square = TRUE };
      AssayRasterInfo info = figure_span_bins (study, NULL);
      double values[MOST_BINS * MOST_BINS];
      gboolean any_negative = FALSE;

      for (guint c = 0; c < bins; c++)
        for (guint b = 0; b < bins; b++)
          {
            values[c * bins + b] = quantity->cells[correlation_triangle_cell (bins, first, b, c)];
            any_negative |= values[c * bins + b] < 0;
          }
      info.rows = bins;
      info.y_min = info.x_min;
      info.y_max = info.x_max;
      info.palette = any_negative ? ASSAY_PALETTE_DIVERGING : ASSAY_PALETTE_SEQUENTIAL;
      figure_add_matrix (figure, assay_figure_add_panel (figure, &panel), study, &info, values);
    }
  assay_result_add_figure (study->result, figure);
}

void
figure_add_triangles (const Study *study)
{
  if (study->zeta != NULL)
    {
      const Quantity estimates[] = {
        { _ ("ζ"), assay_column_peek (study->zeta), TRUE },
        { _ ("Q"), assay_column_peek (study->q), FALSE },
      };

      add_equilateral (study, estimates, G_N_ELEMENTS (estimates));
      add_shapes (study, estimates, G_N_ELEMENTS (estimates));
      return;
    }

  const CorrelationCount *ddd = study_find_count (study, TERM_DDD);
  g_autofree double *cells = g_new (double, ddd->cells);
  const Quantity counts = { _ ("Triangles"), cells, TRUE };

  for (gsize cell = 0; cell < ddd->cells; cell++)
    cells[cell] = ddd->counts[cell] > 0 ? (double) ddd->counts[cell] : NAN;
  add_equilateral (study, &counts, 1);
  add_shapes (study, &counts, 1);
}
