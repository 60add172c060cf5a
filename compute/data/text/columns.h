/* Turning the pieces into the table's columns, on all threads. */
#pragma once

#include "data/text/pieces.h"

gboolean assay_build_columns (const AssayDocument *document, const GArray *pieces, GError **error);
