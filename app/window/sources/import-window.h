/* The import preview: a file's first lines beside the table that is made of them, and the reading
 * options, each change to which is shown at once. */
#pragma once

#include <adwaita.h>

#include "model/document.h"

#define ASSAY_TYPE_IMPORT_WINDOW (assay_import_window_get_type ())
G_DECLARE_FINAL_TYPE (AssayImportWindow, assay_import_window, ASSAY, IMPORT_WINDOW, AdwWindow)

/* `origin` is a file or a paste, which need not be open. */
GtkWindow *assay_import_window_new (GtkWindow *parent, AssayDocument *document,
                                    const AssayOrigin *origin);

/* Whether what it shows is of earlier options. */
gboolean assay_import_window_is_reading (AssayImportWindow *self);
