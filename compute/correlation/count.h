/* Exact counts of pairs and triangles. Each unordered pair or triple of different rows counts once.
 */
#pragma once

#include "correlation/sky.h"
#include "engine/plugin.h"

typedef enum
{
  CORRELATION_PAIRS,
  CORRELATION_TRIANGLES,
} CorrelationShape;

/* One count: what is asked, and then its answer.
 *
 *   DD   { PAIRS, data }              DDD  { TRIANGLES, data }
 *   DR   { PAIRS, data, randoms }     DDR  { TRIANGLES, data, randoms }
 *   RR   { PAIRS, randoms }           DRR  { TRIANGLES, randoms, data }
 */
typedef struct
{
  CorrelationShape shape;
  const CorrelationCatalogue *first;
  const CorrelationCatalogue *second; /* Gives one corner, and `first` the rest. NULL: all. */
  const char *stage;                  /* For the progress bar, translated. May be NULL. */

  gsize cells;
  guint64 *counts; /* [cells] */
  double *sums;    /* [cells]: of the products of weights. Without weights, the counts again. */

  double *sums_without; /* [n_patches][cells], or NULL: of the pairs with no row in the patch. */
} CorrelationCount;

/* Frees the answer. */
void correlation_count_clear (CorrelationCount *self);

/* Refuses bins past the limits of sky.h, naming the option. It does not look at the edges, so it
 * can come before they are made. */
gboolean correlation_check_bins (const CorrelationBins *bins, CorrelationShape shape,
                                 GError **error);

/* Answers all of a run's counts, under one progress bar. Those that name the same catalogue, by its
 * address, share the work of sorting it. Clear each count afterwards, also on failure. */
gboolean correlation_count (AssayJob *job, const CorrelationBins *bins, CorrelationCount *counts,
                            guint n_counts, GError **error);
