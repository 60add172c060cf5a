/* Shared by image-canvas.c and its files for gestures and keys. */
#pragma once

#include "image-canvas.h"

struct _AssayImageCanvas
{
  GtkWidget parent_instance;

  AssayComposition composition;
  GdkTexture *frame; /* NULL when it must be painted anew. */

  double pointer_x, pointer_y; /* In the screen's pixels; NaN while it is elsewhere. */
  gboolean at_centre;          /* The keyboard points, rather than the pointer. */

  double drag_x, drag_y;       /* Where a drag began, in the widget's units. */
  double gesture_x, gesture_y; /* Where a drag or a pinch has come to, likewise. */
  double pinch_zoom;           /* At which a pinch began. */
  gboolean moving_divider;
};

void assay_image_canvas_add_gestures (AssayImageCanvas *self);
void assay_image_canvas_install_actions (GtkWidgetClass *widget_class);
