/* Making one figure of several, as those of groups or of runs. */
#pragma once

#include "engine/figure.h"

/* Whether their panels and axes mean the same, so that they can be drawn over each other. */
gboolean assay_figures_have_same_frame (const AssayFigure *a, const AssayFigure *b);

/* Gives the empty `self` the frame that they share, with room for all of them and no layers.
 * Returns the number of panels. */
guint assay_figure_join_frames (AssayFigure *self, const AssayFigure *const *figures, guint n);

/* Draws the groups' figures as one in the empty `self`. Returns how many had room, or 0 to leave
 * `self` empty and have them tiled. */
typedef guint (*AssayFigureJoinFunc) (AssayFigure *self, const AssayFigure *const *figures,
                                      const char *const *groups, guint n);

/* An analysis's own way to join a figure, and what that needs to know of each group's. */
typedef struct
{
  AssayFigureJoinFunc join;
  gpointer data;
  GDestroyNotify free_data;
} AssayFigureJoiner;

/* Takes over the data. The joiner of a figure that was given none is all NULL. */
void assay_figure_set_joiner (AssayFigure *self, const AssayFigureJoiner *joiner);
const AssayFigureJoiner *assay_figure_get_joiner (const AssayFigure *self);

/* More panels would be too small to read. */
#define ASSAY_MOST_JOINED_PANELS 36

/* Sets them side by side in the empty `self`, under these titles. Returns how many had room. */
guint assay_figure_tile (AssayFigure *self, const AssayFigure *const *figures,
                         const char *const *titles, guint n_figures);
