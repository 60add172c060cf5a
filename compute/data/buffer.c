#include "data/buffer.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"

gboolean
assay_buffer_reserve (AssayBuffer *self, gsize extra, GError **error)
{
  if (self->data != NULL && extra <= self->capacity - self->size)
    return TRUE;

  /* As much again must stay free for the columns that are made from the content. */
  const double needed = (double) self->size + (double) extra;
  if (!assay_memory_check (needed + (double) extra, _ ("the unpacked file"), error))
    return FALSE;

  const gsize capacity = self->size + extra + self->size / 2;
  char *data = g_try_realloc (self->data, capacity + 1);

  if (data == NULL)
    return assay_fail (error, ASSAY_ERROR_MEMORY,
                       _ ("Not enough memory for the unpacked file. Use less data, or close other "
                          "programs."));
  self->data = data;
  self->capacity = capacity;
  return TRUE;
}

gboolean
assay_buffer_append (AssayBuffer *self, const void *bytes, gsize size, GError **error)
{
  if (!assay_buffer_reserve (self, size, error))
    return FALSE;
  memcpy (self->data + self->size, bytes, size);
  self->size += size;
  return TRUE;
}

GBytes *
assay_buffer_finish (AssayBuffer *self)
{
  const gsize size = self->size;
  char *data = g_realloc (self->data, size + 1);

  data[size] = '\0';
  *self = (AssayBuffer){ 0 };
  return g_bytes_new_take (data, size);
}

void
assay_buffer_clear (AssayBuffer *self)
{
  g_free (self->data);
  *self = (AssayBuffer){ 0 };
}
