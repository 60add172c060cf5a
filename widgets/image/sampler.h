/* Reads a pyramid at the pixels of a pane, a row at a time. Enlarged pixels are copied, never
 * blended. A reduced image gives the mean over what each pixel covers, taken from the level that
 * has one to two pixels for each of the pane's. */
#pragma once

#include "image-viewport.h"
#include "pyramid.h"

typedef struct AssaySampler AssaySampler;

/* A pixel's samples, in the image's order and depth. Those past its channels mean nothing. */
typedef int AssayPixel __attribute__ ((vector_size (16)));

/* For the pane's columns from `first` up to `end`, of which there must be some. These, and the rows
 * that are read, lie within the image's spans. */
AssaySampler *assay_sampler_new (const AssayPyramid *pyramid, const AssayImageViewport *viewport,
                                 int first, int end);
void assay_sampler_free (AssaySampler *self);

/* The pixels last until the next call. */
const AssayPixel *assay_sampler_read (AssaySampler *self, int y);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssaySampler, assay_sampler_free)
