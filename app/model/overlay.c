/* Colour now tells the run, so what colour told within a run is told by dashes and shapes. */
#include "overlay.h"

#include <math.h>

#include "engine/figure-join.h"

/* The series of a panel: its layers of one colour. */
#define MOST_SERIES 3

typedef struct
{
  AssayFigure *figure;
  const AssayOverlayPart *parts;
  guint n, panel;
  gboolean shares_points;
} Overlay;

static gboolean
is_data (const AssayLayer *layer)
{
  return layer->kind == ASSAY_LAYER_POINTS && (layer->rows != NULL || layer->labels != NULL);
}

static gboolean
is_curve (const AssayLayer *layer)
{
  return layer->x != NULL && layer->kind != ASSAY_LAYER_BAND && !is_data (layer);
}

/* Which series of its panel a curve belongs to, from 0. */
static guint
find_series (const AssayLayer *layers, const AssayLayer *curve)
{
  guint colours[MOST_SERIES], n = 0;

  for (const AssayLayer *layer = layers; layer <= curve; layer++)
    {
      guint series = 0;

      if (!is_curve (layer))
        continue;
      while (series < n && colours[series] != layer->colour)
        series++;
      if (layer == curve || series == MOST_SERIES)
        return series;
      colours[series] = layer->colour;
      n += series == n;
    }
  return 0;
}

gboolean
assay_figure_can_be_overlaid (const AssayFigure *figure)
{
  guint n_panels = 0, n = 0;
  const AssayPanel *panels = assay_figure_get_panels (figure, &n_panels);

  for (guint panel = 0; panel < n_panels; panel++)
    {
      const AssayLayer *layers = assay_figure_get_layers (figure, panel, &n);

      for (const AssayLayer *layer = layers; layer < layers + n; layer++)
        if (layer->kind == ASSAY_LAYER_RASTER
            || (layer->kind == ASSAY_LAYER_SEGMENTS && !panels[panel].marginal)
            || layer->categories != NULL || find_series (layers, layer) == MOST_SERIES)
          return FALSE;
    }
  return TRUE;
}

static gboolean
columns_agree (const AssayColumn *a, const AssayColumn *b)
{
  if (a == b || a == NULL || b == NULL || assay_column_get_rows (a) != assay_column_get_rows (b))
    return a == b;
  for (gsize row = 0; row < assay_column_get_rows (a); row++)
    if (!assay_places_agree (assay_column_get_number (a, row), assay_column_get_number (b, row)))
      return FALSE;
  return TRUE;
}

/* A band's label may give its width, and bands of other widths still compete with it. */
static gboolean
mean_the_same (const AssayLayer *a, const AssayLayer *b)
{
  return a->kind == b->kind && a->colour == b->colour && a->horizontal == b->horizontal
         && (a->kind == ASSAY_LAYER_BAND || g_strcmp0 (a->label, b->label) == 0);
}

static gboolean
lie_alike (const AssayLayer *a, const AssayLayer *b)
{
  return assay_places_agree (a->position, b->position) && columns_agree (a->y, b->y)
         && columns_agree (a->x, b->x) && columns_agree (a->y_high, b->y_high)
         && columns_agree (a->x_high, b->x_high);
}

/* If several parts have this layer, and none has it elsewhere, the first of them. Else -1. */
static int
find_first_sharer (const Overlay *self, const AssayLayer *model)
{
  int first = -1;
  guint sharers = 0;

  for (guint part = 0; part < self->n; part++)
    {
      guint n = 0;
      const AssayLayer *layers =
          assay_figure_get_layers (self->parts[part].figure, self->panel, &n);
      gboolean has = FALSE, shares = FALSE;

      for (guint i = 0; i < n && !shares; i++)
        if (mean_the_same (&layers[i], model))
          {
            has = TRUE;
            shares = lie_alike (&layers[i], model);
          }
      if (has && !shares)
        return -1;
      if (shares && sharers++ == 0)
        first = (int) part;
    }
  return sharers > 1 ? first : -1;
}

/* A layer that only stands in the legend. */
static void
add_key (const Overlay *self, const AssayLayer *look, const char *label, guint colour)
{
  g_autoptr (AssayColumn) nothing = assay_column_new_numbers ("", NULL, NULL, 0);

  assay_figure_add_layer (self->figure, self->panel,
                          &(AssayLayer){ look->kind, label, colour, look->dashed, look->shape,
                                         nothing, nothing, nothing, .open = look->open });
}

static AssayLayer
restyle (const AssayLayer *layers, const AssayLayer *original)
{
  static const AssayShape shapes[MOST_SERIES] = { ASSAY_SHAPE_CIRCLE, ASSAY_SHAPE_TRIANGLE,
                                                  ASSAY_SHAPE_SQUARE };
  const guint series = is_curve (original) ? find_series (layers, original) : 0;
  AssayLayer layer = *original;

  /* Bars would hide each other. */
  if (layer.kind == ASSAY_LAYER_BARS)
    layer.kind = ASSAY_LAYER_LINE;
  if (series > 0)
    {
      layer.dashed = layer.kind == ASSAY_LAYER_LINE;
      layer.shape = shapes[series];
    }
  layer.labels = NULL;
  return layer;
}

static gboolean
is_plain (const AssayLayer *layer)
{
  return !layer->dashed && !layer->open && layer->shape == ASSAY_SHAPE_CIRCLE;
}

static gboolean
has_layer (const AssayLayer *layers, guint n, gboolean (*test) (const AssayLayer *))
{
  for (guint i = 0; i < n; i++)
    if (test (&layers[i]))
      return TRUE;
  return FALSE;
}

static gboolean
is_line (const AssayLayer *layer)
{
  return layer->kind == ASSAY_LAYER_LINE || layer->kind == ASSAY_LAYER_BARS
         || layer->kind == ASSAY_LAYER_BOXES;
}

/* The legend names each run by its points if those are its own, else by its line. */
static void
add_run_key (const Overlay *self, const AssayOverlayPart *part)
{
  guint n = 0;
  const AssayLayer *layers = assay_figure_get_layers (part->figure, self->panel, &n);
  const gboolean by_line =
      has_layer (layers, n, is_line) && (self->shares_points || !has_layer (layers, n, is_data));

  add_key (self, &(AssayLayer){ by_line ? ASSAY_LAYER_LINE : ASSAY_LAYER_POINTS }, part->label,
           part->colour);
}

/* Even open boxes have a tint, which would hide those of the runs before. */
static void
add_outlines (const Overlay *self, const AssayLayer *boxes)
{
  static const int corners[][2] = { { 0, 0 }, { 0, 1 }, { 1, 1 }, { 1, 0 }, { 0, 0 } };
  const gsize stride = G_N_ELEMENTS (corners) + 1;
  const gsize n = assay_column_get_rows (boxes->x) * stride;
  const AssayColumn *across[] = { boxes->x, boxes->x_high }, *up[] = { boxes->y, boxes->y_high };
  double *xs = g_new (double, n), *ys = g_new (double, n);

  for (gsize i = 0; i < n; i++)
    {
      const gsize box = i / stride, k = i % stride;

      xs[i] = k + 1 < stride ? assay_column_get_number (across[corners[k][0]], box) : NAN;
      ys[i] = k + 1 < stride ? assay_column_get_number (up[corners[k][1]], box) : NAN;
    }

  g_autoptr (AssayColumn) x = assay_column_new_numbers ("", NULL, xs, n);
  g_autoptr (AssayColumn) y = assay_column_new_numbers ("", NULL, ys, n);

  assay_figure_add_layer (self->figure, self->panel,
                          &(AssayLayer){ ASSAY_LAYER_LINE, NULL, boxes->colour, .x = x, .y = y });
}

static void
add_own_layer (const Overlay *self, const AssayOverlayPart *part, AssayLayer layer)
{
  if (layer.label != NULL && layer.kind != ASSAY_LAYER_MARK && !is_plain (&layer))
    add_key (self, &layer, layer.label, ASSAY_COLOUR_INK);
  layer.label = NULL;
  layer.colour = part->colour;
  if (layer.kind == ASSAY_LAYER_BOXES)
    add_outlines (self, &layer);
  else
    assay_figure_add_layer (self->figure, self->panel, &layer);
}

static void
add_part (const Overlay *self, guint index)
{
  const AssayOverlayPart *part = &self->parts[index];
  guint n = 0;
  const AssayLayer *layers = assay_figure_get_layers (part->figure, self->panel, &n);
  const gboolean has_own_points = !self->shares_points && has_layer (layers, n, is_data);

  for (const AssayLayer *original = layers; original < layers + n; original++)
    {
      const gboolean is_key = original->x == NULL && original->kind != ASSAY_LAYER_MARK;
      const gboolean is_main =
          is_data (original)
          || (is_curve (original) && !has_own_points && find_series (layers, original) == 0);

      if (is_key || (is_data (original) && self->shares_points))
        continue;

      AssayLayer layer = restyle (layers, original);
      const int sharer = is_main ? -1 : find_first_sharer (self, original);

      /* The bands of several runs would cover their curves. */
      if (sharer < 0 && layer.kind != ASSAY_LAYER_BAND)
        add_own_layer (self, part, layer);
      else if (sharer == (int) index)
        {
          layer.colour = layer.kind == ASSAY_LAYER_BAND ? ASSAY_COLOUR_MUTED : ASSAY_COLOUR_INK;
          assay_figure_add_layer (self->figure, self->panel, &layer);
        }
    }
}

/* The next of the layers that are drawn for one run alone, or `end`. */
static const AssayLayer *
skip_common (const AssayLayer *layer, const AssayLayer *end, gboolean shares_points)
{
  while (layer < end && (layer->kind == ASSAY_LAYER_BAND || (shares_points && is_data (layer))))
    layer++;
  return layer;
}

static gboolean
panels_coincide (const Overlay *self, guint first, guint second)
{
  guint n_a = 0, n_b = 0;
  const AssayLayer *a = assay_figure_get_layers (self->parts[first].figure, self->panel, &n_a);
  const AssayLayer *b = assay_figure_get_layers (self->parts[second].figure, self->panel, &n_b);

  for (const AssayLayer *end_a = a + n_a, *end_b = b + n_b;; a++, b++)
    {
      a = skip_common (a, end_a, self->shares_points);
      b = skip_common (b, end_b, self->shares_points);
      if (a == end_a || b == end_b)
        return a == end_a && b == end_b;
      if (a->kind != b->kind || !lie_alike (a, b))
        return FALSE;
    }
}

/* The first part that this one would cover exactly, in every panel; or else itself. */
static guint
find_twin (const Overlay *panels, guint n_panels, guint part)
{
  for (guint other = 0; other < part; other++)
    {
      guint panel = 0;

      while (panel < n_panels && panels_coincide (&panels[panel], other, part))
        panel++;
      if (panel == n_panels)
        return other;
    }
  return part;
}

/* A twin follows the run that it equals, in that one's colour. */
static void
add_run_keys (const Overlay *self, const guint *twins)
{
  for (guint first = 0; first < self->n; first++)
    for (guint i = first; i < self->n; i++)
      if (twins[i] == first)
        {
          const AssayOverlayPart *part = &self->parts[i];
          g_autofree char *label = g_strconcat (i > first ? "= " : "", part->label, NULL);

          add_run_key (self, &(AssayOverlayPart){ part->figure, label, self->parts[first].colour });
        }
}

void
assay_figure_overlay (AssayFigure *self, const AssayOverlayPart *parts, guint n)
{
  g_autofree const AssayFigure **figures = g_new (const AssayFigure *, n);

  for (guint i = 0; i < n; i++)
    figures[i] = parts[i].figure;

  const guint n_panels = assay_figure_join_frames (self, figures, n);
  g_autofree Overlay *panels = g_new (Overlay, n_panels);
  g_autofree guint *twins = g_new (guint, n);

  if (n_panels == 0)
    return;
  for (guint panel = 0; panel < n_panels; panel++)
    panels[panel] =
        (Overlay){ self, parts, n, panel, assay_figure_add_shared_points (self, panel, parts, n) };
  for (guint i = 0; i < n; i++)
    twins[i] = find_twin (panels, n_panels, i);

  add_run_keys (panels, twins);
  for (guint panel = 0; panel < n_panels; panel++)
    for (guint i = 0; i < n; i++)
      if (twins[i] == i)
        add_part (&panels[panel], i);
}
