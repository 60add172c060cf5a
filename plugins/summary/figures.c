/* A histogram with its box plot for each of a few columns, the box plots of all side by side, and
 * for many columns a map of all their histograms. */
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "base/select.h"
#include "columns.h"
#include "study.h"

/* Columns share a scale if three in four span this much of it. */
#define LEAST_SHARED_SPAN 0.1

#define MOST_DRAWN_COLUMNS 20000
#define MAP_CELLS 240
#define BOX_WIDTH 0.6

/* The least value, the quartiles and the greatest. */
typedef struct
{
  double min, lower, median, upper, max;
} Box;

static Box
get_box (const SummaryColumn *column)
{
  return (Box){ column->min, column->quantiles[LOWER_QUARTILE], column->quantiles[MEDIAN],
                column->quantiles[UPPER_QUARTILE], column->max };
}

static AssayColumn *
gather (const char *name, const Box *boxes, gsize n, gsize offset)
{
  double *values = g_new (double, n);

  for (gsize i = 0; i < n; i++)
    values[i] = G_STRUCT_MEMBER (double, &boxes[i], offset);
  return assay_column_new_numbers (name, NULL, values, n);
}

static AssayColumn *
make_places (gsize n, double shift)
{
  double *values = g_new (double, n);

  for (gsize i = 0; i < n; i++)
    values[i] = (double) (i + 1) + shift;
  return assay_column_new_numbers ("", NULL, values, n);
}

/* Lying boxes, at 1, 2, 3… along y. */
static void
add_boxes (AssayFigure *figure, guint panel, const Box *boxes, gsize n)
{
  g_autoptr (AssayColumn) min = gather (_ ("Least"), boxes, n, offsetof (Box, min));
  g_autoptr (AssayColumn) lower = gather (_ ("Lower quartile"), boxes, n, offsetof (Box, lower));
  g_autoptr (AssayColumn) median = gather (_ ("Median"), boxes, n, offsetof (Box, median));
  g_autoptr (AssayColumn) upper = gather (_ ("Upper quartile"), boxes, n, offsetof (Box, upper));
  g_autoptr (AssayColumn) max = gather (_ ("Greatest"), boxes, n, offsetof (Box, max));
  g_autoptr (AssayColumn) middles = make_places (n, 0);
  g_autoptr (AssayColumn) bottoms = make_places (n, -BOX_WIDTH / 2);
  g_autoptr (AssayColumn) tops = make_places (n, BOX_WIDTH / 2);
  const AssayLayer layers[] = {
    { ASSAY_LAYER_SEGMENTS, .colour = n > MOST_PANELS ? ASSAY_COLOUR_MUTED : 0, .x = min,
      .x_high = max, .y = middles, .y_high = middles, .inert = TRUE },
    { ASSAY_LAYER_BOXES, .x = lower, .x_high = upper, .y = bottoms, .y_high = tops,
      .notes = { min, median, max } },
    { ASSAY_LAYER_SEGMENTS, .colour = ASSAY_COLOUR_INK, .x = median, .x_high = median, .y = bottoms,
      .y_high = tops, .inert = TRUE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (layers); i++)
    assay_figure_add_layer (figure, panel, &layers[i]);
}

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
  const Box box = get_box (column);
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
  add_boxes (figure, assay_figure_add_panel (figure, &above), &box, 1);
}

static void
add_histograms (const Study *study)
{
  const AssayColumns *plot = &study->params->plot;
  guint chosen[MOST_PANELS], n = 0;

  for (guint i = 0; i < (plot->n > 0 ? plot->n : study->columns->len) && n < MOST_PANELS; i++)
    {
      guint j = i;

      if (plot->n > 0)
        g_ptr_array_find ((GPtrArray *) study->columns, plot->items[i], &j);
      if (study->summary->columns[j].count > 0)
        chosen[n++] = j;
    }
  if (n == 0)
    return;
  if (plot->n == 0 && chosen[n - 1] + 1 < study->columns->len && n == MOST_PANELS)
    assay_result_note (
        study->result,
        _ ("The histograms of the first %d columns are drawn. Choose others with --plot."),
        MOST_PANELS);

  g_autoptr (AssayFigure) figure = assay_figure_new ("histograms", _ ("Histograms"));
  const guint across = (guint) ceil (sqrt (n));

  for (guint i = 0; i < n; i++)
    add_histogram (figure, study, chosen[i], i / across, i % across);
  assay_result_add_figure (study->result, figure);
}

/* What the figures of all columns have across: their values, or the place in each one's range. */
typedef struct
{
  gsize n; /* Columns drawn. */
  gboolean shared;
  double low, high;
} Scale;

static Scale
choose_scale (const Summary *summary)
{
  Scale scale = { MIN (summary->d, MOST_DRAWN_COLUMNS), TRUE, INFINITY, -INFINITY };
  g_autofree double *spans = g_new (double, scale.n);
  gsize varying = 0;

  for (const SummaryColumn *column = summary->columns; column < summary->columns + scale.n;
       column++)
    {
      scale.low = fmin (scale.low, column->min);
      scale.high = fmax (scale.high, column->max);
      if (column->min < column->max)
        spans[varying++] = column->max - column->min;
    }
  if (varying > 0 && isfinite (scale.high - scale.low)
      && assay_select (spans, varying, (varying - 1) / 4)
             >= LEAST_SHARED_SPAN * (scale.high - scale.low))
    return scale;
  return (Scale){ scale.n, FALSE, 0, 100 };
}

static double
put_on_scale (const Scale *scale, const SummaryColumn *column, double x)
{
  if (scale->shared)
    return x;
  return column->min == column->max
             ? 50
             : (x / 2 - column->min / 2) / (column->max / 2 - column->min / 2) * 100;
}

static AssayFigure *
draw_columns (const Study *study, const Scale *scale, const char *name, const char *title)
{
  AssayFigure *figure = assay_figure_new (name, title);
  g_autoptr (AssayColumn) names = mining_make_names_column (_ ("Column"), study->columns);
  const AssayAxis across =
      scale->shared ? (AssayAxis){ _ ("Value") }
                    : (AssayAxis){ _ ("Place between the column's least and greatest value"), "%" };

  assay_figure_add_plot (figure, &across,
                         &(AssayAxis){ _ ("Column"), .min = 0.5, .max = (double) scale->n + 0.5,
                                       .reversed = TRUE, .names = names });
  return figure;
}

static void
add_all_boxes (const Study *study, const Scale *scale)
{
  g_autoptr (AssayFigure) figure = draw_columns (study, scale, "boxes", _ ("Box Plots"));
  g_autofree Box *boxes = g_new (Box, scale->n);

  for (gsize j = 0; j < scale->n; j++)
    {
      const SummaryColumn *column = &study->summary->columns[j];
      const Box box = get_box (column);

      boxes[j] =
          (Box){ put_on_scale (scale, column, box.min), put_on_scale (scale, column, box.lower),
                 put_on_scale (scale, column, box.median), put_on_scale (scale, column, box.upper),
                 put_on_scale (scale, column, box.max) };
    }
  add_boxes (figure, 0, boxes, scale->n);
  assay_result_add_figure (study->result, figure);
}

/* Each cell gets the tallest bin that touches it, as a share of the column's tallest. */
static void
paint_row (const Scale *scale, const SummaryColumn *column, double *cells)
{
  const double tallest = get_tallest (column), per_unit = MAP_CELLS / (scale->high - scale->low);

  for (gsize i = 0; i < MAP_CELLS; i++)
    cells[i] = NAN;
  for (gsize bin = 0; bin < column->bins; bin++)
    {
      const double from =
          (put_on_scale (scale, column, column->edges[bin]) - scale->low) * per_unit;
      const double to =
          (put_on_scale (scale, column, column->edges[bin + 1]) - scale->low) * per_unit;

      if (!(to >= 0 && from <= MAP_CELLS))
        continue;

      const gsize first = (gsize) CLAMP (round (from), 0, MAP_CELLS - 1);
      const gsize end = (gsize) CLAMP (round (to), (double) first + 1, MAP_CELLS);

      for (gsize i = first; i < end; i++)
        cells[i] = fmax (cells[i], (double) column->counts[bin] / tallest);
    }
}

static void
add_map (const Study *study, const Scale *scale)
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
  g_autoptr (AssayFigure) figure =
      draw_columns (study, scale, "all-histograms", _ ("All Histograms"));

  assay_figure_add_layer (figure, 0, &(AssayLayer){ ASSAY_LAYER_RASTER, .raster = raster });
  assay_result_add_figure (study->result, figure);
}

void
figures_add (const Study *study)
{
  const Scale scale = choose_scale (study->summary);

  add_histograms (study);
  if (scale.n > 1)
    add_all_boxes (study, &scale);
  if (scale.n > MOST_PANELS)
    add_map (study, &scale);
  if (scale.n < study->summary->d)
    assay_result_note (study->result, _ ("The figures show only the first %zu columns."), scale.n);
}
