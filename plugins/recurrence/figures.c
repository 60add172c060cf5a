#include "figures.h"

#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "recurrence/picture.h"

/* More columns than this would make the strips beside the plot unreadable. */
#define MOST_SERIES_DRAWN 4

/* Above this many, a curve's points would only thicken its line. */
#define MOST_POINTS_MARKED 120

/* Where a series' rows lie along an axis: at their dates if those are evenly spaced. */
typedef struct
{
  AssayAxis axis;
  double start, step;
} Clock;

static Clock
get_clock (const Source *source)
{
  const RecurrenceSeries *series = source->series;
  const gsize last_row =
      assay_column_get_row_number (source->columns->items[0], series->start + series->rows - 1);
  Clock clock = { { _ ("Time"), .scale = ASSAY_SCALE_TIME } };

  if (columns_find_clock (source, &clock.start, &clock.step))
    return clock;
  if (last_row - series->first_row == series->rows - 1)
    return (Clock){ { _ ("Time"), _ ("row"), .whole = TRUE }, (double) series->first_row, 1 };
  return (Clock){ { _ ("Time"), _ ("row of the group"), .whole = TRUE },
                  (double) series->start + 1,
                  1 };
}

static AssayColumn *
make_times (const Clock *clock, double first, gsize step, gsize n, GError **error)
{
  double *times = assay_new (double, n, _ ("the figure"), error);

  for (gsize i = 0; times != NULL && i < n; i++)
    times[i] = clock->start + (first + (double) (i * step)) * clock->step;
  return times != NULL ? assay_column_new_numbers ("time", NULL, times, n) : NULL;
}

/* A series as it is drawn along one side of the plot. */
typedef struct
{
  Clock clock;
  AssayAxis value_axis;
  AssayColumn *times;
  AssayColumn *rows; /* NULL for the second file, since a selection is of the first. */
  GPtrArray *values;
} Strip;

static void
strip_clear (Strip *self)
{
  g_clear_pointer (&self->times, assay_column_unref);
  g_clear_pointer (&self->rows, assay_column_unref);
  g_clear_pointer (&self->values, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Strip, strip_clear)

static AssayColumn *
make_row_numbers (const Source *source, gsize n, GError **error)
{
  guint64 *rows = assay_new (guint64, n, _ ("the figure"), error);

  for (gsize i = 0; rows != NULL && i < n; i++)
    rows[i] = assay_column_get_row_number (source->columns->items[0], source->series->start + i);
  return rows != NULL ? assay_column_new_counts ("row", rows, n) : NULL;
}

static gboolean
strip_init (Strip *self, const Study *study, const Source *source, gsize vectors, GError **error)
{
  const AssayColumn *first = source->columns->items[0];

  self->clock = get_clock (source);
  self->clock.axis.min = self->clock.start - self->clock.step / 2;
  self->clock.axis.max = self->clock.axis.min + (double) vectors * self->clock.step;
  self->value_axis = (AssayAxis){ _ ("Series") };
  if (source->columns->n == 1)
    self->value_axis = (AssayAxis){
      assay_column_get_name (first),
      study->params->normalize == RECURRENCE_AS_IS ? assay_column_get_unit (first) : NULL,
    };

  self->values = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_column_unref);
  for (guint c = 0; c < MIN (source->columns->n, MOST_SERIES_DRAWN); c++)
    {
      double *values = recurrence_series_dup_column (source->series, c, vectors, error);

      if (values == NULL)
        return FALSE;
      g_ptr_array_add (self->values,
                       assay_column_new_numbers (assay_column_get_name (source->columns->items[c]),
                                                 NULL, values, vectors));
    }
  if (source == study->sources && (self->rows = make_row_numbers (source, vectors, error)) == NULL)
    return FALSE;
  self->times = make_times (&self->clock, 0, 1, vectors, error);
  return self->times != NULL;
}

static void
add_strip (AssayFigure *figure, const Strip *strip, guint time_axis, gboolean upright)
{
  const guint value_axis = assay_figure_add_axis (figure, &strip->value_axis);
  const AssayPanel above = { 0, 0, time_axis, value_axis, .marginal = TRUE };
  const AssayPanel beside = { 1, 1, value_axis, time_axis, .marginal = TRUE };
  const guint panel = assay_figure_add_panel (figure, upright ? &beside : &above);

  for (guint c = 0; c < strip->values->len; c++)
    {
      const AssayColumn *values = strip->values->pdata[c];
      const AssayLayer line = {
        ASSAY_LAYER_LINE,
        strip->values->len > 1 && !upright ? assay_column_get_name (values) : NULL,
        c,
        .x = upright ? values : strip->times,
        .y = upright ? strip->times : values,
        .rows = strip->rows,
      };

      assay_figure_add_layer (figure, panel, &line);
    }
}

static void
add_matrix (AssayResult *result, const char *name, const char *title, const AssayRaster *raster,
            const Strip *x, const Strip *y)
{
  g_autoptr (AssayFigure) figure = assay_figure_new (name, title);
  AssayPanel matrix = { 1, 0 };

  matrix.square = x->clock.step == y->clock.step;
  matrix.x_axis = assay_figure_add_axis (figure, &x->clock.axis);
  matrix.y_axis = assay_figure_add_axis (figure, &y->clock.axis);
  assay_figure_add_layer (figure, assay_figure_add_panel (figure, &matrix),
                          &(AssayLayer){ ASSAY_LAYER_RASTER, .raster = raster });
  add_strip (figure, x, matrix.x_axis, FALSE);
  add_strip (figure, y, matrix.y_axis, TRUE);
  assay_result_add_figure (result, figure);
}

static void
add_curve (AssayFigure *figure, guint panel, const AssayColumn *x, const AssayColumn *y,
           const char *label, guint colour)
{
  assay_figure_add_layer (figure, panel,
                          &(AssayLayer){ ASSAY_LAYER_LINE, label, colour, .x = x, .y = y });
  if (assay_column_get_rows (x) <= MOST_POINTS_MARKED)
    assay_figure_add_layer (figure, panel,
                            &(AssayLayer){ ASSAY_LAYER_POINTS, NULL, colour, .x = x, .y = y });
}

/* The second column of a table against its first, under the table's name. `mark` may be NULL. */
static void
add_table_figure (AssayResult *result, const char *name, const char *title, const AssayAxis *x_axis,
                  const AssayAxis *y_axis, const AssayLayer *mark)
{
  const AssayTable *table = assay_result_find_table (result, name);

  if (table == NULL)
    return;

  g_autoptr (AssayFigure) figure = assay_figure_new (name, title);
  const guint panel = assay_figure_add_plot (figure, x_axis, y_axis);
  const AssayColumn *x = assay_table_get_column (table, 0), *y = assay_table_get_column (table, 1);

  if (assay_column_get_type (y) == ASSAY_COLUMN_COUNT)
    assay_figure_add_layer (figure, panel,
                            &(AssayLayer){ ASSAY_LAYER_BARS, .x = x, .y = y, .bar_width = 1 });
  else
    add_curve (figure, panel, x, y, NULL, 0);
  if (mark != NULL)
    assay_figure_add_layer (figure, panel, mark);
  assay_result_add_figure (result, figure);
}

static void
add_histogram (AssayResult *result, const char *name, const char *title, const char *x_title)
{
  add_table_figure (result, name, title, &(AssayAxis){ x_title, _ ("cells"), .whole = TRUE },
                    &(AssayAxis){ _ ("Lines"), .scale = ASSAY_SCALE_LOG }, NULL);
}

gboolean
figure_add_plot (const Study *study, const RecurrencePlot *plot, RecurrenceCounts *counts,
                 GError **error)
{
  const RecurrenceShape *shape = &study->shape;
  const Source *first = &study->sources[0];
  const Source *second = study->sources[1].series != NULL ? &study->sources[1] : first;
  AssayResult *result = study->result;
  g_auto (Strip) x = { 0 };
  g_auto (Strip) own_y = { 0 };
  const Strip *y = second != first ? &own_y : &x;

  if (!strip_init (&x, study, first, shape->width, error)
      || (second != first && !strip_init (&own_y, study, second, shape->height, error)))
    return FALSE;

  const AssayRasterInfo info = {
    shape->width,      shape->height,     x.clock.axis.min,         x.clock.axis.max,
    y->clock.axis.min, y->clock.axis.max, first->series->first_row, second->series->first_row,
  };
  g_autoptr (AssayRaster) density =
      recurrence_density_raster_new (info, study->job, shape, plot, counts);

  add_matrix (result, "plot", _ ("Plot"), density, &x, y);
  add_histogram (result, "diagonal", _ ("Diagonals"), _ ("Length of diagonal line"));
  add_histogram (result, "vertical", _ ("Verticals"), _ ("Length of vertical line"));
  add_histogram (result, "white", _ ("White Lines"), _ ("Length of white line"));
  add_table_figure (result, "lags", _ ("Lags"),
                    &(AssayAxis){ _ ("Lag"), _ ("rows"), .whole = TRUE },
                    &(AssayAxis){ _ ("Recurrence rate") }, NULL);

  /* A joint plot has two distances in each cell. */
  if (shape->joint == NULL)
    {
      g_autoptr (AssayRaster) distances =
          recurrence_distance_raster_new (info, study->job, shape->space);

      add_matrix (result, "distances", _ ("Distances"), distances, &x, y);
    }
  return TRUE;
}

/* Panels one above the other, each with one or two of the table's measures. */
static void
add_measure_panels (AssayFigure *figure, const AssayTable *table, const AssayAxis *x_axis,
                    const AssayColumn *x, gboolean with_threshold)
{
  const struct
  {
    AssayAxis axis;
    const char *names[2];
  } panels[] = {
    { { with_threshold ? _ ("Threshold") : _ ("Rate (RR)") },
      { with_threshold ? "threshold" : "RR" } },
    { { _ ("Share on lines") }, { "DET", "LAM" } },
    { { _ ("Mean length"), _ ("cells") }, { "L", "TT" } },
    { { _ ("Entropy"), _ ("nats") }, { "ENTR", "VENTR" } },
  };
  const guint shared_axis = assay_figure_add_axis (figure, x_axis);

  for (guint p = 0; p < G_N_ELEMENTS (panels); p++)
    {
      const char *const *names = panels[p].names;
      const AssayPanel panel = { p, 0, shared_axis,
                                 assay_figure_add_axis (figure, &panels[p].axis) };

      assay_figure_add_panel (figure, &panel);
      for (guint c = 0; c < 2 && names[c] != NULL; c++)
        add_curve (figure, p, x, assay_table_find (table, names[c], NULL),
                   names[1] != NULL ? names[c] : NULL, c);
    }
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer column)
{
  const double x = assay_column_get_number (column, *(const guint *) a);
  const double y = assay_column_get_number (column, *(const guint *) b);

  return (x > y) - (x < y);
}

/* A sweep keeps the order of its thresholds as given, in which a curve could double back. */
static AssayTable *
sort_by_first_column (const AssayTable *table)
{
  const guint rows = assay_table_get_rows (table);
  g_autoptr (GArray) order = g_array_new (FALSE, FALSE, sizeof (guint));
  AssayTable *sorted = assay_table_new ();

  for (guint row = 0; row < rows; row++)
    g_array_append_val (order, row);
  g_array_sort_with_data (order, compare_rows, (gpointer) assay_table_get_column (table, 0));

  for (guint c = 0; c < assay_table_get_n_columns (table); c++)
    {
      const AssayColumn *column = assay_table_get_column (table, c);
      double *values = g_new (double, rows);

      for (guint row = 0; row < rows; row++)
        values[row] = assay_column_get_number (column, g_array_index (order, guint, row));
      assay_table_add (
          sorted, assay_column_new_numbers (assay_column_get_name (column), NULL, values, rows));
    }
  return sorted;
}

/* Where the middles of `n` windows lie: at their own dates if there are any, however uneven. */
static AssayColumn *
make_middles (const Study *study, gsize n, AssayAxis *axis, GError **error)
{
  const Params *params = study->params;
  const Source *source = &study->sources[0];
  const AssayColumn *dates = columns_find_dates (source->table);
  const gsize step = params->step != ASSAY_UNSET ? params->step : params->window;
  const Clock clock = get_clock (source);

  *axis = dates != NULL ? (AssayAxis){ .scale = ASSAY_SCALE_TIME } : clock.axis;
  axis->title = _ ("Middle of the window");
  if (dates == NULL || clock.axis.scale == ASSAY_SCALE_TIME)
    return make_times (&clock, (double) (params->window - 1) / 2, step, n, error);

  double *times = assay_new (double, n, _ ("the figure"), error);
  for (gsize i = 0; times != NULL && i < n; i++)
    times[i] =
        assay_column_get_number (dates, source->series->start + i * step + params->window / 2);
  return times != NULL ? assay_column_new_numbers ("time", NULL, times, n) : NULL;
}

gboolean
figure_add_measures (const Study *study, GError **error)
{
  const Params *params = study->params;
  const char *name = params->sweep.n > 0 ? "sweep" : "windows";
  const AssayTable *table = assay_result_find_table (study->result, name);
  g_autoptr (AssayFigure) figure = assay_figure_new (name, _ ("Measures"));

  if (params->sweep.n > 0)
    {
      g_autoptr (AssayTable) sorted = sort_by_first_column (table);

      add_measure_panels (figure, sorted, &(AssayAxis){ _ ("Threshold") },
                          assay_table_get_column (sorted, 0), FALSE);
    }
  else
    {
      AssayAxis axis;
      g_autoptr (AssayColumn) middles =
          make_middles (study, assay_table_get_rows (table), &axis, error);

      if (middles == NULL)
        return FALSE;
      add_measure_panels (figure, table, &axis, middles, !isnan (params->rate));
    }
  assay_result_add_figure (study->result, figure);
  return TRUE;
}

void
figure_add_scans (const Study *study)
{
  const AssayAxis information = { _ ("Mutual information"), _ ("nats") };
  const AssayAxis autocorrelation = { _ ("Autocorrelation") };

  add_table_figure (
      study->result, "delay_scan", _ ("Delay"),
      &(AssayAxis){ _ ("Lag"), _ ("rows"), .whole = TRUE },
      study->params->delay == AUTOMATIC ? &information : &autocorrelation,
      &(AssayLayer){ ASSAY_LAYER_MARK, _ ("Chosen"), 1, .position = (double) study->delay });
  add_table_figure (
      study->result, "dimension_scan", _ ("Dimension"),
      &(AssayAxis){ _ ("Dimension"), .whole = TRUE },
      &(AssayAxis){ _ ("Share of false neighbours") },
      &(AssayLayer){ ASSAY_LAYER_MARK, _ ("Chosen"), 1, .position = (double) study->dimension });
}
