#include "correlation/answer.h"

#include <glib/gi18n-lib.h>

#include "base/memory.h"

gboolean
correlation_answer_start (CorrelationAnswer *self, CorrelationCount *count,
                          const CorrelationBins *bins, GError **error)
{
  const gboolean pairs = count->shape == CORRELATION_PAIRS;
  const gsize cells = pairs ? correlation_pair_cells (bins) : correlation_triangle_cells (bins->n);
  const char *what = _ ("the counts of each patch");

  *self = (CorrelationAnswer){ count, pairs ? bins->n_patches : 0 };
  count->cells = cells;
  count->counts = g_new0 (guint64, cells);
  count->sums = g_new0 (double, cells);
  count->patch_counts = NULL;
  count->patch_sums = NULL;

  self->lost = assay_new (double, (1 + self->n_patches) * cells, what, error);
  if (self->lost == NULL || self->n_patches == 0)
    return self->lost != NULL;

  count->patch_counts = assay_new (guint64, self->n_patches * cells, what, error);
  if (count->patch_counts != NULL)
    count->patch_sums = assay_new (double, self->n_patches *cells, what, error);
  return count->patch_sums != NULL;
}

gboolean
correlation_answer_add (CorrelationAnswer *self, gsize cell, const guint32 *patches,
                        unsigned __int128 n, double sum, GError **error)
{
  CorrelationCount *count = self->count;

  if (n > G_MAXUINT64 - count->counts[cell])
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("A bin has more triangles than a 64-bit count can hold. "
                          "Use fewer rows, more --bins or a smaller --max."));
  count->counts[cell] += n;
  correlation_add_term (&count->sums[cell], &self->lost[cell], sum);

  for (int p = 0; self->n_patches > 0 && p < (patches[0] == patches[1] ? 1 : 2); p++)
    {
      const gsize at = patches[p] * count->cells + cell;

      count->patch_counts[at] += n;
      correlation_add_term (&count->patch_sums[at], &self->lost[count->cells + at], sum);
    }
  return TRUE;
}

void
correlation_answer_finish (CorrelationAnswer *self)
{
  CorrelationCount *count = self->count;
  const gboolean weighted = correlation_is_weighted (count);
  const double *patch_lost = self->lost + count->cells;

  for (gsize i = 0; i < count->cells; i++)
    count->sums[i] = weighted ? count->sums[i] + self->lost[i] : (double) count->counts[i];
  for (gsize i = 0; i < self->n_patches * count->cells; i++)
    count->patch_sums[i] =
        weighted ? count->patch_sums[i] + patch_lost[i] : (double) count->patch_counts[i];
}

void
correlation_answer_clear (CorrelationAnswer *self)
{
  g_clear_pointer (&self->lost, g_free);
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
