/* A count's answer, while it is added up. */
#pragma once

#include "correlation/count.h"

typedef struct
{
  CorrelationCount *count;
  gsize n_patches;
  double *lost; /* [1 + n_patches][cells]: what rounding has taken from each sum. */
} CorrelationAnswer;

/* The cells from `first` up to, but not including, `end`. */
typedef struct
{
  guint32 first, end;
} CorrelationSpan;

/* Allocates the count's arrays, cleared. */
gboolean correlation_answer_start (CorrelationAnswer *self, CorrelationCount *count,
                                   const CorrelationBins *bins, GError **error);

/* Adds `n` pairs between two `patches`, or `n` triangles, and the sum of their weights. Fails if
 * the count no longer fits. */
gboolean correlation_answer_add (CorrelationAnswer *self, gsize cell, const guint32 *patches,
                                 unsigned __int128 n, double sum, GError **error);

/* Likewise for each cell of a span. `sums` is NULL without weights. */
gboolean correlation_answer_add_span (CorrelationAnswer *self, CorrelationSpan span,
                                      const guint32 *patches, const guint64 *counts,
                                      const double *sums, GError **error);

void correlation_answer_finish (CorrelationAnswer *self);
void correlation_answer_clear (CorrelationAnswer *self);

gboolean correlation_is_weighted (const CorrelationCount *count);

/* With `lost` added at the end, a sum of any length is good to a few units in the last place of the
 * sum of its magnitudes. */
static inline void
correlation_add_term (double *sum, double *lost, double term)
{
  const double total = *sum + term;

  *lost += term - (total - *sum);
  *sum = total;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CorrelationAnswer, correlation_answer_clear)
