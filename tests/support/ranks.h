/* Ranks on threads of this process, for tests that need no MPI. */
#pragma once

#include "engine/run.h"

/* Gives FALSE if the rank failed, which fails the exchanges of the others. */
typedef gboolean (*RankFunc) (AssayRanks *ranks, gpointer data);

/* Calls `func` on `count` threads at once, and gives whether all succeeded. */
gboolean run_ranks (guint count, RankFunc func, gpointer data);

/* Runs a plugin on ranks that all have the whole input, asserts that they agree, and gives the
 * first one's result. */
AssayResult *must_run_on_ranks (guint count, const char *plugin, const AssayInput *input,
                                const char *settings);
