/* A window that applies one analysis, with fixed settings, to many images and writes them into a
 * folder. */
#pragma once

#include <adwaita.h>

#include "engine/plugin.h"
#include "window.h"

#define ASSAY_TYPE_BATCH_WINDOW (assay_batch_window_get_type ())
G_DECLARE_FINAL_TYPE (AssayBatchWindow, assay_batch_window, ASSAY, BATCH_WINDOW, AdwWindow)

/* `settings` has the plugin's options and the engine's. `paths`, of files and folders, ends with
 * NULL; if it is NULL itself the user chooses them. */
void assay_batch_window_present (AssayWindow *parent, const AssayPlugin *plugin,
                                 const AssaySettings *settings, const char *const *paths);
