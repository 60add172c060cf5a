/* Images in the words that the window shows. */
#pragma once

#include "comparison.h"

/* "451 × 300 pixels, RGB, 8 bits" */
char *assay_shape_describe (const AssayImageShape *shape);

/* A pixel's place, counted from 0 at the top left, and its samples before and after. */
char *assay_comparison_describe_pixel (const AssayComparison *self, guint x, guint y);

/* "800%", with a decimal below a tenth. */
char *assay_zoom_describe (double zoom);
