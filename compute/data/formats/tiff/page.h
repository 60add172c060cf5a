/* The page of a TIFF that its handle is at. */
#pragma once

#include "data/formats/tiff/handle.h"
#include "data/image/image.h"

typedef struct
{
  AssayImageShape shape; /* As it is read: bits are widened, and a palette is looked up. */
  guint samples, bits;   /* Of a pixel and a sample in the file. */
  gboolean planar, inverted, is_signed;
  const guint16 *palette[3]; /* libtiff's, or NULL. */
  guint palette_shift;
} AssayTiffLayout;

/* Fails, with the reason, for a page that is not read. */
gboolean assay_tiff_find_layout (AssayTiffHandle *handle, AssayTiffLayout *layout, GError **error);

/* Advances the job by one for each pixel. */
AssayImage *assay_tiff_read_pixels (AssayTiffHandle *handle, const AssayTiffLayout *layout,
                                    AssayJob *job, GError **error);
