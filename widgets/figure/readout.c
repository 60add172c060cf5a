#include "figure/readout.h"

#include <glib/gi18n-lib.h>

#include "base/format.h"
#include "data/row-numbers.h"
#include "figure/tick-labels.h"

/* In pixels: how near the pointer a sample must be, and the smallest cell that is outlined. */
#define REACH 24
#define SMALLEST_TARGET_CELL 8
#define LARGE_MARKER_REACH 7
#define BOX_DISTANCE 6

#define SAMPLE_DIGITS 6

typedef struct
{
  const AssayLayer *layer;
  AssaySample sample;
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

/* Adds nothing if there is no such cell: a sample may be from the figure before this one. */
static void
add_cell_of (GString *text, const char *name, const AssayColumn *column, gsize row)
{
  if (column == NULL || row >= assay_column_get_rows (column))
    return;

  const AssayColumnType type = assay_column_get_type (column);
  const double number = assay_column_get_number (column, row);
  g_autofree char *value = NULL;

  if (type == ASSAY_COLUMN_TEXT || type == ASSAY_COLUMN_TIME || isnan (number))
    value = assay_column_format_cell (column, row);
  else
    value = assay_format_number_at (
        number, number == floor (number) ? 1 : fabs (number) * pow (10, 1 - SAMPLE_DIGITS));
  if (*value != '\0')
    add_line (text, name, value);
}

/* The difference in value that one pixel makes. */
static double
find_resolution (const AssayAxis *axis, AssayInterval shown, double length, double value)
{
  const double step = assay_range_span (shown) / length;

  return axis->scale == ASSAY_SCALE_LOG ? fabs (value) * step * G_LN10 : step;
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

/* Cells are evenly spaced, so those of uneven times, such as months, have no round centres. */
static char *
format_cell (const AssayAxis *axis, double value, double resolution)
{
  if (axis->scale == ASSAY_SCALE_TIME && find_time_unit (value) < 1)
    return format_on_axis (axis, value, resolution);
  return format_sample (axis, value, resolution);
}

typedef char *(*FormatFunc) (const AssayAxis *axis, double value, double resolution);

static void
add_coordinate (GString *text, const AssayAxis *axis, AssayInterval values, double resolution,
                FormatFunc format)
{
  g_autofree char *caption = assay_axis_dup_caption (axis);

  if (axis->hidden)
    return;
  if (axis->names != NULL)
    {
      add_cell_of (text, caption, axis->names,
                   (gsize) MAX (round ((values.min + values.max) / 2), 0) - 1);
      return;
    }

  g_autofree char *low = format (axis, assay_wrap (values.min, axis->period), resolution);
  g_autofree char *high = format (axis, assay_wrap (values.max, axis->period), resolution);
  g_autofree char *range = g_strdup_printf ("%s – %s", low, high);

  add_line (text, caption, values.min != values.max ? range : low);
}

static void
add_coordinates (GString *text, const AssayScene *self, const AssayPanelLayout *panel,
                 const AssaySample *at, FormatFunc format)
{
  guint n_axes;
  const AssayAxis *axes = assay_figure_get_axes (self->figure, &n_axes);
  const AssayAxis *x_axis = &axes[panel->panel->x_axis], *y_axis = &axes[panel->panel->y_axis];
  const AssayProjection *view = &panel->projection;

  add_coordinate (text, x_axis, (AssayInterval){ at->x, at->x_high },
                  find_resolution (x_axis, view->x, view->area.width, at->x), format);
  add_coordinate (text, y_axis, (AssayInterval){ at->y, at->y_high },
                  find_resolution (y_axis, view->y, view->area.height, at->y), format);
}

/* A bar answers for its whole column and a box for its inside, unless something else is nearer. */
static double
find_distance (const AssaySample *sample, const AssayLayer *layer,
               const AssayProjection *projection, AssayPoint place)
{
  const AssayPoint at = assay_sample_anchor (sample, layer, projection);
  double distance = hypot (at.x - place.x, at.y - place.y);
  const gboolean is_bar = layer->kind == ASSAY_LAYER_BARS;
  AssayInterval across, down;

  if ((is_bar || layer->kind == ASSAY_LAYER_BOXES)
      && assay_sample_span (sample, layer, projection, &across, &down)
      && place.x >= MIN (across.min, at.x - 2) && place.x <= MAX (across.max, at.x + 2)
      && (is_bar || (place.y >= down.min - 1 && place.y <= down.max + 1)))
    return is_bar ? MIN (distance, REACH - 1 / (1 + fabs (at.x - place.x)))
                  : MIN (distance, BOX_DISTANCE);

  /* A large marker covers the points under it. */
  if (layer->large && distance < LARGE_MARKER_REACH)
    distance -= LARGE_MARKER_REACH;
  return distance;
}

static void
find_nearest (Hit *hit, const AssaySceneLayer *item, const AssayProjection *projection,
              AssayPoint place)
{
  const AssayLayer *layer = item->layer;
  g_autoptr (GArray) samples = assay_detail_dup_samples_near (
      item->detail, layer, assay_unproject (projection, place), REACH);

  for (guint i = 0; i < samples->len; i++)
    {
      const AssaySample *sample = &g_array_index (samples, AssaySample, i);
      const double distance = find_distance (sample, layer, projection, place);

      /* Of a line and the points on it, the one with a name says more. */
      const gboolean is_better =
          distance < hit->distance || (distance == hit->distance && layer->label != NULL);

      if (is_better
          && assay_rect_contains (projection->area,
                                  assay_sample_anchor (sample, layer, projection)))
        *hit = (Hit){ layer, *sample, distance };
    }
}

static void
add_identity (GString *text, const Hit *hit)
{
  const AssayLayer *layer = hit->layer;
  const guint category = hit->sample.category;

  if (category > 0 && layer->categories != NULL)
    {
      const char *name =
          layer->label != NULL ? layer->label : assay_column_get_name (layer->categories);

      if (layer->category_names != NULL)
        add_cell_of (text, name, layer->category_names, category - 1);
      else
        add_line (text, name, assay_format_count (category).text);
    }
  else if (layer->label != NULL && layer->categories == NULL)
    add_line (text, NULL, layer->label);

  if (layer->kind == ASSAY_LAYER_SEGMENTS)
    add_cell_of (text, NULL, layer->labels, hit->sample.index);
  if (layer->rows != layer->x)
    add_cell_of (text, _ ("Row"), layer->rows, hit->sample.index);
}

static void
add_sample (GString *text, const AssayScene *self, const AssayPanelLayout *panel, const Hit *hit)
{
  guint n_axes;
  const AssayAxis *axes = assay_figure_get_axes (self->figure, &n_axes);
  AssaySample at = hit->sample;

  if (hit->layer->kind == ASSAY_LAYER_SEGMENTS)
    {
      at.x = at.x_high;
      at.y = at.y_high;
    }
  /* A box that stands on 0 of an axis of counts is a histogram's bar. */
  if (hit->layer->kind == ASSAY_LAYER_BOXES && at.y == 0 && axes[panel->panel->y_axis].whole)
    at.y = at.y_high;
  add_identity (text, hit);
  add_coordinates (text, self, panel, &at, format_sample);
  for (int i = 0; i < ASSAY_MAX_LAYER_NOTES; i++)
    if (hit->layer->notes[i] != NULL)
      {
        const AssayColumn *note = hit->layer->notes[i];
        g_autofree char *caption = assay_axis_dup_caption (
            &(AssayAxis){ assay_column_get_name (note), assay_column_get_unit (note) });

        add_cell_of (text, caption, note, at.index);
      }
}

static AssayPoint
project_measures (const AssayProjection *projection, double x, double y)
{
  return assay_project (projection, assay_unmeasure (x, projection->log_x),
                        assay_unmeasure (y, projection->log_y));
}

/* FALSE if no cell has been drawn at `measures`; else moves them to the cell's centre. */
static gboolean
add_cell (GString *text, AssayReadout *readout, const AssaySceneLayer *item,
          const AssayProjection *projection, gboolean numbered, AssayPoint *measures)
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

  if (numbered)
    add_line (text, NULL, cell);
  if (!isnan (value) || !info->blank_gaps)
    add_line (text, info->label,
              isnan (value) ? _ ("missing") : assay_format_rounded (value, 3).text);

  const AssayPoint from =
      project_measures (projection, assay_range_at (picture->x, column / region->columns),
                        assay_range_at (picture->y, (row + 1) / region->rows));
  const AssayPoint to =
      project_measures (projection, assay_range_at (picture->x, (column + 1) / region->columns),
                        assay_range_at (picture->y, row / region->rows));

  *measures = (AssayPoint){ assay_range_at (picture->x, (column + 0.5) / region->columns),
                            assay_range_at (picture->y, (row + 0.5) / region->rows) };
  readout->target = assay_rect_between (from, to, projection->area);
  readout->has_target = MIN (fabs (to.x - from.x), fabs (to.y - from.y)) >= SMALLEST_TARGET_CELL;
  return TRUE;
}

/* Says what is at a place where there is no sample. */
static void
add_place (GString *text, AssayReadout *readout, const AssayScene *self,
           const AssayPanelLayout *panel, const AssaySceneLayer *raster, AssayPoint place)
{
  guint n_axes;
  const AssayAxis *axes = assay_figure_get_axes (self->figure, &n_axes);
  const AssayAxis *x_axis = &axes[panel->panel->x_axis], *y_axis = &axes[panel->panel->y_axis];
  const AssayProjection *projection = &panel->projection;
  const gboolean named = x_axis->names != NULL || y_axis->names != NULL;
  AssayPoint measures = assay_unproject (projection, place);
  const gboolean on_cell =
      raster != NULL && add_cell (text, readout, raster, projection, !named, &measures);
  const double x = assay_unmeasure (measures.x, projection->log_x);
  const double y = assay_unmeasure (measures.y, projection->log_y);

  /* Whole numbers would only repeat those of the cell. */
  if (!on_cell || named || !x_axis->whole || !y_axis->whole)
    add_coordinates (text, self, panel, &(AssaySample){ x, y, y, .x_high = x },
                     on_cell ? format_cell : format_on_axis);
}

static AssayReadout
read_panel (const AssayScene *self, guint index, AssayPoint place)
{
  const AssayPanelLayout *panel = &self->layout->panels[index];
  const AssayProjection *projection = &panel->projection;
  const AssaySceneLayer *raster = NULL;
  Hit hit = { .distance = REACH };
  GString *text = g_string_new (NULL);
  AssayReadout readout = { 0 };

  for (const AssaySceneLayer *item = self->layers; item < self->layers + self->n_layers; item++)
    {
      if (item->panel != index || item->detail == NULL || item->layer->inert)
        continue;
      if (item->layer->kind == ASSAY_LAYER_RASTER)
        raster = item;
      else
        find_nearest (&hit, item, projection, place);
    }

  if (hit.layer != NULL)
    {
      const AssayPoint at = assay_sample_anchor (&hit.sample, hit.layer, projection);

      add_sample (text, self, panel, &hit);
      readout = (AssayReadout){ .has_target = TRUE, .target = { at.x, at.y, 0, 0 } };
      if (hit.layer->rows != NULL && hit.sample.index < assay_column_get_rows (hit.layer->rows))
        readout.row =
            assay_row_from_cell (assay_column_get_number (hit.layer->rows, hit.sample.index));
    }
  else
    add_place (text, &readout, self, panel, raster, place);

  readout.text = text->len > 0 ? g_utf8_make_valid (text->str, -1) : NULL;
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
