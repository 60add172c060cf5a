/* The range and mean of each channel of an image. */
#pragma once

#include "data/image/image.h"
#include "engine/job.h"

typedef struct
{
  guint min[4], max[4];
  guint64 sum[4];
} AssayImageSummary;

/* Advances the job by `work`. */
gboolean assay_image_summarise (const AssayImage *image, AssayImageSummary *summary, double work,
                                AssayJob *job, GError **error);
