#pragma once

#include "figure/detail.h"

#define ASSAY_BAND_ALPHA 0.2

/* These fill in the detail's picture, for its request. */
gboolean assay_detail_draw_dense (AssayDetail *self, const AssayLayer *layer,
                                  GCancellable *cancellable, GError **error);
gboolean assay_detail_draw_raster (AssayDetail *self, const AssayRaster *raster,
                                   GCancellable *cancellable, GError **error);
