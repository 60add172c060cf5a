/* Dates and times in text, as seconds since 1970-01-01 UTC. */
#pragma once

#include "data/cells/cell.h"

/* Gives the time with the day first and with the month first, NaN where there is no such date. Only
 * A/B/Y and A-B-Y have two readings. FALSE, with `seconds` untouched, if it is a time in neither.
 */
gboolean assay_parse_time (AssaySpan text, double seconds[2]);
