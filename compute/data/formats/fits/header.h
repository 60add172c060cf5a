/* Damage to a table's header that CFITSIO 4.2 does not survive, and so must not get to see. */
#pragma once

#include "data/file.h"

/* Checks the header at `offset`, if a table's starts there. */
gboolean assay_check_fits_header (const AssayFile *file, guint64 offset, GError **error);
