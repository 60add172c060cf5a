/* The link between work in the background and whoever waits for it: progress one way,
 * cancellation the other. The waiting side polls. Every function is safe on any thread. */
#pragma once

#include <gio/gio.h>

typedef struct AssayProgress AssayProgress;

typedef struct
{
  char stage[128];       /* What is being done, translated; may be empty. */
  double fraction;       /* From 0 to 1; a comparison starts again for its CPU side. */
  double seconds_left;   /* NaN until there is enough to go by. */
  gboolean can_skip_cpu; /* A comparison has its GPU result, and is now timing the CPU. */
} AssayProgressState;

/* `cancellable` may be NULL, for one of its own. */
AssayProgress *assay_progress_new (GCancellable *cancellable);
AssayProgress *assay_progress_ref (AssayProgress *self);
void assay_progress_unref (AssayProgress *self);

AssayProgressState assay_progress_get_state (AssayProgress *self);

void assay_progress_cancel (AssayProgress *self);
GCancellable *assay_progress_get_cancellable (AssayProgress *self);

/* Ends the CPU side of a comparison alone; the run then succeeds with the GPU's result. */
void assay_progress_skip_cpu (AssayProgress *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayProgress, assay_progress_unref)
