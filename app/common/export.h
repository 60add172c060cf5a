/* A whole result as a folder of files: what --out writes. */
#pragma once

#include "engine/option.h"
#include "engine/result.h"
#include "figure/figure-export.h"

/* The formats of a folder's files, and the size of its figures. */
const AssayOption *assay_export_get_options (void);
gboolean assay_export_check_settings (const AssaySettings *settings, GError **error);

/* Writes result.json, and each table, figure and image under its name, making `folder` if need be.
 * No file appears or is replaced until all are written. `styles` has the AssaySettings of figures
 * by their names, and `settings` go before those; either may be NULL. Refuses to overwrite an
 * input, or one of `spared`. Blocks, so keep it off the main thread. */
gboolean assay_export_folder (const AssayResult *result, const char *folder,
                              const AssaySettings *settings, GHashTable *styles,
                              const GPtrArray *spared, GCancellable *cancellable, GError **error);

/* Fails if `path` is one of the files that the result was computed from. */
gboolean assay_export_check_path (const AssayResult *result, const char *path, GError **error);

/* Fails if `path` is one of the files whose paths are in `spared`, which may be NULL. */
gboolean assay_export_check_spared (const GPtrArray *spared, const char *path, GError **error);

/* Makes `folder` and checks that it can be written, so that a long run is not done in vain. */
gboolean assay_export_make_folder (const char *folder, GError **error);
