#include "figure/readout.h"

#include <glib/gi18n-lib.h>

#include "base/format.h"
#include "figure/tick-labels.h"

/* In pixels: how near the pointer a sample must be, and the smallest cell that is outlined. */
#define REACH 24
#define SMALLEST_TARGET_CELL 8

#define SAMPLE_DIGITS 6

typedef struct
{
  const AssayLayer *layer;
  const AssaySample *sample;
  double distance;
} Hit;

static void
add_line (GString *text, const char *name, const char *value)
{
  if (text->len > 0)
    g_string_append_c (text, '\n');
  if (name != NULL && *name != '\0')
    /* Translators: a name and its value, under the pointer. */
    g_string_append_printf (text, _ ("%s: %s"), name, value);
  else
    g_string_append (text, value);
}

/* The difference in value that one pixel makes. */
static double
find_resolution (const AssayAxis *axis, AssayInterval shown, double length, double value)
{
  const double step = assay_range_span (shown) / length;

  return axis->scale == ASSAY_SCALE_LOG ? value * step * G_LN10 : step;
}

static char *
format_on_axis (const AssayAxis *axis, double value, double resolution)
{
  if (axis->scale == ASSAY_SCALE_TIME)
    return assay_format_time_at (value, resolution);
  return assay_format_number_at (value, axis->whole ? 1 : resolution);
}

/* The coarsest unit that gives this time in full. */
static double
find_time_unit (double seconds)
{
  static const double units[] = { 86400, 60, 1 };

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (fabs (remainder (seconds, units[i])) < 5e-4)
      return units[i];
  return 1e-3;
}

/* A sample or a cell is known better than the pointer's place, so it gets more digits. */
static char *
format_sample (const AssayAxis *axis, double value, double resolution)
{
  if (axis->scale == ASSAY_SCALE_TIME)
    return assay_format_time_at (value, find_time_unit (value));
  if (value == floor (value))
    return assay_format_number_at (value, 1);
  return assay_format_number_at (value,
                                 MIN (resolution, fabs (value) * pow (10, 1 - SAMPLE_DIGITS)));
}

static void
add_coordinates (GString *text, const AssayScene *self, const AssayPanelLayout *panel,
                 const AssaySample *at, char *(*format) (const AssayAxis *, double, double) )
{
  guint n_axes;
  const AssayAxis *axes = assay_figure_get_axes (self->figure, &n_axes);
  const AssayAxis *x_axis = &axes[panel->panel->x_axis], *y_axis = &axes[panel->panel->y_axis];
  const AssayProjection *view = &panel->projection;
  const double y_resolution = find_resolution (y_axis, view->y, view->area.height, at->y);
  g_autofree char *x =
      format (x_axis, at->x, find_resolution (x_axis, view->x, view->area.width, at->x));
  g_autofree char *y = format (y_axis, at->y, y_resolution);
  g_autofree char *y_high = format (y_axis, at->y_high, y_resolution);
  g_autofree char *y_range = g_strdup_printf ("%s – %s", y, y_high);

  add_line (text, panel->x.caption, x);
  add_line (text, panel->y.caption, at->y_high != at->y ? y_range : y);
}

static void
find_nearest (Hit *hit, const AssaySceneLayer *item, const AssayProjection *projection,
              AssayPoint place)
{
  const AssayLayer *layer = item->layer;
  const GArray *samples = item->detail->samples;

  for (guint i = 0; i < samples->len; i++)
    {
      const AssaySample *sample = &g_array_index (samples, AssaySample, i);
      const AssayPoint at = assay_sample_place (sample, projection);
      const double across = fabs (at.x - place.x), up = fabs (at.y - place.y);
      double distance = sqrt (across * across + up * up);

      /* A bar answers for its whole column, unless something else is nearer. */
      if (layer->kind == ASSAY_LAYER_BARS)
        {
          const double edge = assay_project_x (projection, sample->x + layer->bar_width / 2);

          if (across <= MAX (edge - at.x, 2))
            distance = MIN (distance, REACH - 1 / (1 + across));
        }

      /* Of a line and the points on it, the one with a name says more. */
      const gboolean is_better =
          distance < hit->distance || (distance == hit->distance && layer->label != NULL);

      if (is_better && assay_rect_contains (projection->area, at))
        *hit = (Hit){ layer, sample, distance };
    }
}

static void
add_identity (GString *text, const Hit *hit)
{
  const AssayLayer *layer = hit->layer;
  const gsize index = hit->sample->index;

  if (layer->label != NULL)
    add_line (text, NULL, layer->label);

  /* The sample may be from the figure before this one. */
  if (layer->rows != NULL && index < assay_column_get_rows (layer->rows))
    {
      g_autofree char *row =
          assay_format_number_at (assay_column_get_number (layer->rows, index), 1);

      add_line (text, _ ("Row"), row);
    }
}

/* FALSE if no cell has been drawn at `measures`; else moves them to the cell's centre. */
static gboolean
add_cell (GString *text, AssayReadout *readout, const AssaySceneLayer *item,
          const AssayProjection *projection, AssayPoint *measures)
{
  const AssayRasterInfo *info = assay_raster_get_info (item->layer->raster);
  const AssayPicture *picture = &item->detail->picture;
  const AssayRegion *region = &item->detail->region;
  const double across = assay_range_fraction (picture->x, measures->x);
  const double up = assay_range_fraction (picture->y, measures->y);

  if (item->detail->values == NULL || !(across >= 0 && across < 1 && up >= 0 && up < 1))
    return FALSE;

  const double column = floor (across * region->columns), row = floor (up * region->rows);
  const float value = item->detail->values[(gsize) (up * region->height) * region->width
                                           + (gsize) (across * region->width)];
  const gboolean is_single = region->width == region->columns && region->height == region->rows;

  /* Translators: the column and the row of a cell under the pointer. */
  g_autofree char *cell = g_strdup_printf (
      is_single ? _ ("Cell %s / %s") : _ ("Around cell %s / %s"),
      assay_format_count (info->first_column + region->column + (gsize) column).text,
      assay_format_count (info->first_row + region->row + (gsize) row).text);

  add_line (text, NULL, cell);
  add_line (text, info->label,
            isnan (value) ? _ ("missing") : assay_format_rounded (value, 3).text);

  const AssayPoint from =
      assay_project (projection, assay_range_at (picture->x, column / region->columns),
                     assay_range_at (picture->y, (row + 1) / region->rows));
  const AssayPoint to =
      assay_project (projection, assay_range_at (picture->x, (column + 1) / region->columns),
                     assay_range_at (picture->y, row / region->rows));

  *measures = (AssayPoint){ assay_range_at (picture->x, (column + 0.5) / region->columns),
                            assay_range_at (picture->y, (row + 0.5) / region->rows) };
  readout->target = assay_rect_between (from, to, projection->area);
  readout->has_target = MIN (to.x - from.x, to.y - from.y) >= SMALLEST_TARGET_CELL;
  return TRUE;
}

/* Whether an axis says something other than the number of the cell. */
static gboolean
has_own_coordinates (const AssayScene *self, const AssayPanel *panel)
{
  guint n_axes;
  const AssayAxis *axes = assay_figure_get_axes (self->figure, &n_axes);

  return !axes[panel->x_axis].whole || !axes[panel->y_axis].whole;
}

static AssayReadout
read_panel (const AssayScene *self, guint index, AssayPoint place)
{
  const AssayPanelLayout *panel = &self->layout->panels[index];
  const AssayProjection *projection = &panel->projection;
  AssayPoint measures = assay_unproject (projection, place);
  const AssaySceneLayer *raster = NULL;
  Hit hit = { .distance = REACH };
  GString *text = g_string_new (NULL);
  AssayReadout readout = { 0 };

  for (const AssaySceneLayer *item = self->layers; item < self->layers + self->n_layers; item++)
    {
      if (item->panel != index || item->detail == NULL)
        continue;
      if (item->layer->kind == ASSAY_LAYER_RASTER)
        raster = item;
      else
        find_nearest (&hit, item, projection, place);
    }

  if (hit.sample != NULL)
    {
      const AssayPoint at = assay_sample_place (hit.sample, projection);

      add_identity (text, &hit);
      add_coordinates (text, self, panel, hit.sample, format_sample);
      readout = (AssayReadout){ .has_target = TRUE, .target = { at.x, at.y, 0, 0 } };
    }
  else
    {
      const gboolean on_cell =
          raster != NULL && add_cell (text, &readout, raster, projection, &measures);
      const double y = assay_unmeasure (measures.y, projection->log_y);
      const AssaySample at = { assay_unmeasure (measures.x, projection->log_x), y, y };

      if (!on_cell || has_own_coordinates (self, panel->panel))
        add_coordinates (text, self, panel, &at, on_cell ? format_sample : format_on_axis);
    }

  readout.text = g_utf8_make_valid (text->str, -1);
  g_string_free (text, TRUE);
  return readout;
}

AssayReadout
assay_scene_read_out (const AssayScene *self, AssayPoint place)
{
  for (guint i = 0; i < self->layout->n_panels; i++)
    if (assay_rect_contains (self->layout->panels[i].projection.area, place))
      return read_panel (self, i, place);
  return (AssayReadout){ 0 };
}
