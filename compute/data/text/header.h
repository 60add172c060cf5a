/* Finding where the data starts, and the names and units above it. */
#pragma once

#include "data/text/document.h"

/* Fills in the document's names and units, and moves its start to the first data row. */
gboolean assay_find_header (AssayDocument *self, const AssayHead *head, GError **error);
