/* Takes the search of every problem in a batch to its end. */
#pragma once

#include "engine/round.h"
#include "regression/slopes/search.h"

gboolean slopes_fit_batch (AssayJob *job, SlopesMethod method, const RegressionBatch *batch,
                           GError **error);

/* Runs its round, which has a unit for each problem and is complete but for the GPU's part. */
gboolean slopes_gpu_run_round (AssayJob *job, SlopesMethod method, const RegressionBatch *batch,
                               AssayRound round, GError **error);
