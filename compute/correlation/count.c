#include "correlation/count.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "correlation/reference.h"

gboolean
correlation_check_bins (const CorrelationBins *bins, CorrelationShape shape, GError **error)
{
  if (shape == CORRELATION_TRIANGLES && bins->n > CORRELATION_MAX_TRIANGLE_BINS)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("--bins can be at most %d for triangles."),
                       CORRELATION_MAX_TRIANGLE_BINS);
  if (bins->n > CORRELATION_MAX_BINS)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("--bins can be at most %d."),
                       CORRELATION_MAX_BINS);
  if (bins->n_dz > CORRELATION_MAX_DZ_BINS)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("--dz-bins can be at most %d."),
                       CORRELATION_MAX_DZ_BINS);
  if (correlation_pair_cells (bins) > CORRELATION_MAX_PAIR_CELLS)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("--bins times --dz-bins can be at most %d."),
                       CORRELATION_MAX_PAIR_CELLS);
  if (bins->n_patches > CORRELATION_MAX_PATCHES)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--patches or --patch-column can give at most %d patches."),
                       CORRELATION_MAX_PATCHES);
  return TRUE;
}

gboolean
correlation_count (AssayJob *job, const CorrelationBins *bins, CorrelationCount *counts,
                   guint n_counts, GError **error)
{
  for (guint i = 0; i < n_counts; i++)
    if (!correlation_check_bins (bins, counts[i].shape, error) || !assay_job_check (job, error)
        || !correlation_count_reference (bins, &counts[i], error))
      return FALSE;
  return TRUE;
}

AssayCost
correlation_estimate (CorrelationShape shape, gsize n_first, gsize n_second, guint n_bins,
                      double share, gboolean weighted)
{
  const double n = (double) n_first, others = n_second > 0 ? (double) n_second : n / 2;
  const double triangles = shape == CORRELATION_TRIANGLES ? n * n * share * others / 2 : 0;

  return (AssayCost){ 5e-9 * (n * others + triangles), INFINITY };
}
