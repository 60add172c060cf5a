/* What may be wrong with the header that was found. `first` is the first row of data. */
#pragma once

#include "data/text/document.h"

/* Of the records above that line. */
void assay_warn_of_skipped (AssayDocument *self, const AssayHead *head, gsize table_line);

/* Once the names are read. `is_shifted` if a guess has put them over the later columns. */
void assay_warn_of_short_header (AssayDocument *self, gboolean is_shifted);

/* Of what lies between a header that ends on this line and the data. */
void assay_warn_below_header (AssayDocument *self, gsize header_end, const AssayRecord *first);

void assay_warn_of_no_header (AssayDocument *self, const AssayHead *head, guint first);
