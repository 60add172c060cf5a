/* A threaded pass over some columns, a stretch of one column at a time. Ranks each take a run of
 * the rows. */
#pragma once

#include "mining/rows.h"

/* The rows as this rank sweeps them. Sums are taken in blocks that depend only on the number of
 * columns, and a block belongs to the rank that has its first row. */
typedef struct
{
  MiningRows all; /* With their gaps, and no statistics. */
  MiningRows *counted, *measured;
  gsize block, stretch;
} SummaryRows;

SummaryRows *summary_rows_new (AssayJob *job, const AssayColumn *const *columns, gsize d,
                               GError **error);
void summary_rows_free (SummaryRows *self);

typedef struct
{
  gsize column;
  const double *values; /* NaN is missing. */
  gsize n;
} SummaryStretch;

/* Its functions may be NULL. The first two are called on any thread, also for several stretches of
 * a column at once. */
typedef struct
{
  /* For what needs no order. The caller adds up the ranks' counts. */
  void (*count) (gpointer data, const SummaryStretch *stretch);

  /* Fills in a partial for each `block` values. They are not aligned beyond 8 bytes. */
  void (*measure) (gpointer data, const SummaryStretch *stretch, gsize block, gpointer partials);

  /* Adds a partial to its column's total, in the order of all ranks' rows. */
  void (*merge) (gpointer total, gconstpointer partial);
  gsize partial_size; /* Also of a total. */
  gpointer totals;    /* One for each column. Those not chosen may get partials of zeros. */

  const gsize *chosen; /* The indices of the columns to visit. */
  gsize n_chosen;
  gpointer data;
} SummarySweep;

/* Its progress is counted in this rank's cells. */
gboolean summary_sweep (AssayJob *job, const SummaryRows *rows, const SummarySweep *sweep,
                        GError **error);

/* As assay_alloc(), for what each column has. `what` is not yet translated, since that takes a lock
 * and longer than a short column does. */
gpointer summary_new_items (gsize count, gsize size, const char *what, GError **error);

/* For a stretch: adds its own counts to those that all threads share. */
void summary_add_counts (guint64 *shared, const guint32 *counts, gsize n);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SummaryRows, summary_rows_free)
