#include "median/noise.h"

#include <string.h>

#include "base/random.h"
#include "base/shared.h"
#include "engine/round.h"

#define UNIT_PIXELS ((gsize) 1 << 16)
#define BLOCK_PIXELS 256

typedef struct
{
  const MedianNoise *noise;
  const AssayImageShape *shape;
  const guint8 *clean;
  guint8 *noisy;
  guint64 bound; /* A pixel is hit if the top 53 bits of its number are below this. */
  guint64 hits;
} Spoiling;

static void
spoil_pixel (const Spoiling *self, gsize pixel)
{
  const AssayImageShape *shape = self->shape;

  for (guint c = 0; c < assay_shape_colours (shape); c++)
    {
      const guint64 z = assay_random (self->noise->seed, 4 * pixel + 1 + c);
      const guint sample =
          self->noise->salt_pepper ? (z >> 63) * self->noise->full_scale : z >> (64 - shape->depth);

      if (shape->depth == 8)
        self->noisy[pixel * shape->channels + c] = sample;
      else
        ((guint16 *) self->noisy)[pixel * shape->channels + c] = sample;
    }
}

/* Hits are listed first, with no branch: they cannot be predicted. */
static guint
spoil_block (const Spoiling *self, gsize first, guint count)
{
  const guint64 seed = self->noise->seed, bound = self->bound;
  guint8 hit[BLOCK_PIXELS] = { 0 };
  guint hits = 0;

  for (guint i = 0; i < count; i++)
    {
      hit[hits] = i;
      hits += assay_random (seed, 4 * (first + i)) >> 11 < bound;
    }
  for (guint i = 0; i < hits; i++)
    spoil_pixel (self, first + hit[i]);
  return hits;
}

static gboolean
spoil_unit (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Spoiling *self = data;
  const gsize bytes = assay_shape_pixel_bytes (self->shape), first = piece->first * UNIT_PIXELS;
  const gsize end = MIN (first + UNIT_PIXELS, assay_shape_pixels (self->shape));
  guint64 hits = 0;

  memcpy (self->noisy + first * bytes, self->clean + first * bytes, (end - first) * bytes);
  for (gsize pixel = first; pixel < end; pixel += BLOCK_PIXELS)
    hits += spoil_block (self, pixel, MIN (BLOCK_PIXELS, end - pixel));
  *(guint64 *) piece->partials = hits;
  return TRUE;
}

static gboolean
add_hits (gpointer data, gsize unit, gconstpointer partial, GError **error)
{
  ((Spoiling *) data)->hits += *(const guint64 *) partial;
  return TRUE;
}

AssayImage *
median_add_noise (const AssayImage *clean, const MedianNoise *noise, guint64 *hits, double work,
                  AssayJob *job, GError **error)
{
  const AssayImageShape *shape = assay_image_get_shape (clean);
  g_autoptr (AssayImage) noisy = assay_image_new (shape, error);

  if (noisy == NULL)
    return NULL;

  Spoiling self = { noise, shape, assay_image_peek (clean), assay_image_get_samples (noisy),
                    (guint64) ceil (noise->share * 0x1p53) };
  const AssayRound round = { .units = assay_divide_up (assay_shape_pixels (shape), UNIT_PIXELS),
                             .work = work,
                             .on_cpu = spoil_unit,
                             .merge = add_hits,
                             .partial_size = sizeof (guint64),
                             .data = &self };

  if (!assay_job_run_round (job, &round, error))
    return NULL;
  *hits += self.hits;
  return g_steal_pointer (&noisy);
}
