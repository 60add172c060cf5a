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

static gboolean
fail_overflow (GError **error)
{
  return assay_fail (error, ASSAY_ERROR_INPUT,
                     _ ("A bin has more triangles than a 64-bit count can hold. "
                        "Use fewer rows, more --bins or a smaller --max."));
}

static int
count_patches (const CorrelationAnswer *self, const guint32 *patches)
{
  return self->n_patches == 0 ? 0 : patches[0] == patches[1] ? 1 : 2;
}

gboolean
correlation_answer_add (CorrelationAnswer *self, gsize cell, const guint32 *patches,
                        unsigned __int128 n, double sum, GError **error)
{
  CorrelationCount *count = self->count;

  if (n > G_MAXUINT64 - count->counts[cell])
    return fail_overflow (error);
  count->counts[cell] += n;
  correlation_add_term (&count->sums[cell], &self->lost[cell], sum);

  for (int p = 0; p < count_patches (self, patches); p++)
    {
      const gsize at = patches[p] * count->cells + cell;

      count->patch_counts[at] += n;
      correlation_add_term (&count->patch_sums[at], &self->lost[count->cells + at], sum);
    }
  return TRUE;
}

/* Gives whether any total wrapped. The carry is found in a form that compilers make vectors of. */
static gboolean
add_counts (guint64 *restrict totals, const guint64 *restrict counts, CorrelationSpan span)
{
  guint64 carries = 0;

  for (gsize cell = span.first; cell < span.end; cell++)
    {
      const guint64 a = totals[cell], b = counts[cell];

      totals[cell] = a + b;
      carries |= (a & b) | ((a | b) & ~(a + b));
    }
  return carries >> 63 != 0;
}

static void
add_sums (double *restrict totals, double *restrict lost, const guint64 *counts, const double *sums,
          CorrelationSpan span)
{
  for (gsize cell = span.first; sums != NULL && cell < span.end; cell++)
    if (counts[cell] > 0)
      correlation_add_term (&totals[cell], &lost[cell], sums[cell]);
}

gboolean
correlation_answer_add_span (CorrelationAnswer *self, CorrelationSpan span, const guint32 *patches,
                             const guint64 *counts, const double *sums, GError **error)
{
  CorrelationCount *count = self->count;

  if (add_counts (count->counts, counts, span))
    return fail_overflow (error);
  add_sums (count->sums, self->lost, counts, sums, span);

  for (int p = 0; p < count_patches (self, patches); p++)
    {
      const gsize at = patches[p] * count->cells;

      add_counts (count->patch_counts + at, counts, span);
      add_sums (count->patch_sums + at, self->lost + count->cells + at, counts, sums, span);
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
