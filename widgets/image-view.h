/* Shows an image, or one before and after an analysis, with its tools, the values under the pointer
 * and the timing overlay. Each page is made ready in the background; until then the last one stays.
 */
#pragma once

#include <gtk/gtk.h>

#include "engine/result.h"
#include "image/composition.h"

#define ASSAY_TYPE_IMAGE_VIEW (assay_image_view_get_type ())
G_DECLARE_FINAL_TYPE (AssayImageView, assay_image_view, ASSAY, IMAGE_VIEW, GtkBox)

/* `original` is what was opened, or NULL for nothing. `image` is what became of it, or NULL to show
 * it alone. The page and the black and white points stay as long as the original does; the zoom
 * stays as long as the size does. */
void assay_image_view_set_images (AssayImageView *self, const AssayStack *original,
                                  const AssayNamedImage *image);

void assay_image_view_set_mode (AssayImageView *self, AssayImageMode mode);

/* Shows this result's timings, or none for NULL. */
void assay_image_view_set_timings (AssayImageView *self, const AssayResult *result);

/* Whether what was last set is still being made ready. */
gboolean assay_image_view_is_busy (AssayImageView *self);
