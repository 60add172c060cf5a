/* A histogram with its box plot for each of a few columns, the box plots of all side by side, and
 * for many columns a map of all their histograms. */
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "columns.h"
#include "figures.h"

#define MOST_DRAWN_COLUMNS 20000
#define MAP_CELLS 240

/* How far the axis reaches on either side of a lone value. */
static double
get_surroundings (double value)
{
  return value != 0 ? fabs (value) / 2 : 1;
}

static void
add_bars (AssayFigure *figure, guint panel, const SummaryColumn *column)
{
  const gsize n = column->bins;
  double *lower = g_memdup2 (column->edges, n * sizeof (double));
  double *upper = g_memdup2 (column->edges + 1, n * sizeof (double));
  double *counts = g_new (double, n);

  for (gsize bin = 0; bin < n; bin++)
    counts[bin] = (double) column->counts[bin];

  /* A lone value is given some width, to be seen. */
  if (lower[0] == upper[n - 1])
    {
      const double half = get_surroundings (lower[0]) / 20;

      lower[0] -= half;
      upper[0] += half;
    }

  g_autoptr (AssayColumn) left = assay_column_new_numbers (_ ("From"), NULL, lower, n);
  g_autoptr (AssayColumn) right = assay_column_new_numbers (_ ("To"), NULL, upper, n);
  g_autoptr (AssayColumn) base = assay_column_new_numbers ("", NULL, g_new0 (double, n), n);
  g_autoptr (AssayColumn) top = assay_column_new_numbers (_ ("Count"), NULL, counts, n);

  assay_figure_add_layer (
      figure, panel,
      &(AssayLayer){ ASSAY_LAYER_BOXES, .x = left, .x_high = right, .y = base, .y_high = top });
}

static double
get_tallest (const SummaryColumn *column)
{
  guint64 tallest = 1;

  for (gsize bin = 0; bin < column->bins; bin++)
    tallest = MAX (tallest, column->counts[bin]);
  return (double) tallest;
}

static void
add_histogram (AssayFigure *figure, const Study *study, guint j, guint row, guint place)
{
  const AssayColumn *source = study->columns->pdata[j];
  const SummaryColumn *column = &study->summary->columns[j];
  const double low = column->edges[0], high = column->edges[column->bins];
  const double margin = low < high ? high / 25 - low / 25 : get_surroundings (low);
  const Box box = figure_get_box (column);
  const AssayAxis values = {
    assay_column_get_name (source),
    assay_column_get_unit (source),
    assay_column_get_type (source) == ASSAY_COLUMN_TIME ? ASSAY_SCALE_TIME : ASSAY_SCALE_LINEAR,
    .min = fmax (low - margin, -G_MAXDOUBLE),
    .max = fmin (high + margin, G_MAXDOUBLE),
  };
  const AssayAxis counts = { place == 0 ? _ ("Count") : "", .whole = TRUE,
                             .max = 1.05 * get_tallest (column) };
  const AssayAxis strip = { "", .min = 0.5, .max = 1.5, .hidden = TRUE };
  const guint x = assay_figure_add_axis (figure, &values);
  const AssayPanel above = { 2 * row, place, x, assay_figure_add_axis (figure, &strip),
                             .marginal = TRUE };
  const AssayPanel main = { 2 * row + 1, place, x, assay_figure_add_axis (figure, &counts) };

  add_bars (figure, assay_figure_add_panel (figure, &main), column);
  figure_add_boxes (figure, assay_figure_add_panel (figure, &above),
                    &(BoxSet){ &box, 1, .n_groups = 1 });
}

static void
add_histograms (const Study *study)
{
  const AssayColumns *plot = &study->params->plot;
  const gsize wanted = plot->n > 0 ? plot->n : study->columns->len;
  guint chosen[MOST_PANELS], n = 0;

  /* An empty column gives its place to no other, so that all groups draw the same ones. */
  for (guint i = 0; i < MIN (wanted, MOST_PANELS); i++)
    {
      guint j = i;

      if (plot->n > 0)
        g_ptr_array_find ((GPtrArray *) study->columns, plot->items[i], &j);
      if (study->summary->columns[j].count > 0)
        chosen[n++] = j;
    }
  if (plot->n == 0 && wanted > MOST_PANELS)
    assay_result_note (
        study->result,
        _ ("The histograms of the first %d columns are drawn. Choose others with --plot."),
        MOST_PANELS);
  if (n == 0)
    return;

  g_autoptr (AssayFigure) figure = assay_figure_new ("histograms", _ ("Histograms"));
  const guint across = (guint) ceil (sqrt (n));

  for (guint i = 0; i < n; i++)
    add_histogram (figure, study, chosen[i], i / across, i % across);
  assay_figure_set_joiner (figure, &(AssayFigureJoiner){ figure_join_histograms });
  assay_result_add_figure (study->result, figure);
}

/* Each cell gets the tallest bin that touches it, as a share of the column's tallest. */
static void
paint_row (const Scale *scale, const SummaryColumn *column, double *cells)
{
  const double tallest = get_tallest (column), per_unit = MAP_CELLS / (scale->high - scale->low);
  const Box range = figure_get_box (column);

  for (gsize i = 0; i < MAP_CELLS; i++)
    cells[i] = NAN;
  for (gsize bin = 0; bin < column->bins; bin++)
    {
      const double from =
          (figure_put_on_scale (scale, &range, column->edges[bin]) - scale->low) * per_unit;
      const double to =
          (figure_put_on_scale (scale, &range, column->edges[bin + 1]) - scale->low) * per_unit;

      if (!(to >= 0 && from <= MAP_CELLS))
        continue;

      const gsize first = (gsize) CLAMP (round (from), 0, MAP_CELLS - 1);
      const gsize end = (gsize) CLAMP (round (to), (double) first + 1, MAP_CELLS);

      for (gsize i = first; i < end; i++)
        cells[i] = fmax (cells[i], (double) column->counts[bin] / tallest);
    }
}

static void
add_map (const Study *study, const AssayColumn *names, const Scale *scale)
{
  g_autofree double *cells = g_new (double, MAP_CELLS * scale->n);
  const AssayRasterInfo info = {
    MAP_CELLS,   scale->n, scale->low,
    scale->high, 0.5,      (double) scale->n + 0.5,
    1,           1,        _ ("Count, relative to the fullest bin"),
    0,           1,        ASSAY_PALETTE_SEQUENTIAL,
  };

  for (gsize j = 0; j < scale->n; j++)
    paint_row (scale, &study->summary->columns[j], cells + j * MAP_CELLS);

  g_autoptr (AssayRaster) raster = assay_raster_new_matrix (&info, study->job, cells);
  g_autoptr (AssayFigure) figure = assay_figure_new ("all-histograms", _ ("All Histograms"));

  figure_add_columns_panel (figure, scale, names);
  assay_figure_add_layer (figure, 0, &(AssayLayer){ ASSAY_LAYER_RASTER, .raster = raster });
  assay_result_add_figure (study->result, figure);
}

void
figures_add (const Study *study)
{
  const gsize n = MIN (study->summary->d, MOST_DRAWN_COLUMNS);
  g_autoptr (AssayColumn) names = mining_make_names_column (_ ("Column"), study->columns);
  g_autofree Box *boxes = g_new (Box, n);

  for (gsize j = 0; j < n; j++)
    boxes[j] = figure_get_box (&study->summary->columns[j]);

  const Scale scale = figure_choose_scale (boxes, n);

  add_histograms (study);
  if (n > 1)
    figure_add_all_boxes (study, names, boxes, n);
  if (n > MOST_PANELS)
    add_map (study, names, &scale);
  if (n < study->summary->d)
    assay_result_note (study->result, _ ("The figures show only the first %zu columns."), n);
}
