/* An image before and after, made ready for drawing. Immutable and reference-counted. */
#pragma once

#include "levels.h"
#include "pyramid.h"

typedef struct
{
  AssayImageShape shape;
  AssayPyramid *before;
  AssayPyramid *after, *changes; /* NULL if there is only the one image. */
  AssayLevels measured;          /* Of the last image, which has the less noise. */
} AssayComparison;

/* `after` is NULL, or has the shape of `before`. What `earlier`, which may be NULL, has made for
 * `before` is shared. This reads both images in full: keep it off the main thread. */
AssayComparison *assay_comparison_new (const AssayImage *before, const AssayImage *after,
                                       const AssayComparison *earlier, AssayJob *job,
                                       GError **error);
AssayComparison *assay_comparison_ref (const AssayComparison *self);
void assay_comparison_unref (AssayComparison *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayComparison, assay_comparison_unref)
