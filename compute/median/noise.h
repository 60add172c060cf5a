/* Impulse noise, for trying a filter on a clean image. */
#pragma once

#include "data/image/image.h"
#include "engine/job.h"

typedef struct
{
  double share; /* Of the pixels, from 0 to 1. */
  gboolean salt_pepper;
  guint full_scale; /* The salt. */
  guint64 seed;
} MedianNoise;

/* A spoiled copy. Adds the pixels that were hit to `hits`, and advances the job by `work`. */
AssayImage *median_add_noise (const AssayImage *clean, const MedianNoise *noise, guint64 *hits,
                              double work, AssayJob *job, GError **error);
