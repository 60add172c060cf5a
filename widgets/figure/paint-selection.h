#pragma once

#include "figure/painter.h"
#include "figure/scene.h"

/* Pales what has been painted of a panel, and lights up the selected rows of these layers. */
void assay_paint_selection (const AssayPainter *painter, const AssayProjection *projection,
                            const AssaySceneLayer *items, guint n);
