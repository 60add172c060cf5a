/* The pointer, the wheel and the fingers on something that can be panned and zoomed. */
#pragma once

#include <gtk/gtk.h>

/* Handlers of the controllers' signals, which get the owner first and the controller last. Drags
 * are of any button. */
typedef struct
{
  GCallback motion, leave, scroll, pressed;
  GCallback drag_begin, drag_update, drag_end;
  GCallback pinch_begin, pinch;
  GCallback drag_cancel, pinch_end; /* These two may be NULL. */
} AssayGestures;

void assay_widget_add_gestures (GtkWidget *widget, const AssayGestures *handlers, gpointer owner);

/* A scroll's distance in steps of a wheel, also where it comes from a touchpad. */
double assay_scroll_count_steps (GtkEventControllerScroll *controller, double distance);
