/* What a column seems to be, by its name and a few of its rows. */
#pragma once

#include "data/table.h"

#define MINING_ROWS_SEEN 1024

/* Fewer values than this may count up or look like years by chance. */
#define MINING_FEWEST_TELLING_ROWS 10

/* By its first MINING_FEWEST_TELLING_ROWS. If not, it is no identifier. */
gboolean mining_begins_with_whole_numbers (const AssayColumn *column);

/* A row number, an identifier or a year, by its first MINING_ROWS_SEEN. */
gboolean mining_looks_like_identifier (const AssayColumn *column);

/* A text column with a few values that recur, such as a species, or NULL. It goes by
 * MINING_ROWS_SEEN rows, evenly spaced from the first. */
const AssayColumn *mining_guess_classes (const AssayTable *table);
