#pragma once

#include "window.h"

/* Every path that the user opens comes here: chosen, dropped, recent or from the command line. */
void assay_window_open_path (AssayWindow *self, const char *path);

/* The pieces of assay_window_init_sources(), each in the file of its name. */
void assay_window_init_open_menu (AssayWindow *self);
void assay_window_init_importing (AssayWindow *self);
void assay_window_init_reloading (AssayWindow *self);
void assay_window_init_chaining (AssayWindow *self);
