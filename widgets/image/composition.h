/* How a comparison is laid out on the screen, and its pixels there. Lengths are in the screen's own
 * pixels. Drawing costs what the frame holds, whatever the size of the image. */
#pragma once

#include "comparison.h"
#include "image-viewport.h"

typedef enum
{
  ASSAY_IMAGE_DIVIDED, /* Before to the left of a divider, after to its right. */
  ASSAY_IMAGE_SIDE_BY_SIDE,
  ASSAY_IMAGE_CHANGES, /* The changed pixels, marked on a pale copy of the result. */
  ASSAY_N_IMAGE_MODES,
} AssayImageMode;

typedef struct
{
  AssayComparison *comparison;
  AssayImageMode mode; /* Has no effect on a single image. */
  int width, height;
  int scale;      /* The screen's pixels for one of the interface. */
  double divider; /* From 0 to 1, across the image as far as it is in view. */
  AssayLevels levels;
  gboolean dark;
  AssayImageViewport viewport; /* Of each pane. */
} AssayComposition;

/* Whether there are two images, and they are shown in this way. */
gboolean assay_composition_shows (const AssayComposition *self, AssayImageMode mode);

/* Brings the viewport in line with the comparison, the mode and the size. */
void assay_composition_lay_out (AssayComposition *self);

/* Where the pane that is at `x` begins. */
int assay_composition_find_pane (const AssayComposition *self, double x);

/* The first column that shows the image after. */
int assay_composition_get_divider (const AssayComposition *self);
void assay_composition_move_divider (AssayComposition *self, double x);

/* The colour of a changed pixel, as 0xAARRGGBB. */
guint32 assay_composition_get_mark (const AssayComposition *self);

/* Gives width × height pixels as 0xAARRGGBB, opaque on the image and 0 beside it. Free them with
 * g_free(). */
guint32 *assay_composition_paint (const AssayComposition *self);
