/* The actions, and their keys. */
#include "image-canvas-private.h"

/* For each press of an arrow key: of the pane, and of the divider's range. */
#define PAN_STEP 0.15
#define DIVIDER_STEP 0.05

static AssayImageViewport *
get_viewport (GtkWidget *widget)
{
  return &ASSAY_IMAGE_CANVAS (widget)->composition.viewport;
}

static void
zoom_to (GtkWidget *widget, double zoom)
{
  AssayImageViewport *viewport = get_viewport (widget);

  if (zoom > 0)
    assay_image_viewport_zoom_at (viewport, zoom, viewport->x.pane / 2.0, viewport->y.pane / 2.0);
  else
    assay_image_viewport_fit (viewport);
  assay_image_canvas_refresh (ASSAY_IMAGE_CANVAS (widget));
}

static void
zoom_action (GtkWidget *widget, const char *name, GVariant *zoom)
{
  zoom_to (widget, g_variant_get_double (zoom));
}

static void
step_action (GtkWidget *widget, const char *name, GVariant *direction)
{
  zoom_to (widget,
           assay_image_viewport_next_zoom (get_viewport (widget), g_variant_get_int32 (direction)));
}

/* "canvas.nudge" moves by one pixel of the image, so that the keyboard can read any value. */
static void
pan_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AssayImageCanvas *self = ASSAY_IMAGE_CANVAS (widget);
  AssayImageViewport *viewport = get_viewport (widget);
  const gboolean nudging = g_str_equal (name, "canvas.nudge");
  int right, down;

  g_variant_get (parameter, "(ii)", &right, &down);
  assay_image_viewport_pan (viewport,
                            -right * (nudging ? viewport->zoom : PAN_STEP * viewport->x.pane),
                            -down * (nudging ? viewport->zoom : PAN_STEP * viewport->y.pane));
  self->at_centre |= nudging;
  assay_image_canvas_refresh (self);
}

static void
divider_action (GtkWidget *widget, const char *name, GVariant *steps)
{
  AssayImageCanvas *self = ASSAY_IMAGE_CANVAS (widget);
  const double place = self->composition.divider + g_variant_get_int32 (steps) * DIVIDER_STEP;

  self->composition.divider = CLAMP (place, 0, 1);
  assay_image_canvas_refresh (self);
}

static void
bind_zoom_keys (GtkWidgetClass *widget_class)
{
  static const struct
  {
    guint key;
    int direction;
  } steps[] = {
    { GDK_KEY_plus, 1 },   { GDK_KEY_equal, 1 },        { GDK_KEY_KP_Add, 1 },
    { GDK_KEY_minus, -1 }, { GDK_KEY_KP_Subtract, -1 },
  };
  static const guint digits[] = { 0, 1, 2, 4, 8 };

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    {
      gtk_widget_class_add_binding_action (widget_class, steps[i].key, 0, "canvas.step", "i",
                                           steps[i].direction);
      gtk_widget_class_add_binding_action (widget_class, steps[i].key, GDK_CONTROL_MASK,
                                           "canvas.step", "i", steps[i].direction);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (digits); i++)
    {
      gtk_widget_class_add_binding_action (widget_class, GDK_KEY_0 + digits[i], 0, "canvas.zoom",
                                           "d", (double) digits[i]);
      gtk_widget_class_add_binding_action (widget_class, GDK_KEY_KP_0 + digits[i], 0, "canvas.zoom",
                                           "d", (double) digits[i]);
    }
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_0, GDK_CONTROL_MASK, "canvas.zoom",
                                       "d", 0.0);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Home, 0, "canvas.zoom", "d", 0.0);
}

void
assay_image_canvas_install_actions (GtkWidgetClass *widget_class)
{
  static const struct
  {
    guint key;
    int right, down;
  } arrows[] = {
    { GDK_KEY_Left, -1, 0 },
    { GDK_KEY_Right, 1, 0 },
    { GDK_KEY_Up, 0, -1 },
    { GDK_KEY_Down, 0, 1 },
  };

  gtk_widget_class_install_action (widget_class, "canvas.zoom", "d", zoom_action);
  gtk_widget_class_install_action (widget_class, "canvas.step", "i", step_action);
  gtk_widget_class_install_action (widget_class, "canvas.pan", "(ii)", pan_action);
  gtk_widget_class_install_action (widget_class, "canvas.nudge", "(ii)", pan_action);
  gtk_widget_class_install_action (widget_class, "canvas.move-divider", "i", divider_action);

  bind_zoom_keys (widget_class);
  for (gsize i = 0; i < G_N_ELEMENTS (arrows); i++)
    {
      gtk_widget_class_add_binding_action (widget_class, arrows[i].key, 0, "canvas.pan", "(ii)",
                                           arrows[i].right, arrows[i].down);
      gtk_widget_class_add_binding_action (widget_class, arrows[i].key, GDK_CONTROL_MASK,
                                           "canvas.nudge", "(ii)", arrows[i].right, arrows[i].down);
      if (arrows[i].right != 0)
        gtk_widget_class_add_binding_action (widget_class, arrows[i].key, GDK_SHIFT_MASK,
                                             "canvas.move-divider", "i", arrows[i].right);
    }
}
