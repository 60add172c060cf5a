/* Runs of short plain numbers in a column, read two cells at a time. Needs AVX2. */
#pragma once

#include "data/text/index.h"

typedef struct
{
  guint cells;
  guint marked; /* Those that have a decimal mark, */
  guint unsure; /* and of these, where it might also group thousands. */
} AssayRun;

/* Stores the cells of `column` from the line `first` on, which must have a number's margin. It may
 * stop anywhere before the line `end`, and does so at any other kind of cell. */
AssayRun assay_read_run (const AssayTextIndex *index, guint first, guint end, guint column,
                         char mark, double *values);
