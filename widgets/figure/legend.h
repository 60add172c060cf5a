/* Legends stand above their panels, where they hide nothing, unless the style says otherwise. */
#pragma once

#include "figure/layout.h"
#include "figure/painter.h"

/* Whether one legend can serve all panels: no look has two meanings. */
gboolean assay_legend_can_be_shared (const AssayFigure *figure);

/* The legend of some panels, to be appended to `entries`. */
typedef struct
{
  GArray *entries;
  const AssayFigure *figure;
  guint first_panel, n_panels;
  PangoContext *fonts;
} AssayLegend;

/* In lines of at most `width` that end above `corner`. Returns their height. */
double assay_legend_arrange (const AssayLegend *self, AssayPoint corner, double width);

/* In the corner of `area` that the figure's style names. FALSE, with nothing appended, if it names
 * none or there is no room. */
gboolean assay_legend_arrange_inside (const AssayLegend *self, AssayRect area);

void assay_legend_paint (const GArray *entries, const AssayFigure *figure,
                         const AssayPainter *painter);
