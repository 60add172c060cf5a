/* The main window. It owns a document, and its panes show it. */
#pragma once

#include <adwaita.h>

#include "common/command.h"
#include "model/document.h"

#define ASSAY_TYPE_WINDOW (assay_window_get_type ())
G_DECLARE_FINAL_TYPE (AssayWindow, assay_window, ASSAY, WINDOW, AdwApplicationWindow)

AssayWindow *assay_window_new (GtkApplication *application);
AssayDocument *assay_window_get_document (AssayWindow *self);

/* Does what a command line says. `plugin` may be NULL. A batch of images gets its own window. */
void assay_window_launch (AssayWindow *self, const AssayPlugin *plugin,
                          const AssayCommand *command);

/* Closes without asking, when the program is told to end. Work under way is cancelled, and what is
 * unsaved stays behind as a draft. */
void assay_window_leave (AssayWindow *self);
