/* A threaded pass over some columns, a stretch of one column at a time. */
#pragma once

#include "data/column.h"
#include "engine/job.h"

typedef struct
{
  gsize column;
  const double *values; /* NaN is missing. */
  gsize n;
  gpointer partial; /* Not cleared. */
} SummaryStretch;

typedef struct
{
  const AssayColumn *const *columns;
  gsize d;

  /* The indices of the columns to visit, or NULL for all. */
  const gsize *chosen;
  gsize n_chosen;

  /* On any thread, also for several stretches of a column at once. */
  void (*visit) (gpointer data, const SummaryStretch *stretch);

  /* In the order of the rows. May be NULL. */
  void (*merge) (gpointer data, gsize column, gconstpointer partial);
  gsize partial_size;

  gpointer data;
} SummarySweep;

/* Its progress is counted in cells. */
gboolean summary_sweep (AssayJob *job, const SummarySweep *sweep, GError **error);

/* For a visit: adds its own counts to those that all share. */
void summary_add_counts (guint64 *shared, const guint32 *counts, gsize n);
