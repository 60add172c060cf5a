/* A job: one computation's workers, progress and clocks. One thread drives it, by running rounds
 * (engine/round.h) one after another. */
#pragma once

#include "engine/progress.h"

typedef struct AssayJob AssayJob;

/* A job on `threads` CPU threads, 0 for all. `progress` may be NULL. */
AssayJob *assay_job_new (guint threads, AssayProgress *progress);
void assay_job_free (AssayJob *self);

guint assay_job_get_threads (const AssayJob *self);
gboolean assay_job_uses_gpu (const AssayJob *self);

/* Whether the CPU threads are to work beside its GPUs. */
gboolean assay_job_is_hybrid (const AssayJob *self);

guint64 assay_job_get_seed (const AssayJob *self);

/* Whether anyone will look at figures. If not, skip the work that only they need. */
gboolean assay_job_wants_figures (const AssayJob *self);

/* Fails with G_IO_ERROR_CANCELLED once the job should stop. Cheap, and safe inside a piece. */
gboolean assay_job_check (const AssayJob *self, GError **error);

/* Names what is being done now, and estimates all the work still to come, in the unit of the
 * rounds' `work`. Call it again whenever the estimate improves. */
void assay_job_set_stage (AssayJob *self, const char *stage, double work_left);

/* Changes only the name. Safe inside a piece, as is assay_job_advance(). */
void assay_job_rename_stage (AssayJob *self, const char *stage);

/* Reports work done outside a round. */
void assay_job_advance (AssayJob *self, double work);

/* The problem's size, for the rate in the timing overlay. `unit` is a translated plural. */
void assay_job_set_size (AssayJob *self, double size, const char *unit);

/* What is done between these two, which do not nest, is left out of the job's timing: work that is
 * not the analysis itself, such as reading and scoring. Not for use inside a round. */
void assay_job_pause_clock (AssayJob *self);
void assay_job_resume_clock (AssayJob *self);

/* The simplest round: calls `func` for each index below `count` on the CPU threads, in no fixed
 * order, and stops at the first error. `thread` is below assay_job_get_threads(). Together the
 * calls are `work` of the job's progress. */
typedef gboolean (*AssayEachFunc) (gpointer data, gsize index, guint thread, GError **error);
gboolean assay_job_for_each (AssayJob *self, gsize count, double work, AssayEachFunc func,
                             gpointer data, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayJob, assay_job_free)
