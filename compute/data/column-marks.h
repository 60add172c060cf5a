/* The entries of --missing that are for one column: COL=VALUE. */
#pragma once

#include "data/reading.h"

/* The marks that hold in the column of this name, with those for all. NULL if it has none of its
 * own. For the reader of text, where marks bear on a column's type. */
char *assay_column_marks_dup (const AssayMarks *marks, const char *column);

/* Makes their cells missing in the table that has been read, in any format. */
gboolean assay_column_marks_apply (AssayReading *reading, GError **error);
