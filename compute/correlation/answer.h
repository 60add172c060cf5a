/* A count's answer, while it is added up. Nothing is rounded before the end, so leaving a patch out
 * loses no digits, however heavy its weights. */
#pragma once

#include "correlation/count.h"
#include "correlation/tree.h"

typedef struct
{
  CorrelationCount *count;
  gsize n_patches;
  gboolean weighted;

  /* [n_patches + 1][cells][words]: the weight of the pairs with a row in each patch, and last that
   * of all. Without weights it is their number, in one word. */
  guint64 *ledger;
  gsize words;
  int exponent; /* The lowest bit is worth 2 to this power. */
} CorrelationAnswer;

/* Where some pairs or triangles go. */
typedef struct
{
  int exponent;   /* Of the products of their weights. */
  int to_whole;   /* 1 adds them to the whole sample, −1 takes them off, and 0 does neither. */
  int to_patches; /* Likewise 1 or −1. */
  guint16 patches[2]; /* The two may be the same. */
} CorrelationEntry;

/* The cells from `first` up to, but not including, `end`. */
typedef struct
{
  guint32 first, end;
} CorrelationSpan;

/* Allocates the count's arrays, cleared. */
gboolean correlation_count_allocate (CorrelationCount *self, const CorrelationBins *bins,
                                     GError **error);

/* Likewise, and the rest. `trees` has that of each corner. */
gboolean correlation_answer_start (CorrelationAnswer *self, CorrelationCount *count,
                                   const CorrelationBins *bins, const CorrelationTree *const *trees,
                                   GError **error);

/* Adds `n` pairs or triangles, and the sum of their weights. Fails if the count no longer fits. */
gboolean correlation_answer_add (CorrelationAnswer *self, const CorrelationEntry *entry, gsize cell,
                                 unsigned __int128 n, CorrelationTotal sum, GError **error);

/* Likewise for each cell of a span, of an entry that takes nothing off the whole sample. */
gboolean correlation_answer_add_span (CorrelationAnswer *self, const CorrelationEntry *entry,
                                      CorrelationSpan span, const guint64 *counts,
                                      const CorrelationSum *sums, GError **error);

/* Of the whole sample, after each pair was added from both its ends. */
void correlation_answer_halve (CorrelationAnswer *self);

void correlation_answer_finish (CorrelationAnswer *self);
void correlation_answer_clear (CorrelationAnswer *self);

gboolean correlation_is_weighted (const CorrelationCount *count);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CorrelationAnswer, correlation_answer_clear)
