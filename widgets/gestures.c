#include "gestures.h"

/* A touchpad scrolls in pixels; this many count as one step of a wheel. */
#define PIXELS_PER_STEP 24

void
assay_widget_add_gestures (GtkWidget *widget, const AssayGestures *handlers, gpointer owner)
{
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkEventController *scroll =
      gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL);
  GtkGesture *click = gtk_gesture_click_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();
  GtkGesture *pinch = gtk_gesture_zoom_new ();

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (drag), 0);
  g_signal_connect_swapped (motion, "enter", handlers->motion, owner);
  g_signal_connect_swapped (motion, "motion", handlers->motion, owner);
  g_signal_connect_swapped (motion, "leave", handlers->leave, owner);
  g_signal_connect_swapped (scroll, "scroll", handlers->scroll, owner);
  g_signal_connect_swapped (click, "pressed", handlers->pressed, owner);
  g_signal_connect_swapped (drag, "drag-begin", handlers->drag_begin, owner);
  g_signal_connect_swapped (drag, "drag-update", handlers->drag_update, owner);
  g_signal_connect_swapped (drag, "drag-end", handlers->drag_end, owner);
  g_signal_connect_swapped (pinch, "begin", handlers->pinch_begin, owner);
  g_signal_connect_swapped (pinch, "scale-changed", handlers->pinch, owner);
  if (handlers->drag_cancel != NULL)
    g_signal_connect_swapped (drag, "cancel", handlers->drag_cancel, owner);
  if (handlers->pinch_end != NULL)
    g_signal_connect_swapped (pinch, "end", handlers->pinch_end, owner);

  gtk_widget_add_controller (widget, motion);
  gtk_widget_add_controller (widget, scroll);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (click));
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (drag));
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (pinch));
}

double
assay_scroll_count_steps (GtkEventControllerScroll *controller, double distance)
{
  return gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_SURFACE
             ? distance / PIXELS_PER_STEP
             : distance;
}
