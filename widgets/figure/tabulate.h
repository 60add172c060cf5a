/* The table behind a layer: what it plots, under the titles of its axes. */
#pragma once

#include "data/table.h"
#include "figure/detail.h"

/* Whether the layer plots anything. */
gboolean assay_layer_has_table (const AssayLayer *layer);

/* A few words that tell it from the figure's other layers. */
char *assay_layer_describe (const AssayFigure *figure, guint panel, const AssayLayer *layer);

/* A row for each point that has a place, led by its row of the file if the layer knows that. A
 * raster gives the cells of `detail`, which others do not need. Keep it off the main thread. */
AssayTable *assay_layer_tabulate (const AssayFigure *figure, guint panel, const AssayLayer *layer,
                                  const AssayDetail *detail, GError **error);
