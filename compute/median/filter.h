/* Median filters for images. docs/median-filter.md has the definitions. */
#pragma once

#include "data/image/shape.h"
#include "engine/plugin.h"
#include "median/definition.h"

typedef struct
{
  AssayMedianMethod method;
  AssayMedianNorm norm;
  AssayMedianBorder border;
  gboolean disc;
  gboolean keep_alpha;
  guint radius; /* From 1 to ASSAY_MEDIAN_MAX_RADIUS. */
  guint passes;

  guint centre_weight; /* For `weighted`: from 1 to assay_median_window_size(). */
  double sigma;        /* For `fuzzy`, in 8-bit levels. */
  double threshold;    /* For `switching`, likewise. */
  guint peers;
  double level; /* One 8-bit level in the image's own: its white level over 255. */
} AssayMedianFilter;

typedef struct
{
  guint64 changed;  /* Pixels that differ between the input and the last pass. */
  guint64 impulses; /* Found by `switching`, over all passes. */
} AssayMedianCounts;

guint assay_median_window_size (guint radius, gboolean disc);

AssayCost assay_median_estimate (const AssayMedianFilter *filter, const AssayImageShape *shape);

/* Fills `output`, which has the shape of `input`. It sets no stage, and advances the job by one for
 * each pixel and pass. */
gboolean assay_median_filter (const AssayMedianFilter *filter, const AssayImageShape *shape,
                              gconstpointer input, gpointer output, AssayMedianCounts *counts,
                              AssayJob *job, GError **error);
