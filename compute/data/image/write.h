/* Writing images, with their depth and all that their original said about them. */
#pragma once

#include "data/image/image.h"
#include "data/output.h"
#include "engine/job.h"

/* "png" or "tiff". */
const char *assay_image_format_get_suffix (AssayImageFormat format);

/* The format that the suffix of `path` names, or else `fallback`. */
AssayImageFormat assay_image_format_for_path (const char *path, AssayImageFormat fallback);

/* Fails if the format cannot hold the stack, as a PNG cannot hold several pages. */
gboolean assay_stack_check_format (const AssayStack *self, AssayImageFormat format, GError **error);

/* Writes the file whole or not at all, on every core. Blocks, so keep it off the main thread. It
 * does not know the inputs: see assay_export_check_path(). */
gboolean assay_stack_write (const AssayStack *self, const char *path, AssayImageFormat format,
                            GCancellable *cancellable, GError **error);

/* Likewise on the threads of `job`, which it advances by one for each pixel. The caller
 * publishes the file. */
gboolean assay_stack_write_pending (const AssayStack *self, AssayPendingFile *file,
                                    AssayImageFormat format, AssayJob *job, GError **error);
