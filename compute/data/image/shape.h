/* How an image's samples lie in memory: rows from the top with no padding, channels interleaved,
 * 16-bit samples in the host's byte order. */
#pragma once

#include <stddef.h>

typedef struct
{
  unsigned width, height;
  unsigned channels; /* Grey, grey and alpha, RGB, or RGB and alpha. */
  unsigned depth;    /* 8 or 16 bits. */
} AssayImageShape;

static inline size_t
assay_shape_pixel_bytes (const AssayImageShape *self)
{
  return (size_t) self->channels * self->depth / 8;
}

static inline size_t
assay_shape_row_bytes (const AssayImageShape *self)
{
  return self->width * assay_shape_pixel_bytes (self);
}

static inline size_t
assay_shape_pixels (const AssayImageShape *self)
{
  return (size_t) self->width * self->height;
}

/* The channels other than alpha. */
static inline unsigned
assay_shape_colours (const AssayImageShape *self)
{
  return self->channels < 3 ? 1 : 3;
}
