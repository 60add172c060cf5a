/* Whole copies of some rows, alike on every rank, for what needs them in one place. Every rank
 * makes each call. Where a rank has all the rows anyway, it gets those and nothing is copied. */
#pragma once

#include "mining/rows.h"

/* The rows to draw: of shared rows a bounded number from all over them, or all if they are few. */
typedef struct
{
  const MiningRows *rows; /* Whole, and scaled as `source`. */

  const MiningRows *source;
  AssayJob *job;
  gsize n, *indices;
  MiningRows *copy;
} MiningSample;

MiningSample *mining_sample_new (AssayJob *job, const MiningRows *source, GError **error);

/* Only for mining_sample_take(): it has no `rows`, so their width costs nothing. */
MiningSample *mining_sample_choose (AssayJob *job, const MiningRows *source);
void mining_sample_free (MiningSample *self);

/* The sample's cells of a column that has numbers, times or counts for this rank's working rows. */
AssayColumn *mining_sample_take (const MiningSample *self, const AssayColumn *column,
                                 GError **error);

/* Numeric columns of the job's table, with at least the first `n` rows of the whole, if it has so
 * many. The array owns them. */
GPtrArray *mining_sample_heads (AssayJob *job, const GPtrArray *columns, gsize n, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MiningSample, mining_sample_free)
