/* A whole result as a folder of files: what --out writes. */
#pragma once

#include "engine/result.h"
#include "figure/figure-export.h"

/* Writes result.json, each table as NAME.csv, each figure as NAME in `format` and each image as
 * NAME in its own, making `folder` if need be. Refuses to overwrite an input. Blocks, so keep it
 * off the main thread. */
gboolean assay_export_folder (const AssayResult *result, const char *folder,
                              AssayFigureFormat format, GCancellable *cancellable, GError **error);

/* Fails if `path` is one of the files that the result was computed from. */
gboolean assay_export_check_path (const AssayResult *result, const char *path, GError **error);

/* Makes `folder` and checks that it can be written, so that a long run is not done in vain. */
gboolean assay_export_make_folder (const char *folder, GError **error);
