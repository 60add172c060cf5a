#pragma once

#include "window.h"

/* Every path that the user opens comes here: chosen, dropped, recent or from the command line. */
void assay_window_open_path (AssayWindow *self, const char *path);
