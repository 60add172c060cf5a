/* Draws a composition, and lets the pointer and the keys pan it, zoom it and move its divider.
 *
 * Actions: "canvas.zoom" (d), to that zoom, or to fit for 0; "canvas.step" (i), in or out.
 * Signal: "changed" (), when what is in view or the pixel pointed at may have changed. */
#pragma once

#include <gtk/gtk.h>

#include "image/composition.h"

#define ASSAY_TYPE_IMAGE_CANVAS (assay_image_canvas_get_type ())
G_DECLARE_FINAL_TYPE (AssayImageCanvas, assay_image_canvas, ASSAY, IMAGE_CANVAS, GtkWidget)

/* The canvas owns it and its comparison, and sets its size and theme. Change the rest at will, then
 * call assay_image_canvas_refresh(). */
AssayComposition *assay_image_canvas_get_composition (AssayImageCanvas *self);
void assay_image_canvas_refresh (AssayImageCanvas *self);

/* FALSE if no pixel is pointed at. */
gboolean assay_image_canvas_get_pointed (AssayImageCanvas *self, guint *x, guint *y);
