/* The spectrogram: a panel for each sweep, with its peaks on top. */
#include <glib/gi18n-lib.h>

#include "base/format.h"
#include "base/memory.h"
#include "beat/picture.h"
#include "study.h"
#include "units.h"

/* More would be too small to read. */
#define MOST_PANELS 12
#define PANEL_ROWS 4

/* The colour bar's ends are multiples of the step. */
#define DECIBEL_STEP 5
#define FEWEST_DECIBELS 20
#define MOST_DECIBELS 80

/* Neighbouring peaks are joined if they are within this many fs/W, and this share of fs. */
#define RIDGE_WIDTH 2.0
#define LONGEST_JOIN 0.05

#define PEAK_COLOUR 1

/* What all panels share. */
typedef struct
{
  const Study *study;
  BeatSignal signal;
  AssayFigure *figure;
  guint panels;
  gsize windows; /* Of the sweeps shown. */

  const AssayColumn *positions;
  const char *x_title;
  Unit x_unit, y_unit;
  guint y_axis;
  AssayRasterInfo colours;
} Drawing;

static double
find_largest (const Drawing *self, const AssayColumn *column)
{
  const double *values = assay_column_peek (column);
  double largest = 0;

  for (gsize w = 0; w < self->windows; w++)
    largest = MAX (largest, fabs (values[w]));
  return largest;
}

/* Whether the probing frequency keeps to one direction in each sweep. */
static gboolean
probe_can_be_axis (const Drawing *self)
{
  const double *probes = assay_column_peek (self->study->probes);

  for (guint p = 0; p < self->panels; p++)
    {
      const BeatSweep *sweep = &self->study->sweeps.items[p];
      const double *x = probes + sweep->first_window;

      for (gsize w = 1; w < sweep->windows; w++)
        if (x[1] > x[0] ? x[w] <= x[w - 1] : x[w] >= x[w - 1])
          return FALSE;
    }
  return TRUE;
}

static void
choose_positions (Drawing *self)
{
  const Study *study = self->study;

  if (study->probes != NULL && probe_can_be_axis (self))
    {
      const char *unit = assay_column_get_unit (study->probes);

      self->positions = study->probes;
      self->x_title = study->samples.probe != NULL && unit == NULL
                          ? assay_column_get_name (study->samples.probe)
                          : _ ("Probing frequency");
      self->x_unit = (Unit){ unit, 1 };
      if (unit == NULL)
        self->x_unit = units_choose_multiple (find_largest (self, study->probes));
      else if (g_str_equal (unit, "Hz"))
        self->x_unit = units_choose_frequency (find_largest (self, study->probes));
      return;
    }

  if (study->probes != NULL)
    assay_result_note (study->result, _ ("The spectrogram has time across, because the probing "
                                         "frequency does not rise or fall throughout a sweep."));
  self->positions = study->times;
  self->x_title = _ ("Time");
  self->x_unit = units_choose_time (find_largest (self, study->times));
}

/* From the noise, which stays dark, to the strongest peak. */
static gboolean
choose_colours (Drawing *self, GError **error)
{
  const double peak = find_largest (self, self->study->powers);
  double noise;

  if (!beat_estimate_noise (&self->signal, self->windows, self->study->job, &noise, error))
    return FALSE;

  const double high = peak > 0 ? DECIBEL_STEP * ceil (10 * log10 (peak) / DECIBEL_STEP) : 0;
  const double low = DECIBEL_STEP * floor (10 * log10 (noise) / DECIBEL_STEP);

  self->colours = (AssayRasterInfo){
    .low = CLAMP (low, high - MOST_DECIBELS, high - FEWEST_DECIBELS),
    .high = high,
    .palette = ASSAY_PALETTE_SEQUENTIAL,
  };
  return TRUE;
}

/* Whether the peak leaves its ridge between this window and the next. */
static gboolean
jumps (const Study *study, const BeatSweep *sweep, gsize w)
{
  const double *beats = assay_column_peek (study->beats) + sweep->first_window;
  const double reach = MIN (RIDGE_WIDTH / study->method.window, LONGEST_JOIN) * study->method.rate;

  return w + 1 < sweep->windows && fabs (beats[w + 1] - beats[w]) > reach;
}

/* A sweep's part of a column, in another unit; if `broken`, with a gap at each jump. */
static AssayColumn *
convert (const Study *study, const AssayColumn *column, const BeatSweep *sweep, Unit unit,
         gboolean broken, GError **error)
{
  const double *values = assay_column_peek (column) + sweep->first_window;
  gsize n = sweep->windows;

  for (gsize w = 0; broken && w < sweep->windows; w++)
    n += jumps (study, sweep, w);

  double *converted = assay_new (double, n, _ ("the figure"), error);
  if (converted == NULL)
    return NULL;
  for (gsize w = 0, at = 0; w < sweep->windows; w++)
    {
      converted[at++] = values[w] / unit.size;
      if (broken && jumps (study, sweep, w))
        converted[at++] = NAN;
    }
  return assay_column_new_numbers (assay_column_get_name (column), unit.name, converted, n);
}

/* A thin line, since markers would hide the ridge that they stand on. */
static gboolean
add_peaks (const Drawing *self, guint index, GError **error)
{
  const Study *study = self->study;
  const BeatSweep *sweep = &study->sweeps.items[index];
  g_autoptr (AssayColumn) x = convert (study, self->positions, sweep, self->x_unit, TRUE, error);
  g_autoptr (AssayColumn) y =
      x != NULL ? convert (study, study->beats, sweep, self->y_unit, TRUE, error) : NULL;
  const AssayLayer line = { ASSAY_LAYER_LINE, _ ("Peaks"), PEAK_COLOUR,
                            .x = x,           .y = y,      .outlined = TRUE };

  if (y != NULL)
    assay_figure_add_layer (self->figure, index, &line);
  return y != NULL;
}

static char *
dup_title (const Study *study, guint index)
{
  if (study->samples.groups == NULL)
    return NULL;
  /* Translators: the name of a column and one of its cells, such as "band Q". */
  return g_strdup_printf (_ ("%s %s"), assay_column_get_name (study->params->group.items[0]),
                          study->samples.groups->names[index]);
}

static gboolean
add_panel (const Drawing *self, guint index, GError **error)
{
  const Study *study = self->study;
  const BeatSweep *sweep = &study->sweeps.items[index];
  const guint columns = self->panels > 2 ? MAX ((self->panels - 1) / PANEL_ROWS + 1, 2) : 1;
  g_autoptr (AssayColumn) x = convert (study, self->positions, sweep, self->x_unit, FALSE, error);
  g_autofree char *title = dup_title (study, index);
  AssayRasterInfo colours = self->colours;

  if (x == NULL)
    return FALSE;

  /* Between two panels it would read as the name of the second one's axis. */
  if (index % columns == columns - 1 || index == self->panels - 1)
    colours.label = _ ("Power (dB)");

  g_autoptr (AssayRaster) raster =
      beat_raster_new (colours, study->job, &self->signal, sweep, x, self->y_unit.size);
  const AssayRasterInfo *info = assay_raster_get_info (raster);
  const AssayAxis x_axis = { self->x_title, self->x_unit.name, .min = info->x_min,
                             .max = info->x_max };
  const AssayPanel panel = { index / columns, index % columns,
                             assay_figure_add_axis (self->figure, &x_axis), self->y_axis, title };

  assay_figure_add_panel (self->figure, &panel);
  assay_figure_add_layer (self->figure, index,
                          &(AssayLayer){ ASSAY_LAYER_RASTER, .raster = raster });
  return add_peaks (self, index, error);
}

static guint
add_frequency_axis (const Drawing *self)
{
  const double half = self->study->method.rate / 2 / self->y_unit.size;
  const AssayAxis axis = { _ ("Beat"), self->y_unit.name, .min = -half, .max = half };

  return assay_figure_add_axis (self->figure, &axis);
}

gboolean
figure_add_spectrogram (const Study *study, GError **error)
{
  g_autoptr (AssayFigure) figure = assay_figure_new ("spectrogram", _ ("Spectrogram"));
  Drawing drawing = { study, study_get_signal (study), figure, MIN (study->sweeps.n, MOST_PANELS) };
  const BeatSweep *last = &study->sweeps.items[drawing.panels - 1];

  drawing.windows = last->first_window + last->windows;
  drawing.y_unit = units_choose_frequency (study->method.rate / 2);
  drawing.y_axis = add_frequency_axis (&drawing);
  choose_positions (&drawing);
  if (!choose_colours (&drawing, error))
    return FALSE;

  for (guint p = 0; p < drawing.panels; p++)
    if (!assay_job_check (study->job, error) || !add_panel (&drawing, p, error))
      return FALSE;
  if (drawing.panels < study->sweeps.n)
    assay_result_note (study->result, _ ("The spectrogram shows the first %u of %s sweeps."),
                       drawing.panels, assay_format_count (study->sweeps.n).text);
  assay_result_add_figure (study->result, figure);
  return TRUE;
}
