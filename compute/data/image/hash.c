#include "data/image/hash.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>

#define BLOCK_SAMPLES 16384

struct AssayPixelHash
{
  struct sha256_ctx context;
  guint16 swapped[BLOCK_SAMPLES];
};

AssayPixelHash *
assay_pixel_hash_new (void)
{
  AssayPixelHash *self = g_new (AssayPixelHash, 1);

  sha256_init (&self->context);
  return self;
}

void
assay_pixel_hash_free (AssayPixelHash *self)
{
  g_free (self);
}

static void
add_block (AssayPixelHash *self, const AssayImage *image, gsize first, gsize count)
{
  if (assay_image_get_shape (image)->depth == 8)
    {
      sha256_update (&self->context, count, (const guint8 *) assay_image_peek (image) + first);
      return;
    }

  const guint16 *samples = (const guint16 *) assay_image_peek (image) + first;
  for (gsize i = 0; i < count; i++)
    self->swapped[i] = GUINT16_TO_BE (samples[i]);
  sha256_update (&self->context, count * sizeof (guint16), (const guint8 *) self->swapped);
}

gboolean
assay_pixel_hash_add (AssayPixelHash *self, const AssayStack *stack, const AssayJob *job,
                      GError **error)
{
  for (guint page = 0; page < assay_stack_get_n_pages (stack); page++)
    {
      const AssayImage *image = assay_stack_get_page (stack, page);
      const AssayImageShape *shape = assay_image_get_shape (image);
      const gsize samples = assay_shape_pixels (shape) * shape->channels;

      for (gsize first = 0; first < samples; first += BLOCK_SAMPLES)
        {
          if (!assay_job_check (job, error))
            return FALSE;
          add_block (self, image, first, MIN (BLOCK_SAMPLES, samples - first));
        }
    }
  return TRUE;
}

char *
assay_pixel_hash_finish (AssayPixelHash *self)
{
  guint8 digest[SHA256_DIGEST_SIZE];
  char *hex = g_malloc0 (BASE16_ENCODE_LENGTH (sizeof digest) + 1);

  sha256_digest (&self->context, sizeof digest, digest);
  base16_encode_update (hex, sizeof digest, digest);
  return hex;
}
