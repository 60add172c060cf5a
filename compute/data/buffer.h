/* Memory whose size a file decides. Running out is an error, never an abort. */
#pragma once

#include <glib.h>

/* Grows at its end. Starts as all zeros. */
typedef struct
{
  char *data;
  gsize size, capacity;
} AssayBuffer;

/* Makes room for `extra` bytes after `size`. */
gboolean assay_buffer_reserve (AssayBuffer *self, gsize extra, GError **error);
gboolean assay_buffer_append (AssayBuffer *self, const void *bytes, gsize size, GError **error);

/* Hands over the content, with a zero byte after its end. */
GBytes *assay_buffer_finish (AssayBuffer *self);
void assay_buffer_clear (AssayBuffer *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AssayBuffer, assay_buffer_clear)
