/* Marks, and the labels of points: what is written inside a panel. */
#include <glib/gi18n-lib.h>

#include "figure/paint-layer.h"

#define NOTE_OFFSET 7
#define LARGE_MARKER_OFFSET 5
#define MOST_POINT_LABELS 200
#define ARROW_LABEL_LINES 3
#define LEAST_ARROW_LABEL_LENGTH 110

/* In pixels: how an arrow's label looks for room, and how far it would go to lie on no arrow. */
#define SEARCH_STEP 4
#define SEARCH_REACH 200
#define DETOUR 100

/* A label further than this from its arrow is tied to it by a line. */
#define LONGEST_UNTIED 14

/* The place for a note to the right of `place`, or to the left if it would leave the area. */
static AssayRect
place_beside (AssayRect area, AssayPoint place, AssayPoint size, double offset)
{
  const gboolean fits = place.x + offset + size.x <= area.x + area.width;

  return (AssayRect){
    fits ? place.x + offset : MAX (place.x - offset - size.x, area.x),
    CLAMP (place.y - size.y / 2, area.y + 2, area.y + area.height - size.y - 2),
    size.x,
    size.y,
  };
}

/* Beyond the end of a segment, and else beside the sample's marker. */
static AssayRect
place_label (const AssayProjection *projection, const AssayLayer *layer, const AssaySample *sample,
             AssayPoint size)
{
  const AssayRect area = projection->area;
  const AssayPoint start = assay_sample_place (sample, projection);
  const AssayPoint end = assay_sample_anchor (sample, layer, projection);
  const double length = hypot (end.x - start.x, end.y - start.y);

  if (layer->kind != ASSAY_LAYER_SEGMENTS || !(length > 0))
    return place_beside (area, end, size, NOTE_OFFSET + (layer->large ? LARGE_MARKER_OFFSET : 0));

  const AssayPoint way = { (end.x - start.x) / length, (end.y - start.y) / length };
  const double reach =
      MIN ((size.x / 2 + NOTE_OFFSET) / fabs (way.x), (size.y / 2 + 3) / fabs (way.y));
  const AssayRect wanted = { end.x + reach * way.x - size.x / 2, end.y + reach * way.y - size.y / 2,
                             size.x, size.y };
  AssayRect rect = wanted;

  rect.x = MAX (MIN (rect.x, area.x + area.width - size.x - 2), area.x + 2);

  /* Pushed back from the frame, it steps aside rather than lie on its segment. */
  if (fabs (rect.x - wanted.x) > NOTE_OFFSET)
    rect.y = way.y > 0 ? end.y + 4 : end.y - size.y - 4;
  rect.y = MAX (MIN (rect.y, area.y + area.height - size.y - 2), area.y + 2);
  return rect;
}

/* On a veil of the background, so that it can be read over data. */
static void
paint_note (const AssayPainter *painter, const AssayLabel *label, AssayRect rect)
{
  assay_set_colour (painter->cr, painter->theme->background, 0.8);
  cairo_rectangle (painter->cr, rect.x - 2, rect.y, rect.width + 4, rect.height);
  cairo_fill (painter->cr);
  assay_set_colour (painter->cr, painter->theme->text, 1);
  assay_label_paint (label, painter->fonts, painter->cr, (AssayPoint){ rect.x, rect.y },
                     (AssayPoint){ 0, 0 });
}

/* Where a layer's labels have been put so far. */
typedef struct
{
  const AssayProjection *projection;
  const AssayLayer *layer;
  const GArray *samples;
  AssayRect taken[MOST_POINT_LABELS];
  guint n_taken;
} Labelling;

/* Whether a label there would cover neither another label nor one of its layer's points. */
static gboolean
has_room (const Labelling *self, AssayRect rect)
{
  const GArray *samples = self->samples;
  const gboolean minds_points =
      self->layer->kind == ASSAY_LAYER_POINTS && samples->len <= MOST_POINT_LABELS;
  const AssayRect near = assay_rect_grow (rect, 2 + (self->layer->large ? LARGE_MARKER_OFFSET : 0));

  for (guint i = 0; minds_points && i < samples->len; i++)
    if (assay_rect_contains (
            near, assay_sample_place (&g_array_index (samples, AssaySample, i), self->projection)))
      return FALSE;
  for (guint i = 0; i < self->n_taken; i++)
    if (assay_rects_overlap (rect, self->taken[i]))
      return FALSE;
  return TRUE;
}

static gboolean
lies_within (AssayRect rect, AssayRect area)
{
  return assay_rect_contains (area, (AssayPoint){ rect.x, rect.y })
         && assay_rect_contains (area, (AssayPoint){ rect.x + rect.width, rect.y + rect.height });
}

static AssayPoint
find_nearest (AssayRect rect, AssayPoint place)
{
  return (AssayPoint){ CLAMP (place.x, rect.x, rect.x + rect.width),
                       CLAMP (place.y, rect.y, rect.y + rect.height) };
}

static double
measure_gap (AssayRect rect, AssayPoint place)
{
  const AssayPoint nearest = find_nearest (rect, place);

  return hypot (nearest.x - place.x, nearest.y - place.y);
}

static gboolean
lies_on_arrow (const Labelling *self, AssayRect rect)
{
  for (guint i = 0; i < MIN (self->samples->len, MOST_POINT_LABELS); i++)
    {
      const AssaySample *sample = &g_array_index (self->samples, AssaySample, i);
      AssayPoint start = assay_sample_place (sample, self->projection);
      AssayPoint tip = assay_sample_anchor (sample, self->layer, self->projection);

      if (assay_rect_clip_segment (assay_rect_grow (rect, 2), &start, &tip))
        return TRUE;
    }
  return FALSE;
}

/* An arrow means nothing without its name, so that moves to the free place nearest to the tip. */
static gboolean
move_near_tip (const Labelling *self, AssayPoint tip, AssayRect *rect)
{
  const AssayRect usual = *rect;
  double least = INFINITY;

  if (has_room (self, usual) && !lies_on_arrow (self, usual))
    return TRUE;
  for (int down = -SEARCH_REACH; down <= SEARCH_REACH; down += SEARCH_STEP)
    for (int across = -SEARCH_REACH; across <= SEARCH_REACH; across += SEARCH_STEP)
      {
        const AssayRect tried = { usual.x + across, usual.y + down, usual.width, usual.height };
        const AssayRect veil = { tried.x - 2, tried.y, tried.width + 4, tried.height };
        double cost = measure_gap (tried, tip) + hypot (across, down) / 4;

        if (cost >= least || !lies_within (veil, self->projection->area) || !has_room (self, veil))
          continue;
        cost += lies_on_arrow (self, tried) ? DETOUR : 0;
        if (cost < least)
          {
            least = cost;
            *rect = tried;
          }
      }
  return isfinite (least);
}

/* Tries the usual place and then the other side of a point. */
static gboolean
find_room (const Labelling *self, const AssaySample *sample, AssayPoint size, AssayRect *rect)
{
  const AssayPoint anchor = assay_sample_anchor (sample, self->layer, self->projection);

  *rect = place_label (self->projection, self->layer, sample, size);
  if (self->layer->arrow)
    return move_near_tip (self, anchor, rect);
  if (has_room (self, *rect))
    return TRUE;
  if (self->layer->kind == ASSAY_LAYER_POINTS)
    rect->x = 2 * anchor.x - rect->x - size.x;
  return lies_within (*rect, self->projection->area) && has_room (self, *rect);
}

static void
paint_tie (const AssayPainter *painter, AssayRect rect, AssayPoint tip)
{
  const AssayPoint end = find_nearest (rect, tip);

  assay_set_colour (painter->cr, painter->theme->faint_text, 1);
  cairo_set_line_width (painter->cr, 0.5);
  cairo_move_to (painter->cr, tip.x, tip.y);
  cairo_line_to (painter->cr, end.x, end.y);
  cairo_stroke (painter->cr);
}

static AssayLabel
make_label (const char *text, const AssayLayer *layer, double panel_width)
{
  AssayLabel label = { text, .small = TRUE, .bold = layer->large, .max_length = panel_width / 2 };

  if (layer->arrow)
    {
      label.max_length =
          MAX (label.max_length, MIN (LEAST_ARROW_LABEL_LENGTH, panel_width - 2 * NOTE_OFFSET));
      label.max_lines = ARROW_LABEL_LINES;
    }
  return label;
}

void
assay_paint_point_labels (const AssayPainter *painter, const AssayProjection *projection,
                          const AssayLayer *layer, const GArray *samples)
{
  Labelling labelling = { projection, layer, samples };
  guint n_tried = 0;

  for (guint i = 0; i < samples->len && n_tried < MOST_POINT_LABELS; i++)
    {
      const AssaySample *sample = &g_array_index (samples, AssaySample, i);
      const AssayPoint place = assay_sample_anchor (sample, layer, projection);

      if (sample->index >= assay_column_get_rows (layer->labels)
          || !assay_rect_contains (projection->area, place))
        continue;

      g_autofree char *text = assay_column_format_cell (layer->labels, sample->index);
      const AssayLabel label = make_label (text, layer, projection->area.width);
      AssayRect rect;

      if (*text == '\0')
        continue;

      n_tried++;
      if (find_room (&labelling, sample, assay_label_measure (&label, painter->fonts), &rect))
        {
          labelling.taken[labelling.n_taken++] = rect;
          paint_note (painter, &label, rect);
          if (layer->arrow && measure_gap (rect, place) > LONGEST_UNTIED)
            paint_tie (painter, rect, place);
        }
    }
}

void
assay_paint_mark (const AssayPainter *painter, const AssayProjection *projection,
                  const AssayLayer *layer)
{
  static const double dashes[] = { 5, 4 };
  const AssayRect area = projection->area;
  const AssayLabel label = { layer->label, .max_length = area.width };
  const AssayPoint size = assay_label_measure (&label, painter->fonts);
  AssayPoint from = { area.x, area.y }, to = { area.x + area.width, area.y + area.height };
  AssayPoint beside;
  cairo_t *cr = painter->cr;

  if (layer->horizontal)
    {
      from.y = to.y =
          assay_painter_snap_line (painter, assay_project_y (projection, layer->position));

      const gboolean fits_above = to.y - size.y - 4 >= area.y;

      beside = (AssayPoint){ to.x, to.y + (fits_above ? -1 : 1) * (size.y / 2 + 2) };
    }
  else
    {
      from.x = to.x =
          assay_painter_snap_line (painter, assay_project_x (projection, layer->position));
      beside = (AssayPoint){ from.x, from.y };
    }
  if (!assay_rect_contains (assay_rect_grow (area, 1), from))
    return;

  /* The background between the dashes keeps them visible on bars. */
  cairo_save (cr);
  cairo_set_line_width (cr, 1);
  cairo_move_to (cr, from.x, from.y);
  cairo_line_to (cr, to.x, to.y);
  assay_set_colour (cr, painter->theme->background, 1);
  cairo_stroke_preserve (cr);
  assay_set_colour (cr, assay_theme_get_series (painter->theme, layer->colour), 1);
  cairo_set_dash (cr, dashes, G_N_ELEMENTS (dashes), 0);
  cairo_stroke (cr);
  cairo_restore (cr);

  if (layer->label != NULL)
    paint_note (painter, &label, place_beside (area, beside, size, NOTE_OFFSET));
}

void
assay_paint_empty_note (const AssayPainter *painter, AssayRect area)
{
  const AssayLabel label = { _ ("No values"), .max_length = area.width };

  assay_set_colour (painter->cr, painter->theme->faint_text, 1);
  assay_label_paint (&label, painter->fonts, painter->cr, assay_rect_centre (area),
                     (AssayPoint){ 0.5, 0.5 });
}
