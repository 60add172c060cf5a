#include "figure/navigation.h"

/* How far from a frame its axis can be gripped, in pixels. */
#define AXIS_REACH 56

/* One axis of a gripped panel. */
typedef struct
{
  AssayAxisView *view;
  double length;
  gboolean gripped;
  double from, to; /* What is this far along the axis now will be this far along. */
  double span;     /* What it will show. */
} Move;

/* A strip stands for the main panel that shares its axis. */
static AssayGrip
grip_panel (const AssayFigureLayout *layout, guint index, gboolean x, gboolean y)
{
  const AssayPanel *panel = layout->panels[index].panel;

  if (!panel->marginal)
    return (AssayGrip){ index, x, y };

  for (guint i = 0; i < layout->n_panels; i++)
    {
      const AssayPanel *other = layout->panels[i].panel;
      const AssayGrip grip = { i, x && other->x_axis == panel->x_axis,
                               y && other->y_axis == panel->y_axis };

      if (!other->marginal && (grip.x || grip.y))
        return grip;
    }
  return (AssayGrip){ 0 };
}

AssayGrip
assay_scene_find_grip (const AssayScene *self, AssayPoint place)
{
  const AssayFigureLayout *layout = self->layout;

  for (guint i = 0; i < layout->n_panels; i++)
    if (assay_rect_contains (layout->panels[i].projection.area, place))
      return grip_panel (layout, i, TRUE, TRUE);

  for (guint i = 0; i < layout->n_panels; i++)
    {
      const AssayRect area = layout->panels[i].projection.area;
      const AssayRect below = { area.x, area.y + area.height, area.width, AXIS_REACH };
      const AssayRect beside = { area.x - AXIS_REACH, area.y, AXIS_REACH, area.height };

      if (layout->panels[i].x.labelled && assay_rect_contains (below, place))
        return grip_panel (layout, i, TRUE, FALSE);
      if (layout->panels[i].y.labelled && assay_rect_contains (beside, place))
        return grip_panel (layout, i, FALSE, TRUE);
    }
  return (AssayGrip){ 0 };
}

/* Gives both axes one scale, the coarser of those asked for. An axis that is all in view at that
 * scale stays so, which is how a long cross plot's cells become square as it is enlarged. */
static void
keep_cells_square (Move moves[2])
{
  double units_per_pixel = 0;

  for (const Move *move = moves; move < moves + 2; move++)
    {
      units_per_pixel = MAX (units_per_pixel, move->view->least_span / move->length);
      if (move->gripped)
        units_per_pixel = MAX (units_per_pixel, move->span / move->length);
    }
  for (Move *move = moves; move < moves + 2; move++)
    move->span = units_per_pixel * move->length;
}

/* Takes what is at `from` to `to`, and enlarges about it by `factor` along each axis. */
static void
move_view (AssayScene *self, AssayGrip grip, AssayPoint from, AssayPoint to, AssayPoint factor)
{
  const AssayPanelLayout *item = &self->layout->panels[grip.panel];
  const AssayRect area = item->projection.area;
  const gboolean leftwards = item->projection.reversed_x, upwards = !item->projection.reversed_y;
  Move moves[] = {
    { &self->viewport->axes[item->panel->x_axis], area.width, grip.x,
      assay_orient ((from.x - area.x) / area.width, leftwards),
      assay_orient ((to.x - area.x) / area.width, leftwards) },
    { &self->viewport->axes[item->panel->y_axis], area.height, grip.y,
      assay_orient ((from.y - area.y) / area.height, upwards),
      assay_orient ((to.y - area.y) / area.height, upwards) },
  };

  moves[0].span = assay_range_span (moves[0].view->shown) / (grip.x ? factor.x : 1);
  moves[1].span = assay_range_span (moves[1].view->shown) / (grip.y ? factor.y : 1);
  if (item->panel->square && (factor.x != 1 || factor.y != 1))
    keep_cells_square (moves);

  /* One axis may serve as both x and y, so read both before changing either. */
  const AssayInterval shown[] = { moves[0].view->shown, moves[1].view->shown };

  for (int i = 0; i < 2; i++)
    if (moves[i].gripped)
      assay_axis_view_show (moves[i].view, moves[i].span, assay_range_at (shown[i], moves[i].from),
                            moves[i].to);
    else if (moves[i].span != assay_range_span (shown[i]))
      assay_axis_view_show (moves[i].view, moves[i].span, assay_range_at (shown[i], 0.5), 0.5);
}

/* Whether the panel shows y as a function of x: lines and bars, with points only on the lines. */
static gboolean
is_series (const AssayFigure *figure, guint panel)
{
  guint n;
  const AssayLayer *layers = assay_figure_get_layers (figure, panel, &n);

  for (const AssayLayer *layer = layers; layer < layers + n; layer++)
    {
      gboolean follows_x = layer->kind != ASSAY_LAYER_POINTS && layer->kind != ASSAY_LAYER_RASTER
                           && layer->kind != ASSAY_LAYER_BOXES
                           && layer->kind != ASSAY_LAYER_SEGMENTS;

      for (const AssayLayer *line = layers; line < layers + n; line++)
        follows_x |= line->kind == ASSAY_LAYER_LINE && line->x == layer->x;
      if (!follows_x)
        return FALSE;
    }
  return TRUE;
}

/* Enlarging a series along y too would soon leave its values out of view, so y only joins in on
 * the way back out. */
static AssayGrip
narrow_for_zoom (const AssayScene *self, AssayGrip grip, double factor)
{
  if (grip.x && factor > 1 && !self->layout->panels[grip.panel].panel->square
      && is_series (self->figure, grip.panel))
    grip.y = FALSE;
  return grip;
}

void
assay_scene_zoom (AssayScene *self, AssayGrip grip, AssayPoint place, double factor)
{
  grip = narrow_for_zoom (self, grip, factor);
  if (grip.x || grip.y)
    move_view (self, grip, place, place, (AssayPoint){ factor, factor });
}

void
assay_scene_zoom_to_box (AssayScene *self, AssayGrip grip, AssayRect box)
{
  if (!grip.x && !grip.y)
    return;

  const AssayRect area = self->layout->panels[grip.panel].projection.area;

  move_view (self, grip, assay_rect_centre (box), assay_rect_centre (area),
             (AssayPoint){ area.width / MAX (box.width, 1), area.height / MAX (box.height, 1) });
}

void
assay_scene_pan (AssayScene *self, AssayGrip grip, AssayPoint offset)
{
  if (grip.x || grip.y)
    move_view (self, grip, (AssayPoint){ 0, 0 }, offset, (AssayPoint){ 1, 1 });
}

/* The axes of a main panel that no earlier one has, so that each axis moves once. */
static AssayGrip
grip_new_axes (const AssayFigureLayout *layout, guint index)
{
  const AssayPanel *panel = layout->panels[index].panel;
  AssayGrip grip = { index, !panel->marginal, !panel->marginal };

  for (guint i = 0; i < index; i++)
    {
      const AssayPanel *earlier = layout->panels[i].panel;

      grip.x &= earlier->marginal || earlier->x_axis != panel->x_axis;
      grip.y &= earlier->marginal || earlier->y_axis != panel->y_axis;
    }
  return grip;
}

void
assay_scene_zoom_all (AssayScene *self, double factor)
{
  for (guint i = 0; i < self->layout->n_panels; i++)
    {
      AssayGrip grip = grip_new_axes (self->layout, i);

      grip.y &= narrow_for_zoom (self, (AssayGrip){ i, TRUE, TRUE }, factor).y;
      assay_scene_zoom (self, grip, assay_rect_centre (self->layout->panels[i].projection.area),
                        factor);
    }
}

void
assay_scene_pan_all (AssayScene *self, AssayPoint share)
{
  for (guint i = 0; i < self->layout->n_panels; i++)
    {
      const AssayRect area = self->layout->panels[i].projection.area;

      assay_scene_pan (self, grip_new_axes (self->layout, i),
                       (AssayPoint){ -share.x * area.width, share.y * area.height });
    }
}
