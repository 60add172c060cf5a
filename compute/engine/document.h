/* The result document: a result as JSON. docs/command-line.md describes it. */
#pragma once

#include <stdio.h>

#include "engine/result.h"

/* For a result of assay_run() or assay_run_inspect(). The caller checks the stream for errors. */
void assay_result_write_json (const AssayResult *self, FILE *stream);
