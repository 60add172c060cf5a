/* An image: a grid of pixels, each 1 to 4 integer samples. A stack is the pages of one file, with
 * what the file says about them. Both are reference-counted, and immutable once they are shared. */
#pragma once

#include <glib.h>

#include "data/image/shape.h"

typedef struct AssayImage AssayImage;
typedef struct AssayStack AssayStack;

/* Of one page. */
#define ASSAY_IMAGE_MAX_PIXELS ((guint64) 2000000000)
#define ASSAY_IMAGE_MAX_SIDE ((guint) 1 << 24)

/* The formats that are written. */
typedef enum
{
  ASSAY_IMAGE_PNG,
  ASSAY_IMAGE_TIFF,
} AssayImageFormat;

/* Fails past the limits above. */
gboolean assay_image_check_shape (const AssayImageShape *shape, GError **error);

/* Its samples are not cleared. Fails past the limit on pixels, or if memory will not hold them. */
AssayImage *assay_image_new (const AssayImageShape *shape, GError **error);
AssayImage *assay_image_ref (const AssayImage *self);
void assay_image_unref (AssayImage *self);

const AssayImageShape *assay_image_get_shape (const AssayImage *self);
gconstpointer assay_image_peek (const AssayImage *self);

/* For its maker, until it is shared. */
gpointer assay_image_get_samples (AssayImage *self);

/* An empty stack. It carries over the colour profile, resolution and text of `like`, if given. */
AssayStack *assay_stack_new (const AssayStack *like);
AssayStack *assay_stack_ref (const AssayStack *self);
void assay_stack_unref (AssayStack *self);

/* Takes over the reference to `page`. */
void assay_stack_add (AssayStack *self, AssayImage *page);

guint assay_stack_get_n_pages (const AssayStack *self);
const AssayImage *assay_stack_get_page (const AssayStack *self, guint index);

/* Of all its pages, which may differ in shape. */
guint64 assay_stack_count_pixels (const AssayStack *self);
guint64 assay_stack_count_bytes (const AssayStack *self);

/* The format that keeps all of it: TIFF if it came from one or has several pages, else PNG. */
AssayImageFormat assay_stack_get_format (const AssayStack *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayImage, assay_image_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayStack, assay_stack_unref)
