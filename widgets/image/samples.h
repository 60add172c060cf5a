/* Samples of either depth, counted from an image's or a row's first. */
#pragma once

#include "base/simd.h"
#include "data/image/image.h"

ASSAY_BODY guint
assay_sample_get (gconstpointer samples, guint depth, gsize index)
{
  return depth == 8 ? ((const guint8 *) samples)[index] : ((const guint16 *) samples)[index];
}

static inline gconstpointer
assay_image_peek_row (const AssayImage *image, gsize y)
{
  return (const guint8 *) assay_image_peek (image)
         + y * assay_shape_row_bytes (assay_image_get_shape (image));
}

static inline guint
assay_depth_full_scale (guint depth)
{
  return (1U << depth) - 1;
}
