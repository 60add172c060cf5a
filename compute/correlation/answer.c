#include "correlation/answer.h"

#include <glib/gi18n-lib.h>

#include "base/memory.h"

gboolean
correlation_answer_start (CorrelationCount *count, const CorrelationBins *bins, GError **error)
{
  const gboolean pairs = count->shape == CORRELATION_PAIRS;
  const char *what = _ ("the counts of each patch");

  count->cells = pairs ? correlation_pair_cells (bins) : correlation_triangle_cells (bins->n);
  count->counts = g_new0 (guint64, count->cells);
  count->sums = g_new0 (double, count->cells);
  count->patch_counts = NULL;
  count->patch_sums = NULL;
  if (!pairs || bins->n_patches == 0)
    return TRUE;

  count->patch_counts = assay_new (guint64, count->cells * bins->n_patches, what, error);
  if (count->patch_counts != NULL)
    count->patch_sums = assay_new (double, count->cells * bins->n_patches, what, error);
  return count->patch_sums != NULL;
}

gboolean
correlation_is_weighted (const CorrelationCount *count)
{
  return count->first->weights != NULL || (count->second != NULL && count->second->weights != NULL);
}

void
correlation_count_clear (CorrelationCount *self)
{
  g_clear_pointer (&self->counts, g_free);
  g_clear_pointer (&self->sums, g_free);
  g_clear_pointer (&self->patch_counts, g_free);
  g_clear_pointer (&self->patch_sums, g_free);
}
