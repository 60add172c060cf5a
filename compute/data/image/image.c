#include "data/image/image.h"

#include <glib/gi18n-lib.h>
#include <pthread.h>
#include <string.h>

#include "base/error.h"
#include "base/format.h"
#include "base/memory.h"

/* Faulting in fresh pages takes longer than a GPU needs to filter them, so a few freed buffers wait
 * for the next image of their size: the next repeat's, or the next one of a batch. */
#define POOL_SLOTS 4
#define POOL_BYTES ((gsize) 512 << 20)
#define SMALLEST_POOLED ((gsize) 128 << 10)

typedef struct
{
  gpointer samples;
  gsize bytes;
} Buffer;

struct AssayImage
{
  AssayImageShape shape;
  Buffer buffer;
};

static struct
{
  pthread_mutex_t lock;
  Buffer buffers[POOL_SLOTS]; /* The oldest first. */
  guint n;
  gsize bytes;
} pool = { PTHREAD_MUTEX_INITIALIZER };

static gpointer
remove_from_pool (guint index)
{
  const Buffer buffer = pool.buffers[index];

  pool.n--;
  pool.bytes -= buffer.bytes;
  memmove (&pool.buffers[index], &pool.buffers[index + 1], (pool.n - index) * sizeof (Buffer));
  return buffer.samples;
}

static gpointer
take_buffer (gsize bytes, GError **error)
{
  gpointer samples = NULL;

  pthread_mutex_lock (&pool.lock);
  for (guint i = pool.n; i > 0 && samples == NULL; i--)
    if (pool.buffers[i - 1].bytes == bytes)
      samples = remove_from_pool (i - 1);

  /* What waits must not stand in the way of a large image. */
  while (samples == NULL && bytes > POOL_BYTES / POOL_SLOTS && pool.n > 0)
    g_free (remove_from_pool (0));
  pthread_mutex_unlock (&pool.lock);
  return samples != NULL ? samples : assay_alloc (bytes, 1, _ ("the image"), error);
}

static void
give_back (Buffer buffer)
{
  if (buffer.bytes < SMALLEST_POOLED || buffer.bytes > POOL_BYTES)
    {
      g_free (buffer.samples);
      return;
    }

  pthread_mutex_lock (&pool.lock);
  while (pool.n == POOL_SLOTS || pool.bytes + buffer.bytes > POOL_BYTES)
    g_free (remove_from_pool (0));
  pool.buffers[pool.n++] = buffer;
  pool.bytes += buffer.bytes;
  pthread_mutex_unlock (&pool.lock);
}

gboolean
assay_image_check_shape (const AssayImageShape *shape, GError **error)
{
  if (assay_shape_pixels (shape) == 0)
    return assay_fail (error, ASSAY_ERROR_INPUT, _ ("The image has no pixels."));
  return (assay_shape_pixels (shape) <= ASSAY_IMAGE_MAX_PIXELS
          && MAX (shape->width, shape->height) <= ASSAY_IMAGE_MAX_SIDE)
         || assay_fail (error, ASSAY_ERROR_INPUT,
                        _ ("The image has %u × %u pixels, but the limit is %s in all and %s on a "
                           "side. Cut it into parts."),
                        shape->width, shape->height,
                        assay_format_count (ASSAY_IMAGE_MAX_PIXELS).text,
                        assay_format_count (ASSAY_IMAGE_MAX_SIDE).text);
}

AssayImage *
assay_image_new (const AssayImageShape *shape, GError **error)
{
  if (!assay_image_check_shape (shape, error))
    return NULL;

  const gsize bytes = assay_shape_row_bytes (shape) * shape->height;
  gpointer samples = take_buffer (bytes, error);
  if (samples == NULL)
    return NULL;

  AssayImage *self = g_atomic_rc_box_new (AssayImage);
  *self = (AssayImage){ *shape, { samples, bytes } };
  return self;
}

AssayImage *
assay_image_ref (const AssayImage *self)
{
  return g_atomic_rc_box_acquire ((AssayImage *) self);
}

static void
image_clear (gpointer data)
{
  give_back (((AssayImage *) data)->buffer);
}

void
assay_image_unref (AssayImage *self)
{
  g_atomic_rc_box_release_full (self, image_clear);
}

const AssayImageShape *
assay_image_get_shape (const AssayImage *self)
{
  return &self->shape;
}

gconstpointer
assay_image_peek (const AssayImage *self)
{
  return self->buffer.samples;
}

gpointer
assay_image_get_samples (AssayImage *self)
{
  return self->buffer.samples;
}
