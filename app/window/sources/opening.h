#pragma once

#include "model/runs.h"
#include "window.h"

/* Every path that the user opens comes here: chosen, dropped, recent or from the command line. */
void assay_window_open_path (AssayWindow *self, const char *path);

/* Says so if runs go with it. */
void assay_window_close_source (AssayWindow *self, const AssaySource *source);

/* With no run, that of the options as they stand. */
void assay_window_copy_command (AssayWindow *self, const AssayRun *run);

/* The pieces of assay_window_init_sources(), each in the file of its name. */
void assay_window_init_open_menu (AssayWindow *self);
void assay_window_init_importing (AssayWindow *self);
void assay_window_init_reloading (AssayWindow *self);
void assay_window_init_chaining (AssayWindow *self);
