/* The column `row` of a table with a result for each working row. */
#pragma once

#include "mining/rows.h"

/* Each one's row in the file, from 1. */
AssayColumn *mining_number_rows (const MiningRows *rows, AssayJob *job, GError **error);
