/* Run control: one run in hand, and at most one waiting behind it. */
#pragma once

#include "engine/progress.h"
#include "order.h"

typedef struct AssayRunner AssayRunner;

/* Gets a result or else an error. It is not called for a run that was cancelled or superseded. */
typedef void (*AssayRanFunc) (gpointer data, const AssayOrder *order, const AssayResult *result,
                              const GError *error);

/* Called when patience runs out, since the progress is then that of another run. */
typedef void (*AssaySupersededFunc) (gpointer data);

AssayRunner *assay_runner_new (AssayRanFunc ran, AssaySupersededFunc superseded, gpointer data);
void assay_runner_free (AssayRunner *self);

/* Runs a copy of `order` in place of any that waits. The run in hand is superseded once it is
 * `patience` seconds old; until then it may finish, so that a stream of changes, as from a slider,
 * still yields results. `earlier` is as in AssayRequest. */
void assay_runner_submit (AssayRunner *self, const AssayOrder *order, const AssayResult *earlier,
                          double patience);

/* Takes effect at once; the computation winds down unseen. */
void assay_runner_cancel (AssayRunner *self);

/* Both are NULL when idle. The order is the latest one submitted. */
const AssayOrder *assay_runner_get_order (const AssayRunner *self);
AssayProgress *assay_runner_get_progress (const AssayRunner *self);
