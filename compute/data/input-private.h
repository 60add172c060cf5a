/* What inspection, tests and fuzzers need of an input. */
#pragma once

#include "data/input.h"
#include "data/reading.h"

/* As assay_input_load(), for a file that is open already. */
AssayInput *assay_input_read (AssayFile *file, const AssaySettings *settings, AssayJob *job,
                              GError **error);

/* "text", "xlsx", ..., or NULL with no file. */
const char *assay_input_get_format (const AssayInput *self);
const AssayTextFacts *assay_input_get_text_facts (const AssayInput *self);
