#include "figure/paint-layer.h"

#include "figure/detail-private.h"

#define LINE_WIDTH 1.6
#define OUTLINE_WIDTH 3.6
#define BUSY_LINE_WIDTH 1.0
#define MARKER_RADIUS 3.2
#define CROWDED_MARKER_RADIUS 2.2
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
set_pen (const AssayPainter *painter, const AssayLayer *layer, double width)
{
  static const double dashes[] = { 6, 4 };

  assay_set_colour (painter->cr, assay_theme_get_series (painter->theme, layer->colour),
                    layer->kind == ASSAY_LAYER_BAND ? ASSAY_BAND_ALPHA : 1);
  cairo_set_line_width (painter->cr, width);
  cairo_set_line_join (painter->cr, CAIRO_LINE_JOIN_ROUND);
  cairo_set_dash (painter->cr, dashes, layer->dashed ? G_N_ELEMENTS (dashes) : 0, 0);
}

static void
fill_marker (cairo_t *cr, AssayShape shape, AssayPoint centre, double radius)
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

  if (shape == ASSAY_SHAPE_CIRCLE)
    cairo_arc (cr, centre.x, centre.y, radius, 0, 2 * G_PI);
  for (int i = 0; i < polygons[shape].corners; i++)
    {
      const double angle = polygons[shape].turn + 2 * G_PI * i / polygons[shape].corners;
      const double reach = radius * polygons[shape].reach;

      cairo_line_to (cr, centre.x + reach * sin (angle), centre.y - reach * cos (angle));
    }
  cairo_fill (cr);
}

static void
paint_points (cairo_t *cr, const AssayProjection *projection, AssayShape shape,
              const AssaySample *samples, gsize n)
{
  const double radius = n > CROWD ? CROWDED_MARKER_RADIUS : MARKER_RADIUS;
  const AssayRect near = assay_rect_grow (projection->area, 2 * radius);

  for (gsize i = 0; i < n; i++)
    {
      const AssayPoint place = assay_sample_place (&samples[i], projection);

      if (assay_rect_contains (near, place))
        fill_marker (cr, shape, place, radius);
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
        fill_marker (cr, ASSAY_SHAPE_CIRCLE, place, 1.25 * cairo_get_line_width (cr));
    }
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
paint_bars (const AssayPainter *painter, const AssayProjection *projection, double bar_width,
            const AssaySample *samples, gsize n)
{
  const double base = rein_in (assay_project_baseline (projection));

  for (const AssaySample *sample = samples; sample < samples + n; sample++)
    {
      const double top = rein_in (assay_project_y (projection, sample->y));
      const double to = rein_in (assay_project_x (projection, sample->x + bar_width / 2));
      const double from = fmax (assay_project_x (projection, sample->x - bar_width / 2), -FAR);
      const double gap = to - from >= 5 ? 1 : 0;
      const double left = assay_painter_snap (painter, rein_in (from) + gap / 2);
      const double right = assay_painter_snap (painter, to - gap / 2);

      if (!isnan (top + to))
        cairo_rectangle (painter->cr, left, MIN (top, base), MAX (right - left, 1),
                         fabs (base - top));
    }
  cairo_fill (painter->cr);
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
paint_error_bars (cairo_t *cr, const AssayProjection *projection, const AssaySample *samples,
                  gsize n)
{
  for (const AssaySample *sample = samples; sample < samples + n; sample++)
    {
      const AssayPoint place = assay_sample_place (sample, projection);
      const double high = assay_project_y (projection, sample->y_high);

      /* On a log axis, a bar that reaches zero runs off the bottom. */
      const double low = projection->log_y && sample->y <= 0 ? FAR : place.y;

      if (!isnan (place.x + low + high))
        trace_error_bar (cr, rein_in (place.x), rein_in (low), rein_in (high));
    }
  cairo_stroke (cr);
}

void
assay_paint_samples (const AssayPainter *painter, const AssayProjection *projection,
                     const AssayLayer *layer, const GArray *samples)
{
  const AssaySample *first = (const AssaySample *) samples->data;
  const gsize n = samples->len;
  cairo_t *cr = painter->cr;

  cairo_save (cr);
  if (layer->kind == ASSAY_LAYER_LINE && layer->outlined)
    {
      cairo_save (cr);
      assay_set_colour (cr, painter->theme->background, 0.85);
      cairo_set_line_width (cr, OUTLINE_WIDTH);
      paint_line (cr, projection, first, n);
      cairo_restore (cr);
    }
  set_pen (painter, layer, n > CROWD ? BUSY_LINE_WIDTH : LINE_WIDTH);
  if (layer->kind == ASSAY_LAYER_POINTS)
    paint_points (cr, projection, layer->shape, first, n);
  else if (layer->kind == ASSAY_LAYER_LINE)
    paint_line (cr, projection, first, n);
  else if (layer->kind == ASSAY_LAYER_BAND)
    paint_band (cr, projection, first, n);
  else if (layer->kind == ASSAY_LAYER_BARS)
    paint_bars (painter, projection, layer->bar_width, first, n);
  else if (layer->kind == ASSAY_LAYER_ERROR_BARS)
    paint_error_bars (cr, projection, first, n);
  cairo_restore (cr);
}

void
assay_paint_swatch (const AssayPainter *painter, const AssayLayer *layer, AssayRect area)
{
  const AssayPoint centre = assay_rect_centre (area);
  cairo_t *cr = painter->cr;

  cairo_save (cr);
  set_pen (painter, layer, LINE_WIDTH);
  if (layer->kind == ASSAY_LAYER_POINTS)
    fill_marker (cr, layer->shape, centre, MARKER_RADIUS);
  else if (layer->kind == ASSAY_LAYER_ERROR_BARS)
    trace_error_bar (cr, centre.x, area.y, area.y + area.height);
  else if (layer->kind == ASSAY_LAYER_LINE)
    {
      cairo_move_to (cr, area.x, centre.y);
      cairo_rel_line_to (cr, area.width, 0);
    }
  else
    {
      cairo_rectangle (cr, area.x, area.y, area.width, area.height);
      cairo_fill (cr);
    }
  cairo_stroke (cr);
  cairo_restore (cr);
}
