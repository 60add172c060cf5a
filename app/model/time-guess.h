#pragma once

#include "data/table.h"

/* The value of `time` that a table's headers suggest: its year, month, day… or its date and time of
 * day. NULL if they suggest none. */
char *assay_guess_time_columns (const AssayTable *table);
