#include "data/image/metadata.h"

#define EXIF_ENTRY_BYTES 12
#define EXIF_ORIENTATION 274

static void
clear_page (gpointer data)
{
  AssayPageFacts *facts = data;

  g_bytes_unref (facts->profile);
  g_free (facts->description);
}

AssayMetadata *
assay_metadata_new (void)
{
  AssayMetadata *self = g_atomic_rc_box_new0 (AssayMetadata);

  self->pages = g_array_new (FALSE, TRUE, sizeof (AssayPageFacts));
  g_array_set_clear_func (self->pages, clear_page);
  return self;
}

AssayMetadata *
assay_metadata_ref (AssayMetadata *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
metadata_clear (gpointer data)
{
  AssayMetadata *self = data;

  g_bytes_unref (self->png_chunks);
  g_bytes_unref (self->exif);
  g_array_unref (self->pages);
}

void
assay_metadata_unref (AssayMetadata *self)
{
  g_atomic_rc_box_release_full (self, metadata_clear);
}

AssayPageFacts *
assay_metadata_add_page (AssayMetadata *self)
{
  g_array_set_size (self->pages, self->pages->len + 1);
  return &g_array_index (self->pages, AssayPageFacts, self->pages->len - 1);
}

const AssayPageFacts *
assay_metadata_get_page (const AssayMetadata *self, guint index)
{
  static const AssayPageFacts blank;

  return index < self->pages->len ? &g_array_index (self->pages, AssayPageFacts, index) : &blank;
}

/* 0 beyond the end. */
static gsize
read_exif_number (const guint8 *exif, gsize size, gsize offset, guint bytes)
{
  gsize number = 0;

  for (guint i = 0; i < bytes && offset + bytes <= size; i++)
    number = number << 8 | exif[offset + (exif[0] == 'M' ? i : bytes - 1 - i)];
  return number;
}

guint
assay_exif_find_orientation (const guint8 *exif, gsize size)
{
  const gsize directory = read_exif_number (exif, size, 4, 4);
  const gsize entries = read_exif_number (exif, size, directory, 2);

  for (gsize i = 0, entry = directory + 2; i < entries; i++, entry += EXIF_ENTRY_BYTES)
    if (read_exif_number (exif, size, entry, 2) == EXIF_ORIENTATION)
      {
        const gsize orientation = read_exif_number (exif, size, entry + 8, 2);

        return orientation <= 8 ? orientation : 0;
      }
  return 0;
}
