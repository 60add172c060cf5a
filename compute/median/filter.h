/* Median filters for images. docs/median-filter.md has the definitions. */
#pragma once

#include "data/image/shape.h"
#include "engine/plugin.h"
#include "median/definition.h"

typedef struct
{
  MedianMethod method;
  MedianNorm norm;
  MedianBorder border;
  gboolean disc;
  gboolean keep_alpha;
  guint radius; /* From 1 to MEDIAN_MAX_RADIUS. */
  guint passes;

  guint centre_weight; /* For `weighted`: from 1 to median_window_size(). */
  double sigma;        /* For `fuzzy`, in 8-bit levels. */
  double threshold;    /* For `switching`, likewise. */
  guint peers;
  double level; /* One 8-bit level in the image's own: its white level over 255. */
} MedianFilter;

typedef struct
{
  guint64 changed;  /* Pixels that differ between the input and the last pass. */
  guint64 impulses; /* Found by `switching`, over all passes. */
} MedianCounts;

guint median_window_size (guint radius, gboolean disc);

AssayCost median_estimate (const MedianFilter *filter, const AssayImageShape *shape);

/* Fills `output`, which has the shape of `input`. It sets no stage, and advances the job by one for
 * each pixel and pass. */
gboolean median_filter (const MedianFilter *filter, const AssayImageShape *shape,
                        gconstpointer input, gpointer output, MedianCounts *counts, AssayJob *job,
                        GError **error);
