/* Keys, buttons and gestures. */
#include "figure-view-private.h"
#include "gestures.h"

#define KEY_ZOOM 2.0
#define WHEEL_ZOOM 1.3

/* Of the panel, for each press of an arrow key. */
#define KEY_PAN 0.15

/* A smaller box, in pixels, was a slip. */
#define SMALLEST_BOX 5

static void
zoom_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AssayFigureView *self = ASSAY_FIGURE_VIEW (widget);
  AssayScene *scene = assay_loader_get_scene (self->loader);

  if (scene == NULL)
    return;
  assay_scene_zoom_all (scene, g_str_equal (name, "figure.zoom-in") ? KEY_ZOOM : 1 / KEY_ZOOM);
  assay_figure_view_refresh (self);
}

static void
pan_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AssayFigureView *self = ASSAY_FIGURE_VIEW (widget);
  AssayScene *scene = assay_loader_get_scene (self->loader);
  int right, up;

  if (scene == NULL)
    return;
  g_variant_get (parameter, "(ii)", &right, &up);
  assay_scene_pan_all (scene, (AssayPoint){ right * KEY_PAN, up * KEY_PAN });
  assay_figure_view_refresh (self);
}

static void
reset_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AssayFigureView *self = ASSAY_FIGURE_VIEW (widget);
  AssayScene *scene = assay_loader_get_scene (self->loader);

  if (scene == NULL)
    return;
  assay_viewport_reset (scene->viewport);
  assay_figure_view_refresh (self);
}

void
assay_figure_view_install_actions (GtkWidgetClass *widget_class)
{
  static const struct
  {
    const char *action;
    guint keys[4];
  } bindings[] = {
    { "figure.zoom-in", { GDK_KEY_plus, GDK_KEY_equal, GDK_KEY_KP_Add } },
    { "figure.zoom-out", { GDK_KEY_minus, GDK_KEY_KP_Subtract } },
    { "figure.reset", { GDK_KEY_0, GDK_KEY_KP_0, GDK_KEY_Home } },
  };
  static const struct
  {
    guint key;
    int right, up;
  } arrows[] = {
    { GDK_KEY_Left, -1, 0 },
    { GDK_KEY_Right, 1, 0 },
    { GDK_KEY_Up, 0, 1 },
    { GDK_KEY_Down, 0, -1 },
  };

  gtk_widget_class_install_action (widget_class, "figure.zoom-in", NULL, zoom_action);
  gtk_widget_class_install_action (widget_class, "figure.zoom-out", NULL, zoom_action);
  gtk_widget_class_install_action (widget_class, "figure.reset", NULL, reset_action);
  gtk_widget_class_install_action (widget_class, "figure.pan", "(ii)", pan_action);

  for (gsize i = 0; i < G_N_ELEMENTS (bindings); i++)
    for (const guint *key = bindings[i].keys; *key != 0; key++)
      {
        gtk_widget_class_add_binding_action (widget_class, *key, 0, bindings[i].action, NULL);
        gtk_widget_class_add_binding_action (widget_class, *key, GDK_CONTROL_MASK,
                                             bindings[i].action, NULL);
      }
  for (gsize i = 0; i < G_N_ELEMENTS (arrows); i++)
    gtk_widget_class_add_binding_action (widget_class, arrows[i].key, 0, "figure.pan", "(ii)",
                                         arrows[i].right, arrows[i].up);
}

static gboolean
is_dragging_box (AssayFigureView *self)
{
  return self->gesture == ASSAY_GESTURE_BOX || self->gesture == ASSAY_GESTURE_BRUSH;
}

static void
motion_cb (AssayFigureView *self, double x, double y)
{
  if (x == self->pointer.x && y == self->pointer.y)
    return;
  self->pointer = (AssayPoint){ x, y };
  assay_figure_view_update_readout (self);
}

static void
leave_cb (AssayFigureView *self)
{
  if (self->gesture == ASSAY_GESTURE_NONE)
    motion_cb (self, NAN, NAN);
}

static gboolean
scroll_cb (AssayFigureView *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  AssayScene *scene = assay_loader_get_scene (self->loader);

  if (scene == NULL || is_dragging_box (self))
    return GDK_EVENT_PROPAGATE;

  assay_scene_zoom (scene, assay_scene_find_grip (scene, self->pointer), self->pointer,
                    pow (WHEEL_ZOOM, -assay_scroll_count_steps (controller, dy)));
  assay_figure_view_refresh (self);
  return GDK_EVENT_STOP;
}

static void
pressed_cb (AssayFigureView *self, int n_presses)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (n_presses == 2 && !assay_figure_view_is_selecting (self))
    reset_action (GTK_WIDGET (self), NULL, NULL);
}

/* FALSE if there is nothing to move at that place. */
static gboolean
take_grip (AssayFigureView *self, AssayPoint place, gboolean is_brush)
{
  const AssayScene *scene = assay_loader_get_scene (self->loader);

  self->grip = scene == NULL ? (AssayGrip){ 0 }
               : is_brush    ? assay_scene_find_brush_grip (scene, place)
                             : assay_scene_find_grip (scene, place);
  self->gesture_place = place;
  return self->grip.x || self->grip.y;
}

static void
follow_gesture (AssayFigureView *self, AssayPoint place)
{
  const AssayPoint offset = { place.x - self->gesture_place.x, place.y - self->gesture_place.y };

  assay_scene_pan (assay_loader_get_scene (self->loader), self->grip, offset);
  self->gesture_place = place;
}

static void
drag_begin_cb (AssayFigureView *self, double x, double y, GtkGestureSingle *drag)
{
  const GdkModifierType held =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (drag));
  const guint button = gtk_gesture_single_get_current_button (drag);
  const gboolean is_main = button != GDK_BUTTON_SECONDARY && button != GDK_BUTTON_MIDDLE;
  const gboolean is_box = (held & GDK_SHIFT_MASK) != 0 || button == GDK_BUTTON_SECONDARY;
  const gboolean is_brush =
      is_main && assay_figure_view_can_select (self)
      && ((held & GDK_CONTROL_MASK) != 0 || (!is_box && assay_figure_view_is_selecting (self)));

  gtk_widget_grab_focus (GTK_WIDGET (self));
  self->pointer = (AssayPoint){ x, y };
  self->outlined = (AssayRect){ 0 };
  self->drag_start = self->pointer;
  self->held = held;
  self->is_click = is_main;
  if (take_grip (self, self->pointer, is_brush))
    self->gesture = is_brush ? ASSAY_GESTURE_BRUSH : is_box ? ASSAY_GESTURE_BOX : ASSAY_GESTURE_PAN;
}

static void
drag_update_cb (AssayFigureView *self, double dx, double dy)
{
  self->pointer = (AssayPoint){ self->drag_start.x + dx, self->drag_start.y + dy };
  self->is_click &= hypot (dx, dy) < SMALLEST_BOX;
  if (self->gesture == ASSAY_GESTURE_PAN)
    {
      follow_gesture (self, self->pointer);
      assay_figure_view_refresh (self);
    }
  else
    assay_figure_view_update_readout (self);
}

static void
drag_end_cb (AssayFigureView *self)
{
  if (self->gesture == ASSAY_GESTURE_PINCH || self->overlay == NULL)
    return;
  if (self->gesture == ASSAY_GESTURE_BOX
      && MIN (self->outlined.width, self->outlined.height) >= SMALLEST_BOX)
    assay_scene_zoom_to_box (assay_loader_get_scene (self->loader), self->grip, self->outlined);
  if (self->is_click)
    assay_figure_view_click (self, self->pointer, self->held);
  else if (self->gesture == ASSAY_GESTURE_BRUSH)
    assay_figure_view_brush (
        self,
        assay_scene_brush_box (assay_loader_get_scene (self->loader), self->grip, self->outlined),
        assay_rows_change_for_keys (self->held));
  self->gesture = ASSAY_GESTURE_NONE;
  assay_figure_view_refresh (self);
}

static void
cancel_cb (AssayFigureView *self)
{
  self->is_click = FALSE;
  self->gesture = ASSAY_GESTURE_NONE;
  assay_figure_view_update_readout (self);
}

/* A second finger cancels the drag, and may have begun a pinch already. */
static void
drag_cancel_cb (AssayFigureView *self)
{
  if (self->gesture != ASSAY_GESTURE_PINCH)
    cancel_cb (self);
}

static gboolean
key_pressed_cb (AssayFigureView *self, guint key)
{
  if (key != GDK_KEY_Escape || !is_dragging_box (self))
    return GDK_EVENT_PROPAGATE;
  cancel_cb (self);
  return GDK_EVENT_STOP;
}

static void
pinch_begin_cb (AssayFigureView *self, GdkEventSequence *sequence, GtkGesture *pinch)
{
  AssayPoint centre;

  self->pinch_scale = 1;
  if (gtk_gesture_get_bounding_box_center (pinch, &centre.x, &centre.y)
      && take_grip (self, centre, FALSE))
    self->gesture = ASSAY_GESTURE_PINCH;
}

static void
pinch_cb (AssayFigureView *self, double scale, GtkGesture *pinch)
{
  AssayPoint centre;

  if (self->gesture != ASSAY_GESTURE_PINCH || !(scale > 0)
      || !gtk_gesture_get_bounding_box_center (pinch, &centre.x, &centre.y))
    return;

  follow_gesture (self, centre);
  assay_scene_zoom (assay_loader_get_scene (self->loader), self->grip, centre,
                    scale / self->pinch_scale);
  self->pinch_scale = scale;
  assay_figure_view_refresh (self);
}

void
assay_figure_view_add_gestures (AssayFigureView *self)
{
  static const AssayGestures handlers = {
    .motion = G_CALLBACK (motion_cb),
    .leave = G_CALLBACK (leave_cb),
    .scroll = G_CALLBACK (scroll_cb),
    .pressed = G_CALLBACK (pressed_cb),
    .drag_begin = G_CALLBACK (drag_begin_cb),
    .drag_update = G_CALLBACK (drag_update_cb),
    .drag_end = G_CALLBACK (drag_end_cb),
    .drag_cancel = G_CALLBACK (drag_cancel_cb),
    .pinch_begin = G_CALLBACK (pinch_begin_cb),
    .pinch = G_CALLBACK (pinch_cb),
    .pinch_end = G_CALLBACK (cancel_cb),
  };
  GtkEventController *keys = gtk_event_controller_key_new ();

  assay_widget_add_gestures (self->canvas, &handlers, self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (key_pressed_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}
