/* Takes the search of every problem in a batch to its end. */
#pragma once

#include "regression/slopes/search.h"

gboolean slopes_fit_on_cpu (AssayJob *job, SlopesMethod method, const RegressionBatch *batch,
                            GError **error);
gboolean slopes_fit_on_gpu (AssayJob *job, SlopesMethod method, const RegressionBatch *batch,
                            GError **error);
