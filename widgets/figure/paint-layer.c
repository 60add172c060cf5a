#include "figure/paint-layer.h"

#include "figure/detail-private.h"

#define LINE_WIDTH 1.6
#define OUTLINE_WIDTH 3.6
#define BUSY_LINE_WIDTH 1.0
#define MARKER_RADIUS 3.2
#define CROWDED_MARKER_RADIUS 2.2
#define LARGE_MARKER_GROWTH 1.7
#define OPEN_LINE_WIDTH 1.3
#define ARROWHEAD_LENGTH 9
#define CAP_WIDTH 6

/* With more samples than this, lines are thinner and markers smaller. */
#define CROWD 200

/* cairo's time grows faster than the number of crossings in a path, so long ones go in parts. */
#define SEGMENTS_PER_STROKE 64

/* Beyond this, cairo's fixed-point coordinates are not safe. */
#define FAR 1e5

static double
rein_in (double place)
{
  return CLAMP (place, -FAR, FAR);
}

static void
set_pen (const AssayPainter *painter, const AssayLayer *layer, const AssaySample *sample,
         double width)
{
  static const double dashes[] = { 6, 4 };
  const AssayColour colour =
      assay_colour_mix (painter->theme->background,
                        assay_theme_get_category (painter->theme, layer, sample->category),
                        assay_weight_strength (sample->weight));

  assay_set_colour (painter->cr, colour, layer->kind == ASSAY_LAYER_BAND ? ASSAY_BAND_ALPHA : 1);
  cairo_set_line_width (painter->cr, layer->colour == ASSAY_COLOUR_MUTED ? BUSY_LINE_WIDTH : width);
  cairo_set_line_join (painter->cr, CAIRO_LINE_JOIN_ROUND);
  cairo_set_dash (painter->cr, dashes, layer->dashed ? G_N_ELEMENTS (dashes) : 0, 0);
}

static void
trace_marker (cairo_t *cr, AssayShape shape, AssayPoint centre, double radius)
{
  /* Regular polygons, sized to weigh as much as the circle. */
  static const struct
  {
    int corners;
    double reach, turn;
  } polygons[] = {
    [ASSAY_SHAPE_TRIANGLE] = { 3, 1.5, 0 },
    [ASSAY_SHAPE_SQUARE] = { 4, 1.25, G_PI / 4 },
    [ASSAY_SHAPE_DIAMOND] = { 4, 1.3, 0 },
  };

  cairo_new_sub_path (cr);
  if (shape == ASSAY_SHAPE_CIRCLE)
    cairo_arc (cr, centre.x, centre.y, radius, 0, 2 * G_PI);
  for (int i = 0; i < polygons[shape].corners; i++)
    {
      const double angle = polygons[shape].turn + 2 * G_PI * i / polygons[shape].corners;
      const double reach = radius * polygons[shape].reach;

      cairo_line_to (cr, centre.x + reach * sin (angle), centre.y - reach * cos (angle));
    }
  cairo_close_path (cr);
}

/* Strokes the path in another colour than the pen's, and keeps it. */
static void
stroke_under (cairo_t *cr, AssayColour colour, double width)
{
  cairo_save (cr);
  assay_set_colour (cr, colour, 1);
  cairo_set_line_width (cr, width);
  cairo_stroke_preserve (cr);
  cairo_restore (cr);
}

/* Outlines the path, on the background with `tint` of the pen's colour. */
static void
paint_open (const AssayPainter *painter, double tint)
{
  cairo_t *cr = painter->cr;

  cairo_save (cr);
  assay_set_colour (cr, painter->theme->background, 1);
  cairo_fill_preserve (cr);
  cairo_restore (cr);
  if (tint > 0)
    {
      cairo_save (cr);
      cairo_clip_preserve (cr);
      cairo_paint_with_alpha (cr, tint);
      cairo_restore (cr);
    }
  cairo_set_line_width (cr, OPEN_LINE_WIDTH);
  cairo_stroke (cr);
}

static void
paint_marker (const AssayPainter *painter, const AssayLayer *layer, AssayPoint place, double radius)
{
  trace_marker (painter->cr, layer->shape, place, radius);
  if (layer->large)
    {
      stroke_under (painter->cr, painter->theme->background, 6);
      stroke_under (painter->cr, painter->theme->text, 3.2);
    }
  if (layer->open)
    paint_open (painter, 0);
  else
    cairo_fill (painter->cr);
}

static void
paint_points (const AssayPainter *painter, const AssayProjection *projection,
              const AssayLayer *layer, const AssaySample *samples, gsize n, gboolean crowded)
{
  const double usual = crowded ? CROWDED_MARKER_RADIUS : MARKER_RADIUS;
  const double radius = layer->large ? LARGE_MARKER_GROWTH * usual : usual;
  const AssayRect near = assay_rect_grow (projection->area, 2 * radius);

  for (gsize i = 0; i < n; i++)
    {
      const AssayPoint place = assay_sample_place (&samples[i], projection);

      if (assay_rect_contains (near, place))
        paint_marker (painter, layer, place, radius);
    }
}

/* Whether sample `i` and the one before it are neighbouring rows that both have a place. */
static gboolean
is_joined (const AssayProjection *projection, const AssaySample *samples, gsize n, gsize i)
{
  if (i == 0 || i >= n || samples[i].index != samples[i - 1].index + 1)
    return FALSE;

  const AssayPoint from = assay_sample_place (&samples[i - 1], projection);
  const AssayPoint to = assay_sample_place (&samples[i], projection);

  return !isnan (from.x + from.y + to.x + to.y);
}

static void
paint_line (cairo_t *cr, const AssayProjection *projection, const AssaySample *samples, gsize n)
{
  const AssayRect near = assay_rect_grow (projection->area, 2 * LINE_WIDTH);
  const gboolean solid = cairo_get_dash_count (cr) == 0;
  AssayPoint pen = { NAN, NAN };

  if (solid)
    cairo_set_line_cap (cr, CAIRO_LINE_CAP_ROUND);
  for (gsize i = 1; i < n; i++)
    {
      AssayPoint from = assay_sample_place (&samples[i - 1], projection);
      AssayPoint to = assay_sample_place (&samples[i], projection);

      if (!is_joined (projection, samples, n, i) || !assay_rect_clip_segment (near, &from, &to))
        continue;
      if (from.x != pen.x || from.y != pen.y || !cairo_has_current_point (cr))
        cairo_move_to (cr, from.x, from.y);
      cairo_line_to (cr, to.x, to.y);
      pen = to;
      if (solid && i % SEGMENTS_PER_STROKE == 0)
        cairo_stroke (cr);
    }
  cairo_stroke (cr);

  /* A value between two gaps has no segment to show it. */
  for (gsize i = 0; i < n; i++)
    {
      const AssayPoint place = assay_sample_place (&samples[i], projection);

      if (assay_rect_contains (near, place) && !is_joined (projection, samples, n, i)
          && !is_joined (projection, samples, n, i + 1))
        trace_marker (cr, ASSAY_SHAPE_CIRCLE, place, 1.25 * cairo_get_line_width (cr));
    }
  cairo_fill (cr);
}

static void
paint_band (cairo_t *cr, const AssayProjection *projection, const AssaySample *samples, gsize n)
{
  const AssayRect between_sides = { projection->area.x, -1e30, projection->area.width, 2e30 };

  for (gsize i = 1; i < n; i++)
    {
      AssayPoint corners[] = {
        assay_sample_place (&samples[i - 1], projection),
        assay_sample_place (&samples[i], projection),
        assay_project (projection, samples[i].x, samples[i].y_high),
        assay_project (projection, samples[i - 1].x, samples[i - 1].y_high),
      };

      if (!is_joined (projection, samples, n, i)
          || !assay_rect_clip_segment (between_sides, &corners[0], &corners[1])
          || !assay_rect_clip_segment (between_sides, &corners[2], &corners[3]))
        continue;

      cairo_new_sub_path (cr);
      for (gsize k = 0; k < G_N_ELEMENTS (corners); k++)
        cairo_line_to (cr, corners[k].x, rein_in (corners[k].y));
    }
  cairo_fill (cr);
}

static void
paint_box (const AssayPainter *painter, const AssayLayer *layer, AssayRect box)
{
  cairo_rectangle (painter->cr, box.x, box.y, box.width, box.height);
  if (layer->open)
    paint_open (painter, ASSAY_BAND_ALPHA);
  else
    cairo_fill (painter->cr);
}

/* Bars too. Those that are wide and tall enough are set apart from their neighbours. */
static void
paint_boxes (const AssayPainter *painter, const AssayProjection *projection,
             const AssayLayer *layer, const AssaySample *samples, gsize n)
{
  for (const AssaySample *sample = samples; sample < samples + n; sample++)
    {
      AssayInterval across, down;

      if (!assay_sample_span (sample, layer, projection, &across, &down))
        continue;

      const double gap = assay_range_span (across) >= 5 && !layer->open ? 1 : 0;
      const double left = assay_painter_snap (painter, rein_in (across.min) + gap / 2);
      const double right = assay_painter_snap (painter, rein_in (across.max) - gap / 2);
      double top = rein_in (down.min), bottom = rein_in (down.max);

      /* Stacked boxes would show seams between pixels. */
      if (layer->kind == ASSAY_LAYER_BOXES && top < bottom)
        {
          top = assay_painter_snap (painter, top);
          bottom = MAX (assay_painter_snap (painter, bottom), top + 1 / painter->scale);
        }
      paint_box (painter, layer, (AssayRect){ left, top, MAX (right - left, 1), bottom - top });
    }
}

static void
paint_segment (cairo_t *cr, AssayPoint from, AssayPoint to, gboolean arrow)
{
  const double length = hypot (to.x - from.x, to.y - from.y);
  const double head = arrow && length > 0 ? MIN (ARROWHEAD_LENGTH / length, 1) : 0;
  const AssayPoint back = { head * (from.x - to.x), head * (from.y - to.y) };

  cairo_move_to (cr, from.x, from.y);
  cairo_line_to (cr, to.x + back.x / 2, to.y + back.y / 2);
  cairo_stroke (cr);
  if (head == 0)
    return;

  cairo_move_to (cr, to.x, to.y);
  cairo_line_to (cr, to.x + back.x - 0.4 * back.y, to.y + back.y + 0.4 * back.x);
  cairo_line_to (cr, to.x + back.x + 0.4 * back.y, to.y + back.y - 0.4 * back.x);
  cairo_fill (cr);
}

static void
paint_segments (cairo_t *cr, const AssayProjection *projection, const AssayLayer *layer,
                const AssaySample *samples, gsize n)
{
  /* A head on an end that was cut off lies outside the area. */
  const AssayRect near = assay_rect_grow (projection->area, 2 * ARROWHEAD_LENGTH);

  for (const AssaySample *sample = samples; sample < samples + n; sample++)
    {
      AssayPoint from = assay_sample_place (sample, projection);
      AssayPoint to = assay_sample_anchor (sample, layer, projection);

      if (assay_rect_clip_segment (near, &from, &to))
        paint_segment (cr, from, to, layer->arrow);
    }
}

static void
trace_error_bar (cairo_t *cr, double x, double low, double high)
{
  cairo_move_to (cr, x, low);
  cairo_line_to (cr, x, high);
  cairo_move_to (cr, x - CAP_WIDTH / 2.0, low);
  cairo_rel_line_to (cr, CAP_WIDTH, 0);
  cairo_move_to (cr, x - CAP_WIDTH / 2.0, high);
  cairo_rel_line_to (cr, CAP_WIDTH, 0);
}

static void
paint_error_bars (cairo_t *cr, const AssayProjection *projection, const AssayLayer *layer,
                  const AssaySample *samples, gsize n)
{
  AssayInterval across, down;

  for (const AssaySample *sample = samples; sample < samples + n; sample++)
    if (assay_sample_span (sample, layer, projection, &across, &down))
      trace_error_bar (cr, rein_in (across.min), rein_in (down.min), rein_in (down.max));
  cairo_stroke (cr);
}

/* Paints samples with the pen as it is. */
static void
paint_run (const AssayPainter *painter, const AssayProjection *projection, const AssayLayer *layer,
           const AssaySample *first, gsize n, gboolean crowded)
{
  cairo_t *cr = painter->cr;

  if (layer->kind == ASSAY_LAYER_POINTS)
    paint_points (painter, projection, layer, first, n, crowded);
  else if (layer->kind == ASSAY_LAYER_LINE)
    paint_line (cr, projection, first, n);
  else if (layer->kind == ASSAY_LAYER_BAND)
    paint_band (cr, projection, first, n);
  else if (layer->kind == ASSAY_LAYER_BARS || layer->kind == ASSAY_LAYER_BOXES)
    paint_boxes (painter, projection, layer, first, n);
  else if (layer->kind == ASSAY_LAYER_SEGMENTS)
    paint_segments (cr, projection, layer, first, n);
  else if (layer->kind == ASSAY_LAYER_ERROR_BARS)
    paint_error_bars (cr, projection, layer, first, n);
}

/* How many of `n` samples have the look of the first. A line keeps the weight it starts with. */
static gsize
measure_run (const AssayLayer *layer, const AssaySample *first, gsize n)
{
  const gboolean joined = layer->kind == ASSAY_LAYER_LINE || layer->kind == ASSAY_LAYER_BAND;
  gsize length = 1;

  while (length < n && first[length].category == first->category
         && (joined || first[length].weight == first->weight))
    length++;
  return length;
}

void
assay_paint_samples (const AssayPainter *painter, const AssayProjection *projection,
                     const AssayLayer *layer, const GArray *samples)
{
  const AssaySample *first = (const AssaySample *) samples->data;
  const gsize n = samples->len;
  const gboolean crowded = n > CROWD;
  cairo_t *cr = painter->cr;

  cairo_save (cr);
  if ((layer->kind == ASSAY_LAYER_LINE || layer->kind == ASSAY_LAYER_SEGMENTS) && layer->outlined)
    {
      cairo_save (cr);
      assay_set_colour (cr, painter->theme->background, 0.85);
      cairo_set_line_width (cr, OUTLINE_WIDTH);
      paint_run (painter, projection, layer, first, n, crowded);
      cairo_restore (cr);
    }
  for (gsize i = 0, length; i < n; i += length)
    {
      length = measure_run (layer, first + i, n - i);
      set_pen (painter, layer, first + i, crowded ? BUSY_LINE_WIDTH : LINE_WIDTH);
      paint_run (painter, projection, layer, first + i, length, crowded);
    }
  cairo_restore (cr);
}

void
assay_paint_swatch (const AssayPainter *painter, const AssayLayer *layer, guint category,
                    AssayRect area)
{
  const AssayPoint centre = assay_rect_centre (area);
  cairo_t *cr = painter->cr;

  cairo_save (cr);
  set_pen (painter, layer, &(AssaySample){ .category = category, .weight = 1 }, LINE_WIDTH);
  if (layer->kind == ASSAY_LAYER_POINTS)
    paint_marker (painter, layer, centre,
                  category > 0 || layer->large ? 1.4 * MARKER_RADIUS : MARKER_RADIUS);
  else if (layer->kind == ASSAY_LAYER_ERROR_BARS)
    trace_error_bar (cr, centre.x, area.y, area.y + area.height);
  else if (layer->kind == ASSAY_LAYER_LINE || layer->kind == ASSAY_LAYER_SEGMENTS)
    paint_segment (cr, (AssayPoint){ area.x, centre.y },
                   (AssayPoint){ area.x + area.width, centre.y }, layer->arrow);
  else
    paint_box (painter, layer, area);
  cairo_stroke (cr);
  cairo_restore (cr);
}
