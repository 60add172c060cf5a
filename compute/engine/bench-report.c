/* Measured curves as tables and figures. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "engine/bench-problem.h"
#include "engine/bench.h"
#include "engine/devices.h"
#include "engine/registry.h"

/* The curves of one analysis over all the sizes that any of them reached. The CPU's is first. */
typedef struct
{
  const AssayPlugin *plugin;
  const char *title;
  const AssayCurve *curves[ASSAY_MAX_GPUS + 1];
  guint n;
  gboolean has_speed_up;

  /* These belong to the table. The CPU has no speed-up. */
  AssayTable *table;
  const AssayColumn *sizes, *seconds[ASSAY_MAX_GPUS + 1], *speed_ups[ASSAY_MAX_GPUS + 1];
} Sheet;

static void
sheet_clear (gpointer sheet)
{
  g_clear_pointer (&((Sheet *) sheet)->table, assay_table_unref);
}

static double
find_seconds (const AssayCurve *curve, double size)
{
  for (guint i = 0; i < curve->points->len; i++)
    if (g_array_index (curve->points, AssayCurvePoint, i).size == size)
      return g_array_index (curve->points, AssayCurvePoint, i).seconds;
  return NAN;
}

/* INFINITY after the last. */
static double
find_size_after (const Sheet *self, double size)
{
  double next = INFINITY;

  for (guint c = 0; c < self->n; c++)
    for (guint i = 0; i < self->curves[c]->points->len; i++)
      if (g_array_index (self->curves[c]->points, AssayCurvePoint, i).size > size)
        next = MIN (next, g_array_index (self->curves[c]->points, AssayCurvePoint, i).size);
  return next;
}

static const AssayColumn *
add_column (AssayTable *table, AssayColumn *column)
{
  assay_table_add (table, column);
  return column;
}

static void
add_device_columns (Sheet *self, guint c)
{
  const AssayCurve *curve = self->curves[c];
  const gsize rows = assay_column_get_rows (self->sizes);
  g_autofree char *name =
      curve->gpu >= 0 ? g_strdup_printf ("gpu%d_s", curve->gpu) : g_strdup ("cpu_s");
  double *seconds = g_new (double, rows);

  for (gsize row = 0; row < rows; row++)
    seconds[row] = find_seconds (curve, assay_column_get_number (self->sizes, row));
  self->seconds[c] = add_column (self->table, assay_column_new_numbers (name, NULL, seconds, rows));
  if (c == 0 || !self->has_speed_up)
    return;

  g_autofree char *ratio_name = g_strdup_printf ("gpu%d_speed_up", curve->gpu);
  double *ratios = g_new (double, rows);

  for (gsize row = 0; row < rows; row++)
    ratios[row] = assay_column_get_number (self->seconds[0], row) / seconds[row];
  self->speed_ups[c] =
      add_column (self->table, assay_column_new_numbers (ratio_name, NULL, ratios, rows));
}

static Sheet
make_sheet (const AssayCalibration *calibration, const AssayPlugin *plugin)
{
  Sheet self = { plugin,
                 assay_plugin_translate (plugin, plugin->title),
                 { assay_calibration_find (calibration, plugin->name, NULL) } };

  self.n = self.curves[0] != NULL;
  for (guint i = 0; i < calibration->curves->len && self.n < G_N_ELEMENTS (self.curves); i++)
    {
      const AssayCurve *curve = calibration->curves->pdata[i];

      if (curve->gpu >= 0 && g_str_equal (curve->analysis, plugin->name))
        self.curves[self.n++] = curve;
    }
  if (self.n == 0)
    return self;

  g_autoptr (GArray) sizes = g_array_new (FALSE, FALSE, sizeof (double));
  double size = 0;
  gsize rows;

  while (isfinite (size = find_size_after (&self, size)))
    g_array_append_val (sizes, size);

  double *values = g_array_steal (sizes, &rows);

  self.has_speed_up = self.n > 1 && self.curves[0]->gpu < 0;
  self.table = assay_table_new ();
  self.sizes = add_column (self.table, assay_column_new_numbers ("size", NULL, values, rows));
  for (guint c = 0; c < self.n; c++)
    add_device_columns (&self, c);
  return self;
}

/* Figures */

static char *
describe_device (const AssayCurve *curve)
{
  if (curve->gpu >= 0)
    return g_strdup (curve->name);
  return g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "CPU, %u thread", "CPU, %u threads", curve->threads),
      curve->threads);
}

static void
add_curve (AssayFigure *figure, guint panel, const char *label, guint colour, const AssayColumn *x,
           const AssayColumn *y)
{
  AssayLayer layer = { ASSAY_LAYER_LINE, .colour = colour, .x = x, .y = y };

  assay_figure_add_layer (figure, panel, &layer);
  layer.kind = ASSAY_LAYER_POINTS;
  layer.label = label;
  layer.shape = colour % (ASSAY_SHAPE_DIAMOND + 1);
  assay_figure_add_layer (figure, panel, &layer);
}

static guint
add_speed_up_panel (AssayFigure *figure, guint row, guint x_axis)
{
  const guint y_axis =
      assay_figure_add_axis (figure, &(AssayAxis){ _ ("Speed-up"), "×", ASSAY_SCALE_LOG });
  const guint panel = assay_figure_add_panel (figure, &(AssayPanel){ row, 0, x_axis, y_axis });

  assay_figure_add_layer (figure, panel,
                          &(AssayLayer){ ASSAY_LAYER_MARK, _ ("As fast as the CPU"),
                                         ASSAY_COLOUR_INK, .position = 1, .horizontal = TRUE });
  return panel;
}

static void
add_figure (const Sheet *self, AssayResult *result)
{
  g_autoptr (AssayFigure) figure = assay_figure_new (self->plugin->name, self->title);
  const guint x_axis = assay_figure_add_axis (
      figure, &(AssayAxis){ self->plugin->takes_images ? _ ("Pixels") : _ ("Rows"), NULL,
                            ASSAY_SCALE_LOG });
  const guint y_axis =
      assay_figure_add_axis (figure, &(AssayAxis){ _ ("Time"), "s", ASSAY_SCALE_LOG });
  const guint times = assay_figure_add_panel (
      figure, &(AssayPanel){ 0, 0, x_axis, y_axis, assay_bench_problem_describe (self->plugin) });
  const guint ratios = self->has_speed_up ? add_speed_up_panel (figure, 1, x_axis) : 0;

  for (guint c = 0; c < self->n; c++)
    {
      g_autofree char *label = describe_device (self->curves[c]);
      const guint colour = self->curves[c]->gpu + 1;

      add_curve (figure, times, label, colour, self->sizes, self->seconds[c]);
      if (self->speed_ups[c] != NULL)
        add_curve (figure, ratios, NULL, colour, self->sizes, self->speed_ups[c]);
    }
  assay_result_add_figure (result, figure);
}

/* Of the first GPU, or of the CPU's times if there is none. */
static void
add_overview_figure (const Sheet *sheets, guint n, AssayResult *result)
{
  g_autoptr (AssayFigure) figure = assay_figure_new ("overview", _ ("Overview"));
  const guint x_axis =
      assay_figure_add_axis (figure, &(AssayAxis){ _ ("Rows or pixels"), NULL, ASSAY_SCALE_LOG });
  gboolean of_speed_up = FALSE;

  for (guint i = 0; i < n; i++)
    of_speed_up |= sheets[i].has_speed_up;

  if (of_speed_up)
    add_speed_up_panel (figure, 0, x_axis);
  else
    assay_figure_add_panel (
        figure, &(AssayPanel){ 0, 0, x_axis,
                               assay_figure_add_axis (
                                   figure, &(AssayAxis){ _ ("Time"), "s", ASSAY_SCALE_LOG }) });
  for (guint i = 0; i < n; i++)
    if (sheets[i].has_speed_up || !of_speed_up)
      add_curve (figure, 0, sheets[i].title, i, sheets[i].sizes,
                 of_speed_up ? sheets[i].speed_ups[1] : sheets[i].seconds[0]);
  assay_result_add_figure (result, figure);
}

/* The overview's table: a row for each curve */

enum
{
  LARGEST_SIZE,
  SECONDS,
  SPEED_UP,
  FASTER_FROM,
  MEASURED,
  N_NUMBERS,
};

/* The speed-up is that at the largest size which both devices reached. */
static void
summarise (const Sheet *self, guint c, double *numbers)
{
  const GArray *points = self->curves[c]->points;
  const AssayCurvePoint *last = &g_array_index (points, AssayCurvePoint, points->len - 1);

  numbers[LARGEST_SIZE] = last->size;
  numbers[SECONDS] = last->seconds;
  numbers[SPEED_UP] = numbers[FASTER_FROM] = NAN;
  numbers[MEASURED] = (double) self->curves[c]->measured;
  for (gsize row = 0; self->speed_ups[c] != NULL && row < assay_table_get_rows (self->table); row++)
    {
      const double speed_up = assay_column_get_number (self->speed_ups[c], row);
      const double size = assay_column_get_number (self->sizes, row);

      if (isnan (speed_up))
        continue;
      numbers[SPEED_UP] = speed_up;
      numbers[FASTER_FROM] = speed_up > 1 ? fmin (numbers[FASTER_FROM], size) : NAN;
    }
}

static void
add_overview_table (const Sheet *sheets, guint n, AssayResult *result)
{
  static const char *const names[N_NUMBERS] = { "largest_size", "total_s", "speed_up",
                                                "faster_from", "measured" };
  g_autoptr (AssayTable) table = assay_table_new ();
  g_autoptr (GPtrArray) analyses = g_ptr_array_new ();
  g_autoptr (GPtrArray) devices = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GArray) cells = g_array_new (FALSE, FALSE, sizeof (double));

  for (const Sheet *sheet = sheets; sheet < sheets + n; sheet++)
    for (guint c = 0; c < sheet->n; c++)
      {
        const int gpu = sheet->curves[c]->gpu;
        double numbers[N_NUMBERS];

        summarise (sheet, c, numbers);
        g_array_append_vals (cells, numbers, N_NUMBERS);
        g_ptr_array_add (analyses, (gpointer) sheet->plugin->name);
        g_ptr_array_add (devices, gpu >= 0 ? g_strdup_printf ("gpu:%d", gpu) : g_strdup ("cpu"));
      }

  const gsize rows = analyses->len;

  assay_table_add (table, assay_column_new_texts ("analysis", (gpointer) analyses->pdata, rows));
  assay_table_add (table, assay_column_new_texts ("device", (gpointer) devices->pdata, rows));
  for (guint j = 0; j < N_NUMBERS; j++)
    {
      double *values = g_new (double, rows);

      for (gsize row = 0; row < rows; row++)
        values[row] = g_array_index (cells, double, row *N_NUMBERS + j);
      assay_table_add (table, j == MEASURED
                                  ? assay_column_new_times (names[j], values, rows)
                                  : assay_column_new_numbers (names[j], NULL, values, rows));
    }
  assay_result_add_table (result, "overview", _ ("Overview"), table);
}

static void
add_values (const AssayCalibration *calibration, AssayResult *result)
{
  assay_result_add_text (result, "cpu", _ ("CPU"), assay_devices_get_cpu ()->name);
  for (guint i = 0; i < calibration->curves->len; i++)
    {
      const AssayCurve *curve = calibration->curves->pdata[i];
      g_autofree char *name = g_strdup_printf ("gpu%d", curve->gpu);
      g_autofree char *label = g_strdup_printf (_ ("GPU %d"), curve->gpu);

      if (curve->gpu >= 0 && assay_result_find_value (result, name) == NULL)
        assay_result_add_text (result, name, label, curve->name);
    }
  if (calibration->gpu_start_seconds > 0)
    assay_result_add_number (result, "gpu_start_s", _ ("Starting the GPU (s)"),
                             calibration->gpu_start_seconds);
}

void
assay_bench_report (const AssayCalibration *calibration, const AssayPlugin *const *plugins,
                    guint n_plugins, AssayResult *result)
{
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (Sheet));

  g_array_set_clear_func (found, sheet_clear);
  for (guint i = 0; i < n_plugins; i++)
    {
      const Sheet sheet = make_sheet (calibration, plugins[i]);

      if (sheet.n > 0)
        g_array_append_val (found, sheet);
    }
  if (found->len == 0)
    return;

  const Sheet *sheets = &g_array_index (found, Sheet, 0);

  add_values (calibration, result);
  add_overview_table (sheets, found->len, result);
  add_overview_figure (sheets, found->len, result);
  for (const Sheet *sheet = sheets; sheet < sheets + found->len; sheet++)
    {
      assay_result_add_table (result, sheet->plugin->name, sheet->title, sheet->table);
      add_figure (sheet, result);
    }
}
