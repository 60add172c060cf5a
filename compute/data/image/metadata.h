/* What a file says about its pixels, for the readers that find it and the writers that pass it on.
 * A stack shares it with the stacks that are made like it. */
#pragma once

#include "data/image/image.h"

/* As TIFF numbers them. */
typedef enum
{
  ASSAY_RESOLUTION_ASPECT = 1,
  ASSAY_RESOLUTION_INCH,
  ASSAY_RESOLUTION_CENTIMETRE,
} AssayResolutionUnit;

/* What is not known is 0 or NULL. */
typedef struct
{
  GBytes *profile;     /* ICC. */
  char *description;   /* In any encoding. */
  double x_resolution; /* Pixels in a unit. */
  double y_resolution;
  AssayResolutionUnit unit;
  guint orientation;      /* As TIFF and EXIF number it; never applied to the samples. */
  gboolean premultiplied; /* The colours have been multiplied by alpha. */
  gboolean is_signed;     /* The file's samples are less by half the range. */
} AssayPageFacts;

typedef struct
{
  AssayImageFormat format;
  GBytes *png_chunks; /* Those of a PNG that are carried over: whole, one after another. */
  GBytes *exif;       /* Of a JPEG, from its TIFF header on. */
  GArray *pages;      /* AssayPageFacts */
} AssayMetadata;

AssayMetadata *assay_metadata_new (void);
AssayMetadata *assay_metadata_ref (AssayMetadata *self);
void assay_metadata_unref (AssayMetadata *self);

/* Blank facts, to be filled in before the next page is added. */
AssayPageFacts *assay_metadata_add_page (AssayMetadata *self);

/* Blank for a page that has none. */
const AssayPageFacts *assay_metadata_get_page (const AssayMetadata *self, guint index);

/* For its reader alone to change. */
AssayMetadata *assay_stack_get_metadata (const AssayStack *self);

/* The orientation in an EXIF block, or 0. */
guint assay_exif_find_orientation (const guint8 *exif, gsize size);
