/* Legends stand above their panels, where they hide nothing. */
#pragma once

#include "figure/layout.h"
#include "figure/painter.h"

/* Whether one legend can serve all panels: no look has two meanings. */
gboolean assay_legend_can_be_shared (const AssayFigure *figure);

/* Appends the entries of `n_panels` panels from `first_panel` on, in lines of at most `width` that
 * end above `corner`. Returns their height. */
double assay_legend_arrange (GArray *entries, const AssayFigure *figure, guint first_panel,
                             guint n_panels, PangoContext *fonts, AssayPoint corner, double width);

void assay_legend_paint (const GArray *entries, const AssayPainter *painter);
