#pragma once

#include "figure/detail.h"

#define ASSAY_BAND_ALPHA 0.2

/* In pixels: how far outside the area a marker still shows. */
#define ASSAY_MARKER_REACH 8

/* The colours of the rows that fell on a pixel, added up. */
typedef struct
{
  double red, green, blue, count;
} AssayTint;

static inline gboolean
assay_layer_is_tinted (const AssayLayer *layer)
{
  return layer->categories != NULL || layer->weights != NULL;
}

static inline AssayTint
assay_tint_from_colour (AssayColour colour)
{
  return (AssayTint){ colour >> 16, colour >> 8 & 0xff, colour & 0xff, 1 };
}

static inline AssayTint
assay_tint_pale (AssayTint own, AssayTint back, float weight)
{
  const double share = assay_weight_strength (weight);

  return (AssayTint){ share * own.red + (1 - share) * back.red,
                      share * own.green + (1 - share) * back.green,
                      share * own.blue + (1 - share) * back.blue, 1 };
}

static inline void
assay_tint_add (AssayTint *sum, AssayTint tint)
{
  *sum = (AssayTint){ sum->red + tint.red, sum->green + tint.green, sum->blue + tint.blue,
                      sum->count + tint.count };
}

/* Turns counts of points into pixels, in place. `tints` is NULL if all have one colour. */
void assay_counts_to_pixels (const AssayLayer *layer, const AssayTheme *theme, AssayTint *tints,
                             guint32 *counts, gsize n);

/* Fills in the detail's picture or its samples, from the rows in `only`, or all for NULL. */
gboolean assay_detail_count_points (AssayDetail *self, const AssayLayer *layer,
                                    const AssayRowSet *only, GCancellable *cancellable,
                                    GError **error);

/* These fill in the detail's picture, for its request. */
gboolean assay_detail_draw_dense (AssayDetail *self, const AssayLayer *layer,
                                  GCancellable *cancellable, GError **error);
gboolean assay_detail_draw_raster (AssayDetail *self, const AssayRaster *raster,
                                   GCancellable *cancellable, GError **error);
