#include "figure/paint-frame.h"

#define MINOR_TICK_LENGTH 2
#define NARROWEST_SUBDIVIDED_DECADE 36
#define COLOUR_BAR_STOPS 16

/* One side of a rectangle, with an axis on it. */
typedef struct
{
  AssayPoint origin; /* At the left or the bottom. */
  AssayPoint along;  /* Unit vectors. */
  AssayPoint outward;
  double length;
} Side;

static Side
bottom_of (AssayRect area)
{
  return (Side){ { area.x, area.y + area.height }, { 1, 0 }, { 0, 1 }, area.width };
}

static Side
left_of (AssayRect area)
{
  return (Side){ { area.x, area.y + area.height }, { 0, -1 }, { -1, 0 }, area.height };
}

static Side
right_of (AssayRect area)
{
  return (Side){ { area.x + area.width, area.y + area.height }, { 0, -1 }, { 1, 0 }, area.height };
}

static AssayPoint
point_on (Side side, double along, double outward)
{
  return (AssayPoint){
    side.origin.x + along * side.along.x + outward * side.outward.x,
    side.origin.y + along * side.along.y + outward * side.outward.y,
  };
}

/* Traces a line at right angles to the side; inwards if `length` is negative. */
static void
trace_across (const AssayPainter *painter, Side side, double along, double length)
{
  const double sharp = assay_painter_snap_line (painter, along);

  /* At the very ends, the line continues the border. */
  const double place = along < 0.5 ? -0.5 : MIN (sharp, side.length + 0.5);
  const AssayPoint from = point_on (side, place, 0);
  const AssayPoint to = point_on (side, place, length);

  cairo_move_to (painter->cr, from.x, from.y);
  cairo_line_to (painter->cr, to.x, to.y);
}

static void
stroke_hairlines (const AssayPainter *painter, AssayColour colour)
{
  assay_set_colour (painter->cr, colour, 1);
  cairo_set_line_width (painter->cr, 1);
  cairo_stroke (painter->cr);
}

static void
trace_minor_ticks (const AssayPainter *painter, Side side, AssayInterval decades)
{
  if (side.length / fabs (assay_range_span (decades)) < NARROWEST_SUBDIVIDED_DECADE)
    return;

  for (int decade = (int) floor (MIN (decades.min, decades.max));
       decade <= MAX (decades.min, decades.max); decade++)
    for (int multiple = 2; multiple < 10; multiple++)
      {
        const double fraction = assay_range_fraction (decades, decade + log10 (multiple));

        if (fraction >= 0 && fraction <= 1)
          trace_across (painter, side, fraction * side.length, 1 + MINOR_TICK_LENGTH);
      }
}

static void
paint_axis (const AssayPainter *painter, const AssayAxisLayout *axis, Side side,
            AssayInterval range)
{
  const AssayTicks *ticks = &axis->ticks;
  const gboolean vertical = side.along.x == 0;
  const AssayPoint anchor = { (1 - side.outward.x) / 2, (1 - side.outward.y) / 2 };
  const AssayLabel caption = assay_axis_layout_get_caption (axis, vertical);

  if (!axis->labelled)
    return;

  for (guint i = 0; i < ticks->n; i++)
    trace_across (painter, side, ticks->ticks[i].place, 1 + ASSAY_TICK_LENGTH);
  if (ticks->decades)
    trace_minor_ticks (painter, side, range);
  stroke_hairlines (painter, painter->theme->frame);

  assay_set_colour (painter->cr, painter->theme->faint_text, 1);
  for (const AssayTick *tick = ticks->ticks; tick < ticks->ticks + ticks->n; tick++)
    {
      const AssayLabel label = assay_tick_get_label (tick, vertical);

      assay_label_paint (&label, painter->fonts, painter->cr,
                         point_on (side, tick->label_place, ASSAY_LABEL_OFFSET), anchor);
    }

  assay_set_colour (painter->cr, painter->theme->text, 1);
  assay_label_paint (
      &caption, painter->fonts, painter->cr,
      point_on (side, assay_range_at (axis->caption_span, 0.5), axis->caption_offset), anchor);
}

/* Just outside the area, so that it covers no data. */
static void
paint_border (const AssayPainter *painter, AssayRect area)
{
  area = assay_rect_grow (area, 0.5);
  cairo_rectangle (painter->cr, area.x, area.y, area.width, area.height);
  stroke_hairlines (painter, painter->theme->frame);
}

static void
paint_colour_bar (const AssayPainter *painter, const AssayPanelLayout *panel)
{
  const AssayRect bar = panel->colour_bar;
  cairo_pattern_t *gradient = cairo_pattern_create_linear (0, bar.y + bar.height, 0, bar.y);

  for (int i = 0; i <= COLOUR_BAR_STOPS; i++)
    {
      const double position = (double) i / COLOUR_BAR_STOPS;
      const AssayColour colour =
          assay_palette_colour (panel->raster->palette, painter->theme, position);

      cairo_pattern_add_color_stop_rgb (gradient, position, (colour >> 16) / 255.0,
                                        (colour >> 8 & 0xff) / 255.0, (colour & 0xff) / 255.0);
    }
  cairo_set_source (painter->cr, gradient);
  cairo_pattern_destroy (gradient);
  cairo_rectangle (painter->cr, bar.x, bar.y, bar.width, bar.height);
  cairo_fill (painter->cr);

  paint_border (painter, bar);
  paint_axis (painter, &panel->colour_axis, right_of (bar), (AssayInterval){ 0, 1 });
}

void
assay_paint_grid (const AssayPainter *painter, const AssayPanelLayout *panel)
{
  const AssayRect area = panel->projection.area;

  if (panel->raster != NULL)
    return;

  for (guint i = 0; i < panel->x.ticks.n; i++)
    trace_across (painter, bottom_of (area), panel->x.ticks.ticks[i].place, -area.height);
  for (guint i = 0; i < panel->y.ticks.n; i++)
    trace_across (painter, left_of (area), panel->y.ticks.ticks[i].place, -area.width);
  stroke_hairlines (painter, painter->theme->grid);
}

/* The measures at the start and the end of a side. */
static AssayInterval
as_drawn (AssayInterval range, gboolean reversed)
{
  return reversed ? (AssayInterval){ range.max, range.min } : range;
}

void
assay_paint_frame (const AssayPainter *painter, const AssayPanelLayout *panel)
{
  const AssayRect area = panel->projection.area;

  paint_border (painter, area);
  paint_axis (painter, &panel->x, bottom_of (area),
              as_drawn (panel->projection.x, panel->projection.reversed_x));
  paint_axis (painter, &panel->y, left_of (area),
              as_drawn (panel->projection.y, panel->projection.reversed_y));
  if (panel->has_colour_bar)
    paint_colour_bar (painter, panel);

  if (panel->panel->title != NULL)
    {
      const AssayLabel title = assay_make_title (panel->panel->title, area.width);

      assay_set_colour (painter->cr, painter->theme->text, 1);
      assay_label_paint (&title, painter->fonts, painter->cr,
                         (AssayPoint){ area.x, area.y - ASSAY_CAPTION_GAP }, (AssayPoint){ 0, 1 });
    }
}
