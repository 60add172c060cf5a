#include "correlation/answer.h"

#include <glib/gi18n-lib.h>

#include "base/memory.h"

static gsize
count_patches (const CorrelationCount *count, const CorrelationBins *bins)
{
  return count->shape == CORRELATION_PAIRS ? bins->n_patches : 0;
}

gboolean
correlation_count_allocate (CorrelationCount *self, const CorrelationBins *bins, GError **error)
{
  const gsize n_patches = count_patches (self, bins);

  self->cells = self->shape == CORRELATION_PAIRS ? correlation_pair_cells (bins)
                                                 : correlation_triangle_cells (bins->n);
  self->counts = g_new0 (guint64, self->cells);
  self->sums = g_new0 (double, self->cells);
  self->sums_without = NULL;
  if (n_patches > 0)
    self->sums_without = assay_alloc (n_patches * self->cells, sizeof (double),
                                      _ ("the counts of each patch"), error);
  return n_patches == 0 || self->sums_without != NULL;
}

gboolean
correlation_answer_start (CorrelationAnswer *self, CorrelationCount *count,
                          const CorrelationBins *bins, const CorrelationTree *const *trees,
                          GError **error)
{
  int spread = 0;

  *self =
      (CorrelationAnswer){ count, count_patches (count, bins), correlation_is_weighted (count) };
  if (!correlation_count_allocate (count, bins, error))
    return FALSE;

  for (int corner = 0; corner < (count->shape == CORRELATION_PAIRS ? 2 : 3); corner++)
    {
      self->exponent += trees[corner]->least_exponent;
      spread += trees[corner]->greatest_exponent - trees[corner]->least_exponent;
    }
  self->words = self->weighted ? CORRELATION_TOTAL_WORDS + (spread + 63) / 64 : 1;
  self->ledger = assay_alloc ((self->n_patches + 1) * count->cells, self->words * sizeof (guint64),
                              _ ("the counts of each patch"), error);
  return self->ledger != NULL;
}

static gboolean
fail_overflow (GError **error)
{
  return assay_fail (error, ASSAY_ERROR_INPUT,
                     _ ("A bin has more triangles than a 64-bit count can hold. "
                        "Use fewer rows, more --bins or a smaller --max."));
}

static guint64 *
get_words (const CorrelationAnswer *self, gsize patch, gsize cell)
{
  return self->ledger + (patch * self->count->cells + cell) * self->words;
}

static int
count_touched (const CorrelationAnswer *self, const CorrelationEntry *entry)
{
  return self->n_patches == 0 ? 0 : entry->patches[0] == entry->patches[1] ? 1 : 2;
}

static void
enter (const CorrelationAnswer *self, const CorrelationEntry *entry, gsize cell,
       CorrelationTotal term)
{
  const guint shift = entry->exponent - self->exponent;

  if (entry->to_whole != 0)
    correlation_words_add (get_words (self, self->n_patches, cell), self->words, &term, shift,
                           entry->to_whole);
  for (int p = 0; p < count_touched (self, entry); p++)
    correlation_words_add (get_words (self, entry->patches[p], cell), self->words, &term, shift,
                           entry->to_patches);
}

gboolean
correlation_answer_add (CorrelationAnswer *self, const CorrelationEntry *entry, gsize cell,
                        unsigned __int128 n, CorrelationTotal sum, GError **error)
{
  guint64 *count = &self->count->counts[cell];

  if (entry->to_whole > 0 && n > G_MAXUINT64 - *count)
    return fail_overflow (error);
  *count += (guint64) n * entry->to_whole;
  enter (self, entry, cell, self->weighted ? sum : (CorrelationTotal){ { (guint64) n } });
  return TRUE;
}

/* Gives whether any total wrapped. The carry is found in a form that compilers make vectors of. */
static gboolean
add_counts (guint64 *restrict totals, const guint64 *restrict counts, CorrelationSpan span,
            int sign)
{
  const guint64 flip = sign < 0 ? G_MAXUINT64 : 0;
  guint64 carries = 0;

  for (gsize cell = span.first; cell < span.end; cell++)
    {
      const guint64 a = totals[cell], b = (counts[cell] ^ flip) - flip;

      totals[cell] = a + b;
      carries |= (a & b) | ((a | b) & ~(a + b));
    }
  return carries >> 63 != 0;
}

gboolean
correlation_answer_add_span (CorrelationAnswer *self, const CorrelationEntry *entry,
                             CorrelationSpan span, const guint64 *counts,
                             const CorrelationSum *sums, GError **error)
{
  if (entry->to_whole > 0 && add_counts (self->count->counts, counts, span, 1))
    return fail_overflow (error);

  for (gsize cell = span.first; self->weighted && cell < span.end; cell++)
    if (counts[cell] > 0)
      enter (self, entry, cell, correlation_total_of (sums[cell]));
  for (int p = 0; !self->weighted && p < count_touched (self, entry); p++)
    add_counts (get_words (self, entry->patches[p], 0), counts, span, entry->to_patches);
  return TRUE;
}

void
correlation_answer_halve (CorrelationAnswer *self)
{
  for (gsize cell = 0; cell < self->count->cells; cell++)
    {
      self->count->counts[cell] /= 2;
      correlation_words_halve (get_words (self, self->n_patches, cell), self->words);
    }
}

/* Of the whole sample, less `part` unless that is NULL. */
static double
get_sum (const CorrelationAnswer *self, gsize cell, const guint64 *part)
{
  if (!self->weighted)
    return (double) (self->count->counts[cell] - (part != NULL ? *part : 0));
  return correlation_words_get_difference (get_words (self, self->n_patches, cell), part,
                                           self->words, self->exponent);
}

void
correlation_answer_finish (CorrelationAnswer *self)
{
  CorrelationCount *count = self->count;

  for (gsize cell = 0; cell < count->cells; cell++)
    count->sums[cell] = get_sum (self, cell, NULL);
  for (gsize patch = 0; patch < self->n_patches; patch++)
    for (gsize cell = 0; cell < count->cells; cell++)
      count->sums_without[patch * count->cells + cell] =
          get_sum (self, cell, get_words (self, patch, cell));
}

void
correlation_answer_clear (CorrelationAnswer *self)
{
  g_clear_pointer (&self->ledger, g_free);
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
  g_clear_pointer (&self->sums_without, g_free);
}
