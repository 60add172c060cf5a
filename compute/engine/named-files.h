/* The files that options name, such as a catalogue of randoms. */
#pragma once

#include "data/input.h"

/* Reads each file, adds it to `inputs` and completes its field. `inputs` comes with the run's own,
 * of which the first gives the reading options. `earlier` is as in AssayRequest. */
gboolean assay_read_named_files (AssayArguments *arguments, GPtrArray *inputs,
                                 const AssayResult *earlier, AssayJob *job, GError **error);
