/* A walk's units are done in waves, a round each, so that their list stays short. */
#pragma once

#include "correlation/walk.h"

/* Takes the walk to its end. `later` is the cost of what the job will count afterwards. */
gboolean correlation_run_waves (AssayJob *job, CorrelationWalk *walk, CorrelationAnswer *answer,
                                const char *stage, double later, GError **error);
