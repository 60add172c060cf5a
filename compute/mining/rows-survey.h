/* The one pass that finds the gaps and the statistics of working rows. */
#pragma once

#include "mining/rows.h"

/* Takes `self` as unscaled. Drops its rows with gaps, and fills in the statistics of the rest. */
gboolean mining_rows_survey (MiningRows *self, AssayJob *job, GError **error);
