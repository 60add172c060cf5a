/* All the processes of an MPI job, as the engine's AssayRanks.
 *
 * Every exchange begins with a meeting, in which each rank says whether it has failed. One that
 * fails goes straight to team_agree(), and so takes part in the meeting that the others come to
 * next. Their exchange fails, they unwind to team_agree() too, and no rank waits for ever. */
#pragma once

#include "engine/ranks.h"

/* Starts MPI. `cancellable` is cancelled if another rank fails while this one is busy. Gives NULL
 * if this MPI cannot be used from threads. */
AssayRanks *team_start (GCancellable *cancellable, GError **error);
void team_finish (AssayRanks *ranks);

/* Ends a stretch of work. `*error` is this rank's failure in it, or NULL. If any rank failed, all
 * get the error of the first that did so by itself, and FALSE. */
gboolean team_agree (AssayRanks *ranks, GError **error);

/* Returns when every rank has come this far. */
gboolean team_wait (AssayRanks *ranks, GError **error);

/* Gives the `size` of every rank, in their order. */
gsize *team_gather_sizes (AssayRanks *ranks, gsize size, GError **error);

/* Gives the bytes of all ranks, one after another. */
GBytes *team_concatenate (AssayRanks *ranks, gconstpointer bytes, gsize size, GError **error);

/* Gives rank 0's text. That of the others is not looked at. */
char *team_broadcast_text (AssayRanks *ranks, const char *text, GError **error);
