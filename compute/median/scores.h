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
} AssayMedianScores;

/* The images agree in size, depth and colour channels; either may have alpha. The sums are the same
 * bits on any CPU and any number of threads. Advances the job by `work`. */
gboolean assay_median_score (const AssayImage *image, const AssayImage *reference, guint full_scale,
                             AssayMedianScores *scores, double work, AssayJob *job, GError **error);

/* NaN where it is not defined. */
double assay_median_get_psnr (const AssayMedianScores *scores);
double assay_median_get_mae (const AssayMedianScores *scores);
double assay_median_get_ssim (const AssayMedianScores *scores);
