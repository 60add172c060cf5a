#include "figure/style-parts.h"

#include "data/calendar.h"
#include "figure/text.h"

/* An end of a range is written to about this share of its span. */
#define RANGE_RESOLUTION 1e-3

static void
clear_part (gpointer data)
{
  AssayStylePart *part = data;

  g_free (part->key);
  g_free (part->name);
}

static AssayStylePart *
find_or_add (GArray *parts, AssayStylePartKind kind, const char *key)
{
  for (guint i = 0; i < parts->len; i++)
    {
      AssayStylePart *part = &g_array_index (parts, AssayStylePart, i);

      if (part->kind == kind && g_str_equal (part->key, key))
        return part;
    }
  g_array_append_vals (parts, &(AssayStylePart){ kind, g_strdup (key) }, 1);
  return &g_array_index (parts, AssayStylePart, parts->len - 1);
}

static void
add_text (GArray *parts, const char *text)
{
  if (text != NULL && *text != '\0')
    find_or_add (parts, ASSAY_STYLE_TEXT, text);
}

static void
add_colour (GArray *parts, guint colour, const char *name)
{
  g_autofree char *key = assay_style_dup_colour_key (colour);
  AssayStylePart *part = find_or_add (parts, ASSAY_STYLE_COLOUR, key);

  part->colour = colour;

  /* What is painted last, such as the line on a band, is what the colour is known by. */
  if (name != NULL)
    {
      g_free (part->name);
      part->name = g_strdup (name);
    }
}

static void
add_layer (GArray *parts, const AssayLayer *layer)
{
  const gsize n_names =
      layer->category_names != NULL ? assay_column_get_rows (layer->category_names) : 0;

  if (layer->kind == ASSAY_LAYER_RASTER)
    {
      add_text (parts, assay_raster_get_info (layer->raster)->label);
      return;
    }

  if (layer->categories == NULL)
    add_colour (parts, layer->colour, layer->label);
  if (layer->categories == NULL || n_names > 0)
    add_text (parts, layer->label);
  for (guint i = 0; i < MIN (n_names, ASSAY_N_SERIES_COLOURS); i++)
    {
      g_autofree char *name = assay_column_format_cell (layer->category_names, i);

      add_text (parts, name);
      add_colour (parts, i, name);
    }
}

GArray *
assay_figure_list_style_parts (const AssayFigure *figure)
{
  GArray *parts = g_array_new (FALSE, FALSE, sizeof (AssayStylePart));
  guint n_axes, n_panels;
  const AssayAxis *axes = assay_figure_get_axes (figure, &n_axes);
  const AssayPanel *panels = assay_figure_get_panels (figure, &n_panels);

  g_array_set_clear_func (parts, clear_part);
  for (guint i = 0; i < n_axes; i++)
    {
      g_autofree char *caption = assay_axis_dup_caption (&axes[i]);

      find_or_add (parts,
                   assay_figure_axis_is_y (figure, i) ? ASSAY_STYLE_Y_AXIS : ASSAY_STYLE_X_AXIS,
                   caption);
    }
  for (guint p = 0; p < n_panels; p++)
    {
      guint n_layers;
      const AssayLayer *layers = assay_figure_get_layers (figure, p, &n_layers);

      add_text (parts, panels[p].title);
      for (guint i = 0; i < n_layers; i++)
        add_layer (parts, &layers[i]);
    }
  return parts;
}

gboolean
assay_figure_has_raster (const AssayFigure *figure)
{
  guint n_panels;

  assay_figure_get_panels (figure, &n_panels);
  for (guint p = 0; p < n_panels; p++)
    {
      guint n_layers;
      const AssayLayer *layers = assay_figure_get_layers (figure, p, &n_layers);

      for (guint i = 0; i < n_layers; i++)
        if (layers[i].kind == ASSAY_LAYER_RASTER)
          return TRUE;
    }
  return FALSE;
}

static AssayText
format_end (const AssayAxis *axis, double measure, double span)
{
  const gboolean is_log = axis->scale == ASSAY_SCALE_LOG;
  const double value = assay_unmeasure (measure, is_log);
  const double resolution = RANGE_RESOLUTION * span * (is_log ? value : 1);
  const double places = -floor (log10 (resolution));
  const double factor = pow (10, fabs (places));

  /* Dividing by an exact power of ten gives the double with the fewest digits. */
  const double rounded =
      places > 0 ? round (value * factor) / factor : round (value / factor) * factor;
  const double end = isfinite (rounded) ? rounded + 0.0 : value;

  return axis->scale == ASSAY_SCALE_TIME ? assay_format_time (end) : assay_format_exact (end);
}

void
assay_style_take_zoom (AssaySettings *style, const AssayFigure *figure,
                       const AssayViewport *viewport)
{
  guint n_axes;
  const AssayAxis *axes = assay_figure_get_axes (figure, &n_axes);

  for (guint i = 0; viewport != NULL && viewport->n_axes == n_axes && i < n_axes; i++)
    {
      const AssayInterval shown = viewport->axes[i].shown;
      const double span = assay_range_span (shown);
      const gboolean is_y = assay_figure_axis_is_y (figure, i);
      g_autofree char *caption = assay_axis_dup_caption (&axes[i]);

      if (assay_range_equal (shown, viewport->axes[i].whole))
        continue;
      assay_style_set_line (style, is_y ? "y-min" : "x-min", caption,
                            format_end (&axes[i], shown.min, span).text);
      assay_style_set_line (style, is_y ? "y-max" : "x-max", caption,
                            format_end (&axes[i], shown.max, span).text);
    }
}
