/* The crew: threads that help a GPU's worker to copy, since one thread cannot fill the bus. Its
 * tasks last microseconds, too short for a round, so the threads outlive jobs and spin for a moment
 * before they sleep. */
#pragma once

#include <glib.h>

/* Enough to fill the bus in one direction, and the most that assay_crew_share() calls. */
#define ASSAY_CREW_MAX_THREADS 12

typedef gboolean (*AssayCrewFunc) (gpointer data, gsize index, GError **error);

/* Calls `func` for each index below `count`, on at most `threads` threads, of which the caller is
 * one. Gives one of the errors. Several threads may call this at once. */
gboolean assay_crew_share (gsize count, guint threads, AssayCrewFunc func, gpointer data,
                           GError **error);

/* The same in steps, for a caller whose work becomes ready bit by bit. */
typedef struct AssayCrewTask AssayCrewTask;

AssayCrewTask *assay_crew_begin (AssayCrewFunc func, gpointer data);

/* Releases the indices below `count`, which never falls. They are taken in order. */
void assay_crew_offer (AssayCrewTask *task, gsize count, guint threads);

/* Does one index on the calling thread, or gives FALSE if none waits. The crew may never come. */
gboolean assay_crew_help (AssayCrewTask *task);

/* From then on, indices are passed over. */
gboolean assay_crew_has_failed (const AssayCrewTask *task);

/* Drops the indices that nobody has taken, and waits for the others. */
gboolean assay_crew_end (AssayCrewTask *task, GError **error);
