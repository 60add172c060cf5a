/* Runs side by side. */
#pragma once

#include "runs.h"

/* Pointers to AssayRun, oldest first. */
GPtrArray *assay_document_list_pinned (AssayDocument *self);

/* A row for each run, with the options in which they differ, their values and their times. Values
 * that differ come before those that do not. */
AssayTable *assay_runs_tabulate (const AssayRun *const *runs, guint n);

/* Makes a figure, on a worker, for each that two or more of the runs have. Curves are drawn over
 * each other; what cannot be is set side by side. Runs that lack their results are left out. */
void assay_runs_overlay_async (const AssayRun *const *runs, guint n, GCancellable *cancellable,
                               GAsyncReadyCallback callback, gpointer data);

/* A result that has only those figures, and notes on them. NULL if it was cancelled. */
AssayResult *assay_runs_overlay_finish (GAsyncResult *result);
