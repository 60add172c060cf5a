/* A pyramid: an image, and copies of it halved again and again, so that drawing any view reads
 * about as many pixels as it shows. Immutable and reference-counted. */
#pragma once

#include "data/image/image.h"
#include "engine/job.h"

typedef enum
{
  ASSAY_PYRAMID_PICTURE, /* Means. A colour counts as much as it is opaque. */
  ASSAY_PYRAMID_MARKS,   /* Of 8-bit grey. Means are rounded up, so that no mark fades away. */
} AssayPyramidKind;

#define ASSAY_PYRAMID_MAX_LEVELS 33

typedef struct
{
  AssayPyramidKind kind;
  guint n_levels;
  AssayImage *levels[ASSAY_PYRAMID_MAX_LEVELS]; /* From the image itself down to one pixel. */
} AssayPyramid;

AssayPyramid *assay_pyramid_new (const AssayImage *image, AssayPyramidKind kind, AssayJob *job,
                                 GError **error);
AssayPyramid *assay_pyramid_ref (const AssayPyramid *self);
void assay_pyramid_unref (AssayPyramid *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayPyramid, assay_pyramid_unref)
