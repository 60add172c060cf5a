/* Making one figure of several, as those of groups or of runs. */
#pragma once

#include "engine/figure.h"

/* Whether their panels and axes mean the same, so that they can be drawn over each other. */
gboolean assay_figures_have_same_frame (const AssayFigure *a, const AssayFigure *b);

/* Gives the empty `self` the frame that they share, with room for all of them and no layers.
 * Returns the number of panels. */
guint assay_figure_join_frames (AssayFigure *self, const AssayFigure *const *figures, guint n);

/* Sets them side by side in the empty `self`, under these titles. Returns how many had room. */
guint assay_figure_tile (AssayFigure *self, const AssayFigure *const *figures,
                         const char *const *titles, guint n_figures);
