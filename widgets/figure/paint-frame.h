/* Painting what surrounds a panel's data. */
#pragma once

#include "figure/layout.h"
#include "figure/painter.h"

/* Goes under the data. */
void assay_paint_grid (const AssayPainter *painter, const AssayPanelLayout *panel);

/* The border, axes, title and colour bar. */
void assay_paint_frame (const AssayPainter *painter, const AssayPanelLayout *panel);
