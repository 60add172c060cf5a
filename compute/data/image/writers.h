/* The writers behind write.h. Errors of the stream itself are left to their caller. */
#pragma once

#include <gmodule.h>
#include <stdio.h>

#include "data/image/image.h"
#include "engine/job.h"

typedef gboolean (*AssayImageWriter) (const AssayStack *stack, FILE *stream, AssayJob *job,
                                      GError **error);

gboolean assay_write_png (const AssayStack *stack, FILE *stream, AssayJob *job, GError **error);

/* Exported by its module. */
G_MODULE_EXPORT gboolean assay_write_tiff (const AssayStack *stack, FILE *stream, AssayJob *job,
                                           GError **error);
