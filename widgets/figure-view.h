/* Shows a figure, with zoom, pan, a read-out under the pointer, and the timing overlay.
 *
 * Signal: "selected", as a table view's, once it has been given a selection. */
#pragma once

#include <gtk/gtk.h>

#include "data/row-set.h"
#include "engine/result.h"
#include "figure/figure-export.h"

#define ASSAY_TYPE_FIGURE_VIEW (assay_figure_view_get_type ())
G_DECLARE_FINAL_TYPE (AssayFigureView, assay_figure_view, ASSAY, FIGURE_VIEW, GtkWidget)

/* May be NULL. The zoom is kept if the new figure has the name and the raster extent or x range of
 * the old one, so that changing an option moves the picture in place. */
void assay_figure_view_set_figure (AssayFigureView *self, const AssayFigure *figure);

/* Figures follow the AssaySettings that `styles` has under their names (figure/style.h). Call it
 * again whenever those may have changed. May be NULL. */
void assay_figure_view_set_styles (AssayFigureView *self, GHashTable *styles);
GHashTable *assay_figure_view_get_styles (AssayFigureView *self);

/* Lights these rows up, or none for NULL, and lets the user select others. */
void assay_figure_view_set_selection (AssayFigureView *self, const AssayRowSet *selection);

/* Shows this result's timings on the figure, or none for NULL. */
void assay_figure_view_set_timings (AssayFigureView *self, const AssayResult *result);

/* A copy of what is in view, for export, or NULL before the figure is first shown. Free it with
 * g_free(). */
AssayViewport *assay_figure_view_dup_viewport (AssayFigureView *self);

/* Whether some of what is shown is still being computed. */
gboolean assay_figure_view_is_busy (AssayFigureView *self);
