/* One legend serves the whole figure. It stands above the panels, where it hides nothing. */
#pragma once

#include "figure/layout.h"
#include "figure/painter.h"

/* Fills `entries` with lines that start at (0, 0), and returns their height. */
double assay_legend_arrange (GArray *entries, const AssayFigure *figure, PangoContext *fonts,
                             double width);
void assay_legend_paint (const GArray *entries, const AssayPainter *painter);
