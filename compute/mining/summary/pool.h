/* Pools what the ranks of a job have each counted and gathered in a sweep. All list the same things
 * in the same order. */
#pragma once

#include "engine/job.h"
#include "mining/summary/window.h"

typedef struct SummaryPool SummaryPool;

SummaryPool *summary_pool_new (AssayJob *job);
void summary_pool_free (SummaryPool *self);

void summary_pool_add_counts (SummaryPool *self, guint64 *counts, gsize n);
void summary_pool_add_window (SummaryPool *self, SummaryWindow *window);

/* Counts and extremes become those of all ranks. A window's gathered values go to one rank, which
 * selects there; afterwards all have its wanted values, and none the gathered ones. */
gboolean summary_pool_exchange (SummaryPool *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SummaryPool, summary_pool_free)
