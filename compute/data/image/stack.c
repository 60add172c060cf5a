#include "data/image/metadata.h"

struct AssayStack
{
  GPtrArray *pages;
  AssayMetadata *metadata;
};

AssayStack *
assay_stack_new (const AssayStack *like)
{
  AssayStack *self = g_atomic_rc_box_new (AssayStack);

  self->pages = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_image_unref);
  self->metadata = like != NULL ? assay_metadata_ref (like->metadata) : assay_metadata_new ();
  return self;
}

AssayStack *
assay_stack_ref (const AssayStack *self)
{
  return g_atomic_rc_box_acquire ((AssayStack *) self);
}

static void
stack_clear (gpointer data)
{
  AssayStack *self = data;

  g_ptr_array_unref (self->pages);
  assay_metadata_unref (self->metadata);
}

void
assay_stack_unref (AssayStack *self)
{
  g_atomic_rc_box_release_full (self, stack_clear);
}

void
assay_stack_add (AssayStack *self, AssayImage *page)
{
  g_ptr_array_add (self->pages, page);
}

guint
assay_stack_get_n_pages (const AssayStack *self)
{
  return self->pages->len;
}

const AssayImage *
assay_stack_get_page (const AssayStack *self, guint index)
{
  g_return_val_if_fail (index < self->pages->len, NULL);
  return self->pages->pdata[index];
}

guint64
assay_stack_count_pixels (const AssayStack *self)
{
  guint64 pixels = 0;

  for (guint i = 0; i < self->pages->len; i++)
    pixels += assay_shape_pixels (assay_image_get_shape (self->pages->pdata[i]));
  return pixels;
}

guint64
assay_stack_count_bytes (const AssayStack *self)
{
  guint64 bytes = 0;

  for (guint i = 0; i < self->pages->len; i++)
    {
      const AssayImageShape *shape = assay_image_get_shape (self->pages->pdata[i]);

      bytes += assay_shape_row_bytes (shape) * shape->height;
    }
  return bytes;
}

AssayImageFormat
assay_stack_get_format (const AssayStack *self)
{
  return self->pages->len > 1 ? ASSAY_IMAGE_TIFF : self->metadata->format;
}

AssayMetadata *
assay_stack_get_metadata (const AssayStack *self)
{
  return self->metadata;
}
