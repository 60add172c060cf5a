/* Numbers in text, to the nearest double. */
#pragma once

#include <math.h>

#include "data/cells/cell.h"
#include "data/cells/nearest.h"

/* Steps over a sign, and says whether it was a minus. */
gboolean assay_take_sign (AssaySpan *text);

/* The number under the decimal mark `mark`, in any spelling, or NaN if the text is none. */
double assay_parse_number (AssaySpan text, char mark, gboolean space_groups);
