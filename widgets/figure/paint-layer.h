/* Painting what is inside a panel. The caller clips to its area. */
#pragma once

#include "figure/detail.h"
#include "figure/painter.h"

/* Paints `picture`, and `fallback` wherever that does not reach. Either may be NULL. */
void assay_paint_pictures (const AssayPainter *painter, const AssayProjection *projection,
                           const AssayPicture *picture, const AssayPicture *fallback);

void assay_paint_samples (const AssayPainter *painter, const AssayProjection *projection,
                          const AssayLayer *layer, const GArray *samples);

/* The texts beside a layer's points, as many as have room. */
void assay_paint_point_labels (const AssayPainter *painter, const AssayProjection *projection,
                               const AssayLayer *layer, const GArray *samples);

void assay_paint_mark (const AssayPainter *painter, const AssayProjection *projection,
                       const AssayLayer *layer);

/* Says that a panel has nothing to show. */
void assay_paint_empty_note (const AssayPainter *painter, AssayRect area);

/* What stands for the layer, or for one of its categories, in a legend. */
void assay_paint_swatch (const AssayPainter *painter, const AssayLayer *layer, guint category,
                         AssayRect area);
