/* Drawing the same figure of several runs over each other. This reads all their points, so keep it
 * off the main thread. */
#pragma once

#include "engine/figure.h"

typedef struct
{
  const AssayFigure *figure;
  const char *label;
  guint colour;
} AssayOverlayPart;

/* Whether it stays readable in a single colour: rasters, categories and many series do not. */
gboolean assay_figure_can_be_overlaid (const AssayFigure *figure);

/* Fills the empty `self`. The parts must have the same frame. */
void assay_figure_overlay (AssayFigure *self, const AssayOverlayPart *parts, guint n);

/* If the parts put the rows of the data at the same places in this panel, adds those points once,
 * and gives TRUE. Rows that only some of them have are among the points. */
gboolean assay_figure_add_shared_points (AssayFigure *self, guint panel,
                                         const AssayOverlayPart *parts, guint n);

/* Runs centre their data differently, so equal numbers may differ by rounding. */
gboolean assay_places_agree (double a, double b);
