/* Most programs write all the numbers of a column with the same count of decimals. Such a run is
 * read two cells at a time, with AVX2. */
#pragma once

#include "data/text/index.h"

/* The cell of `column` on the line before `first` was a plain number, with its margin. Stores those
 * that follow, before the line `end`, for as long as they are of its kind by their form. Gives how
 * many, which may be fewer. */
guint assay_read_run (const AssayTextIndex *index, guint first, guint end, guint column, char mark,
                      double *values);
