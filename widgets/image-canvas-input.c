/* The pointer, the wheel and the fingers. */
#include <math.h>

#include "gestures.h"
#include "image-canvas-private.h"

/* Three steps double the zoom, so that the wheel too passes through 200%, 400%, ... from 100%. */
#define STEPS_PER_DOUBLING 3

/* How near the divider a drag takes hold of it. */
#define DIVIDER_REACH 14

static gboolean
is_on_divider (AssayImageCanvas *self)
{
  const AssayComposition *composition = &self->composition;

  return assay_composition_shows (composition, ASSAY_IMAGE_DIVIDED)
         && fabs (self->pointer_x - assay_composition_get_divider (composition))
                <= DIVIDER_REACH * composition->scale;
}

static void
motion_cb (AssayImageCanvas *self, double x, double y)
{
  const double scale = self->composition.scale;

  if (x * scale == self->pointer_x && y * scale == self->pointer_y)
    return;
  self->pointer_x = x * scale;
  self->pointer_y = y * scale;
  self->at_centre = FALSE;
  gtk_widget_set_cursor_from_name (
      GTK_WIDGET (self), self->moving_divider || is_on_divider (self) ? "col-resize" : "crosshair");
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit_by_name (self, "changed");
}

static void
leave_cb (AssayImageCanvas *self)
{
  motion_cb (self, NAN, NAN);
}

static void
zoom_at_pointer (AssayImageCanvas *self, double zoom)
{
  AssayComposition *composition = &self->composition;
  AssayImageViewport *viewport = &composition->viewport;

  if (isnan (self->pointer_x))
    assay_image_viewport_zoom_at (viewport, zoom, viewport->x.pane / 2.0, viewport->y.pane / 2.0);
  else
    assay_image_viewport_zoom_at (viewport, zoom,
                                  self->pointer_x
                                      - assay_composition_find_pane (composition, self->pointer_x),
                                  self->pointer_y);
  assay_image_canvas_refresh (self);
}

static gboolean
scroll_cb (AssayImageCanvas *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  const gboolean smooth =
      gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_SURFACE;
  const double steps = log2 (self->composition.viewport.zoom) * STEPS_PER_DOUBLING
                       - assay_scroll_count_steps (controller, dy);

  zoom_at_pointer (
      self, exp2 ((!smooth && dy == round (dy) ? round (steps) : steps) / STEPS_PER_DOUBLING));
  return GDK_EVENT_STOP;
}

static void
pressed_cb (AssayImageCanvas *self, int n_presses)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (n_presses != 2)
    return;
  assay_image_viewport_fit (&self->composition.viewport);
  assay_image_canvas_refresh (self);
}

/* A gesture keeps the place that it has reached, since the pointer's own may be ahead of it. */
static void
reach (AssayImageCanvas *self, double x, double y, gboolean panning)
{
  const double scale = self->composition.scale;

  if (panning)
    assay_image_viewport_pan (&self->composition.viewport, (x - self->gesture_x) * scale,
                              (y - self->gesture_y) * scale);
  self->gesture_x = x;
  self->gesture_y = y;
  motion_cb (self, x, y);
}

static void
drag_begin_cb (AssayImageCanvas *self, double x, double y)
{
  reach (self, x, y, FALSE);
  self->drag_x = x;
  self->drag_y = y;
  self->moving_divider = is_on_divider (self);
}

static void
drag_update_cb (AssayImageCanvas *self, double dx, double dy)
{
  reach (self, self->drag_x + dx, self->drag_y + dy, !self->moving_divider);
  if (self->moving_divider)
    assay_composition_move_divider (&self->composition, self->pointer_x);
  assay_image_canvas_refresh (self);
}

static void
drag_end_cb (AssayImageCanvas *self)
{
  self->moving_divider = FALSE;
}

static void
follow_pinch (AssayImageCanvas *self, GtkGesture *pinch, gboolean panning)
{
  double x, y;

  if (gtk_gesture_get_bounding_box_center (pinch, &x, &y))
    reach (self, x, y, panning);
}

static void
pinch_begin_cb (AssayImageCanvas *self, GdkEventSequence *sequence, GtkGesture *pinch)
{
  self->pinch_zoom = self->composition.viewport.zoom;
  follow_pinch (self, pinch, FALSE);
}

static void
pinch_cb (AssayImageCanvas *self, double scale, GtkGesture *pinch)
{
  follow_pinch (self, pinch, TRUE);
  zoom_at_pointer (self, self->pinch_zoom * scale);
}

void
assay_image_canvas_add_gestures (AssayImageCanvas *self)
{
  static const AssayGestures handlers = {
    .motion = G_CALLBACK (motion_cb),
    .leave = G_CALLBACK (leave_cb),
    .scroll = G_CALLBACK (scroll_cb),
    .pressed = G_CALLBACK (pressed_cb),
    .drag_begin = G_CALLBACK (drag_begin_cb),
    .drag_update = G_CALLBACK (drag_update_cb),
    .drag_end = G_CALLBACK (drag_end_cb),
    .pinch_begin = G_CALLBACK (pinch_begin_cb),
    .pinch = G_CALLBACK (pinch_cb),
  };

  assay_widget_add_gestures (GTK_WIDGET (self), &handlers, self);
}
