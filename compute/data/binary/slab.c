#include "data/binary/slab.h"

#include <glib/gi18n-lib.h>
#include <pthread.h>

#include "base/error.h"

/* Small enough to stay in a core's cache while its columns are picked out one by one. */
#define BLOCK_BYTES ((gsize) 256 << 10)

/* A wide table's blocks are larger, so that each column gets a cache line or two at a time. */
#define FEWEST_BLOCK_ROWS 16
#define LARGEST_BLOCK_BYTES ((gsize) 64 << 20)

typedef struct
{
  gsize block;
  GBytes *bytes;
} Slot;

struct AssaySlab
{
  AssayFile *file;
  guint64 offset;
  gsize rows, row_size, block_rows;

  AssayShareReader *reader;
  gsize skipped; /* Rows before those of a share. */

  AssayFetchFunc fetch;
  gpointer source;
  GDestroyNotify free_source;

  pthread_mutex_t lock; /* Guards the slots' contents. */
  Slot *slots;
  gsize n_slots;
};

AssaySlab *
assay_slab_new (AssayFile *file, guint64 offset, gsize rows, gsize row_size)
{
  AssaySlab *self = g_new0 (AssaySlab, 1);
  const gsize size = MAX (row_size, 1);

  self->file = assay_file_ref (file);
  self->offset = offset;
  self->rows = rows;
  self->row_size = row_size;
  self->block_rows =
      MAX (BLOCK_BYTES / size, CLAMP (LARGEST_BLOCK_BYTES / size, 1, FEWEST_BLOCK_ROWS));
  pthread_mutex_init (&self->lock, NULL);
  return self;
}

AssaySlab *
assay_slab_new_fetched (AssayFile *file, gsize rows, gsize row_size, AssayFetchFunc fetch,
                        gpointer source, GDestroyNotify free_source)
{
  AssaySlab *self = assay_slab_new (file, 0, rows, row_size);

  self->fetch = fetch;
  self->source = source;
  self->free_source = free_source;
  return self;
}

void
assay_slab_free (AssaySlab *self)
{
  for (gsize i = 0; i < self->n_slots; i++)
    g_clear_pointer (&self->slots[i].bytes, g_bytes_unref);
  if (self->free_source != NULL)
    self->free_source (self->source);
  g_free (self->slots);
  assay_file_unref (self->file);
  pthread_mutex_destroy (&self->lock);
  g_free (self);
}

void
assay_slab_narrow (AssaySlab *self, AssayShareReader *reader, gsize first, gsize rows)
{
  self->reader = reader;
  self->skipped = first;
  self->rows = rows;
}

gsize
assay_slab_get_row_size (const AssaySlab *self)
{
  return self->row_size;
}

gsize
assay_slab_get_block_rows (const AssaySlab *self)
{
  return self->block_rows;
}

gsize
assay_slab_count_blocks (const AssaySlab *self)
{
  return self->rows / self->block_rows + (self->rows % self->block_rows != 0);
}

void
assay_slab_set_cache (AssaySlab *self, gsize bytes)
{
  const gsize fit = bytes / MAX (MIN (self->block_rows, self->rows) * self->row_size, 1);

  self->n_slots = MIN (fit, assay_slab_count_blocks (self));
  self->slots = g_new0 (Slot, self->n_slots);
}

static GBytes *
fetch_rows (const AssaySlab *self, gsize first, gsize rows, GError **error)
{
  const gsize size = rows * self->row_size;
  const guint64 offset = self->offset + (self->skipped + first) * self->row_size;
  g_autofree guint8 *bytes = g_try_malloc (size + 1);
  gboolean ok;

  if (bytes == NULL)
    ok = assay_fail (error, ASSAY_ERROR_MEMORY, _ ("Not enough memory for a block of rows."));
  else if (self->fetch == NULL && self->reader == NULL)
    ok = assay_file_read (self->file, offset, size, bytes, error);
  else
    ok = assay_file_check_unchanged (self->file, error)
         && (self->fetch != NULL
                 ? self->fetch (self->source, self->skipped + first, rows, bytes, error)
                 : self->reader->read_bytes (self->reader, self->file, offset, size, bytes, error))
         && assay_file_check_unchanged (self->file, error);
  return ok ? g_bytes_new_take (g_steal_pointer (&bytes), size) : NULL;
}

static GBytes *
get_cached_block (AssaySlab *self, gsize block, GError **error)
{
  const gsize first = block * self->block_rows;
  const gsize rows = MIN (self->block_rows, self->rows - first);
  Slot *slot = &self->slots[block % self->n_slots];

  pthread_mutex_lock (&self->lock);
  GBytes *bytes = slot->bytes != NULL && slot->block == block ? g_bytes_ref (slot->bytes) : NULL;
  pthread_mutex_unlock (&self->lock);
  if (bytes != NULL || (bytes = fetch_rows (self, first, rows, error)) == NULL)
    return bytes;

  pthread_mutex_lock (&self->lock);
  g_clear_pointer (&slot->bytes, g_bytes_unref);
  *slot = (Slot){ block, g_bytes_ref (bytes) };
  pthread_mutex_unlock (&self->lock);
  return bytes;
}

GBytes *
assay_slab_get_rows (AssaySlab *self, gsize first, gsize *rows, GError **error)
{
  const gsize skipped = first % self->block_rows;

  *rows = MIN (*rows, self->block_rows - skipped);
  if (self->n_slots == 0)
    return fetch_rows (self, first, *rows, error);

  g_autoptr (GBytes) block = get_cached_block (self, first / self->block_rows, error);

  return block != NULL
             ? g_bytes_new_from_bytes (block, skipped * self->row_size, *rows * self->row_size)
             : NULL;
}
