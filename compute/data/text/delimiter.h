/* Finding the delimiter. */
#pragma once

#include "data/text/scanner.h"

/* The delimiter of a line like `sep=;`, which Excel honours, or 0 for any other line. */
char assay_read_delimiter_line (const char *line);

/* The one that finds the most values. Counting characters would let decimal commas win. */
char assay_detect_delimiter (AssayCursor start, const AssayReadOptions *options);
