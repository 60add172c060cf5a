/* Telling the first row of data from the prose and settings above it. */
#pragma once

#include "data/text/document.h"

/* Its index in the head, or `head->n` if no record looks like data. */
guint assay_find_first_row (const AssayDocument *document, const AssayHead *head);
