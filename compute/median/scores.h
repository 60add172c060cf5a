/* How near an image is to a clean one: PSNR, MAE and SSIM, over the colour channels. */
#pragma once

#include "data/image/image.h"
#include "engine/job.h"

/* Sums, which several pages may add to. They begin as zeros. */
typedef struct
{
  double samples, absolute;
  double squared; /* In units of the full scale. */
  double windows, similarity;
} MedianScores;

/* The images agree in size, depth and colour channels; either may have alpha. The sums are the same
 * bits on any CPU and any number of threads. Advances the job by `work`. */
gboolean median_score (const AssayImage *image, const AssayImage *reference, guint full_scale,
                       MedianScores *scores, double work, AssayJob *job, GError **error);

/* NaN where it is not defined. */
double median_get_psnr (const MedianScores *scores);
double median_get_mae (const MedianScores *scores);
double median_get_ssim (const MedianScores *scores);
