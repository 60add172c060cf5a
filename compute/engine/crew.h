/* The crew: threads that help a GPU's worker to copy, since one thread cannot fill the bus. Its
 * tasks last microseconds, too short for a round, so the threads outlive jobs and spin for a moment
 * before they sleep. */
#pragma once

#include <glib.h>

/* More would only compete for the memory's bandwidth. */
#define ASSAY_CREW_MAX_THREADS 12

typedef gboolean (*AssayCrewFunc) (gpointer data, gsize index, GError **error);

/* Calls `func` for each index below `count`, on at most `threads` threads, of which the caller is
 * one. Gives one of the errors. Several threads may call this at once. */
gboolean assay_crew_share (gsize count, guint threads, AssayCrewFunc func, gpointer data,
                           GError **error);
