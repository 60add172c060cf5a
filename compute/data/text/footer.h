/* Finding where the data ends. */
#pragma once

#include "data/text/pieces.h"

/* Takes footers, totals and blank lines off the end of `pieces`, and reports them. */
gboolean assay_drop_footers (const AssayDocument *document, GArray *pieces, GError **error);
