/* The working side of a progress. */
#pragma once

#include "engine/progress.h"

/* Starts again from nothing done, for so many like jobs. `title`, if any, stands before each stage.
 */
void assay_progress_restart (AssayProgress *self, const char *title, guint jobs,
                             gboolean can_skip_cpu);
void assay_progress_finish_job (AssayProgress *self);

/* Negative `work_left` keeps the estimate. */
void assay_progress_set_stage (AssayProgress *self, const char *stage, double work_left);
void assay_progress_advance (AssayProgress *self, double work);

/* Whether the work in hand was cancelled or skipped. */
gboolean assay_progress_should_stop (AssayProgress *self);
