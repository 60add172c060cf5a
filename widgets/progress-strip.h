/* Follows work in the background: its stage, a bar, the time left, Cancel, and Skip CPU while a
 * comparison allows it. It shows itself only once the work has lasted long enough to be noticed.
 *
 * Signal: "cancel" (), when its button is pressed. */
#pragma once

#include <gtk/gtk.h>

#include "engine/progress.h"

#define ASSAY_TYPE_PROGRESS_STRIP (assay_progress_strip_get_type ())
G_DECLARE_FINAL_TYPE (AssayProgressStrip, assay_progress_strip, ASSAY, PROGRESS_STRIP, GtkBox)

/* NULL hides the strip. `title` stands in for a stage that has no name. */
void assay_progress_strip_follow (AssayProgressStrip *self, AssayProgress *progress,
                                  const char *title);
